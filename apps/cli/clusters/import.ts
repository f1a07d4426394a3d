import { importOf, type LeftOut, policiesLeftOut } from '#analysis';
import type { InventoryImported, OwnedPolicy } from '#contracts';
import { countsOf } from '#engine';
import { formatDiagnostic } from '#manifests';
import { ownerWords } from '#wording';
import { connect } from '../client/index.ts';
import { warnOfLapses } from '../guarantees/lapses.ts';
import { readInput } from '../input/state.ts';
import { moveLines, warnOfConflicts } from '../tenants/ownership.ts';
import type { Output } from '../terminal/options.ts';
import { print, warn } from '../terminal/output.ts';
import { counted, indented, plain } from '../terminal/text.ts';
import { contentWords } from './manage.ts';

export interface ImportOptions extends Output {
  readonly file?: string[];
  readonly context?: string;
  readonly adopt?: boolean;
  readonly dryRun?: boolean;
}

/** Of each list. A dry run names everything, since that is what it is for. */
const NAMES_SHOWN = 10;
const NOUNS = { namespaces: 'namespace', workloads: 'workload', nodes: 'node', policies: 'policy' } as const;
const LEFT_OUT: Readonly<Record<LeftOut['cause'], string>> = {
  'not-adopted': 'since only --adopt or a change brings policies in',
  invalid: 'as invalid',
};

/** The manifests are read here, so that only what a policy can see ever leaves this machine. */
export async function importInventory(name: string, options: ImportOptions): Promise<void> {
  const { file, context, adopt, dryRun, output } = options;
  const input = await readInput(file, { context });
  const { inventory, faults } = input;
  // A file can be mended first. What is live is there whether or not it is valid, and will show as drift.
  const body = { ...importOf(file ? input : { ...input, faults: [] }, file?.[0] ?? `${context}`, adopt), dryRun };
  const unreadable = file ? [] : faults.filter(({ tolerated }) => !tolerated);
  for (const fault of unreadable) warn(`Left out an invalid policy. ${formatDiagnostic(fault)}`);
  if (adopt && faults.length > 0)
    warn(`The policies have ${counted(faults.length, 'fault')}, which \`tierline lint\` lists.`);
  const limit = dryRun ? Infinity : NAMES_SHOWN;
  const leftOut = policiesLeftOut(input, adopt);
  warnOfLeftOut(leftOut, limit);

  const result = await (await connect()).put('/clusters/{cluster}/inventory', { path: { cluster: name }, body });
  const contents = contentWords({ ...countsOf(inventory), policies: body.adopt?.length });
  print(output, { ...result, ...(leftOut.length > 0 && { leftOut }) }, ({ revision, changed, removed }) => {
    if (!changed) return [`Nothing has changed: ${name} stays at revision ${revision}.`];
    const losses = removalLines(removed, dryRun ? 'It would remove' : 'Removed', limit);
    const moves = moveLines(result.moves ?? [], dryRun);
    if (!dryRun) return [`Imported ${contents} as revision ${revision} of ${name}.`, ...losses, ...moves];
    const heading = `This would import ${contents} into ${name}, which stays at revision ${revision}.`;
    return [heading, ...(losses.length > 0 ? losses : ['It would remove nothing.']), ...moves];
  });
  warnOfHeldBack(result.heldBack ?? [], limit);
  warnOfOthers(name, result.othersPolicies ?? [], limit);
  warnOfConflicts(result.conflicts ?? []);
  warnOfLapses(result.lapsedGuarantees ?? [], dryRun);
}

function warnOfLeftOut(leftOut: readonly LeftOut[], limit: number): void {
  for (const [cause, why] of Object.entries(LEFT_OUT)) {
    const names = leftOut.filter((it) => it.cause === cause).map(({ policy }) => policy);
    const heading = `Left out ${counted(names.length, 'policy', 'policies')}, ${why}:`;
    if (names.length > 0) warn([heading, ...nameLines(names, limit)].join('\n'));
  }
}

function warnOfHeldBack(policies: readonly string[], limit: number): void {
  const heading = 'With their namespaces, these leave the export, and an applier that prunes deletes them:';
  if (policies.length > 0) warn([heading, ...nameLines(policies, limit)].join('\n'));
}

function warnOfOthers(cluster: string, others: readonly OwnedPolicy[], limit: number): void {
  if (others.length === 0) return;
  const mayApply = others.some(({ owner }) => owner.tool === 'argocd' || owner.tool === 'flux');
  const hint = `If such an application is to apply the export, name it with \`tierline cluster set ${cluster} --applied-by\`, and adopt again.`;
  const names = others.map(({ policy, owner }) => `${policy}, of ${ownerWords(owner)}`);
  const heading = `${counted(others.length, 'policy has', 'policies have')} another owner, and will be modelled but not exported:`;
  warn([heading, ...nameLines(names, limit), ...(mayApply ? [hint] : [])].join('\n'));
}

function removalLines(removed: InventoryImported['removed'], verb: string, limit: number): string[] {
  return Object.entries(removed ?? {}).flatMap(([plural, names]) => {
    const heading = `${verb} ${counted(names.length, NOUNS[plural as keyof typeof NOUNS], plural)}:`;
    return names.length > 0 ? [heading, ...nameLines(names, limit)] : [];
  });
}

function nameLines(names: readonly string[], limit: number): string[] {
  const rest = names.length > limit ? [`and ${names.length - limit} more, which -o json lists`] : [];
  return indented([...names.slice(0, limit).map(plain), ...rest]);
}
