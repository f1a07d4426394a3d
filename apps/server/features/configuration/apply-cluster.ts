import { isDeepStrictEqual } from 'node:util';
import {
  clusters,
  createCluster,
  DEFAULT_SETTINGS,
  putGuarantee,
  removeGuarantee,
  updateSettings,
  withApprovalRule,
  withoutApprovalRule,
} from '#domain';
import { decideOnCluster, loadCluster } from '../../core/clusters/log.ts';
import type { Application } from './application.ts';
import { clusterGuarantees } from './entries.ts';

/** A deleted cluster is refused: taking its name would end the chance to restore it. */
export async function ensureCluster({ work }: Application, name: string): Promise<void> {
  await work.decide(clusters, name, (existing) => (existing ? [] : createCluster(existing, name, {})));
  await loadCluster(work, name);
}

/** Later entries go over earlier ones, and all over the defaults. A part that no entry has stays as it is. */
export async function applyGates({ work, file }: Application, cluster: string): Promise<void> {
  const gates = file.entriesFor('gates', cluster)?.map(({ entry }) => entry) ?? [];
  const merged = <Part extends object>(defaults: Part, parts: readonly Partial<Part>[]): Part | undefined =>
    parts.length > 0 ? (Object.assign({}, defaults, ...parts) as Part) : undefined;
  const patch = {
    review: merged(
      DEFAULT_SETTINGS.review,
      gates.flatMap(({ review }) => review ?? []),
    ),
    checks: merged(
      DEFAULT_SETTINGS.checks,
      gates.flatMap(({ checks }) => checks ?? []),
    ),
  };
  await decideOnCluster(work, cluster, (state) => updateSettings(state, patch));
}

export async function applyApprovalRules(application: Application, cluster: string): Promise<void> {
  const { work, file } = application;
  const stated = file.entriesFor('approvalRules', cluster)?.map(({ entry }) => entry);
  if (!stated) return;
  const held = (await loadCluster(work, cluster)).settings.approvalRules ?? [];
  const dropped = application.surplus({ kind: 'approval rule', cluster }, held, stated);
  await file.at(['approvalRules'], () =>
    decideOnCluster(work, cluster, (state) => {
      const rest = dropped.reduce((rules, name) => withoutApprovalRule(rules, name), held);
      return updateSettings(state, {
        approvalRules: stated.reduce((rules, rule) => withApprovalRule(rules, rule), rest),
      });
    }),
  );
}

export async function applyGuarantees(application: Application, cluster: string): Promise<void> {
  const { work, file } = application;
  const stated = file.entriesFor('guarantees', cluster);
  if (!stated) return;
  const held = clusterGuarantees(await loadCluster(work, cluster));
  for (const name of application.surplus(
    { kind: 'guarantee', cluster },
    held,
    stated.map(({ entry }) => entry),
  ))
    await decideOnCluster(work, cluster, (state) => removeGuarantee(state, name));
  for (const { path, entry: guarantee } of stated) {
    // Stated again, one that has lapsed with its namespace would come back into force.
    if (held.some((it) => isDeepStrictEqual(it, guarantee))) continue;
    await file.at(path, () => decideOnCluster(work, cluster, (state) => putGuarantee(state, { guarantee })));
  }
}
