import type { NamespaceMove, TenantConflict } from '#contracts';
import type { Selector } from '#manifests';
import { moveInWords, readSelector } from '#wording';
import type { Client } from '../client/index.ts';
import { watchingGuarantees } from '../guarantees/lapses.ts';
import { warn } from '../terminal/output.ts';
import { counted, indented, plain } from '../terminal/text.ts';

const SHOWN = 10;

export function selectorOption(terms: readonly string[] | undefined): Selector | undefined {
  return terms && readSelector(terms.join());
}

export function conflictsIn(api: Client, cluster: string): Promise<TenantConflict[]> {
  return api.all('/clusters/{cluster}/tenant-conflicts', { path: { cluster }, query: { limit: 1000 } });
}

/** Runs a command on a cluster's tenants, and warns of the guarantees and the owners that it cost. */
export async function watchingOwners<Result>(
  api: Client,
  cluster: string,
  command: () => Promise<Result>,
): Promise<Result> {
  // The command says better than this look-up who may run it.
  const before = await conflictsIn(api, cluster).catch(() => []);
  const result = await watchingGuarantees(api, cluster, command);
  const known = new Set(before.map(({ message }) => message));
  warnOfConflicts((await conflictsIn(api, cluster)).filter(({ message }) => !known.has(message)));
  return result;
}

export function warnOfConflicts(conflicts: readonly TenantConflict[]): void {
  for (const { message, remedy } of conflicts.slice(0, SHOWN)) warn(plain(`${message}. ${remedy}`));
  if (conflicts.length > SHOWN) warn(`${conflicts.length - SHOWN} more namespaces have no owner. -o json lists them.`);
}

/** A dry run names every move, since that is what it is for. */
export function moveLines(moves: readonly NamespaceMove[], dryRun = false): string[] {
  if (moves.length === 0) return [];
  const shown = dryRun ? moves : moves.slice(0, SHOWN);
  const rest = moves.length > shown.length ? [`and ${moves.length - shown.length} more, which -o json lists`] : [];
  const heading = `${counted(moves.length, 'namespace')} ${dryRun ? 'would change' : 'changed'} owner:`;
  return [heading, ...indented([...shown.map(moveInWords), ...rest])];
}
