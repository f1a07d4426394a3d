// The steps that jobs take. They run late, twice and out of order, so they ignore what is no longer due.
import { groupBy } from '#engine';
import type { ClusterEvent, ClusterState } from '../cluster/state.ts';
import { SYSTEM_USER } from '../user.ts';
import { type Basis, isCurrent, type Present } from './basis.ts';
import type { ApprovalRequirement, ChangeEvent, DismissalCause, ReviewerRoles, Shown, Waiver } from './events.ts';
import { countsTowards } from './requirements.ts';
import type { ChangeState } from './state.ts';
import { authorsOf, statusOf, wholeContent } from './state.ts';

/** What a user may do now, by every role that they hold. */
export interface Entitlement extends ReviewerRoles {
  readonly admin: boolean;
}

/** Every user whose review lets the change merge, or blocks it. */
export function reviewersOf({ approvals, objections, waivers, emergency }: ChangeState): string[] {
  const users = [...approvals.map(({ by }) => by.user), ...[...objections, ...waivers].map(({ by }) => by)];
  return [...new Set(emergency ? [...users, emergency.by] : users)];
}

interface Roles {
  /** The tenants whose policies the change edits. */
  readonly owners: readonly string[];
  readonly entitlements: ReadonlyMap<string, Entitlement>;
}

/** Roles are no part of a basis, so the review is checked against their current state. */
export function reconsiderReview(change: ChangeState, { owners, entitlements }: Roles): ChangeEvent[] {
  const { outcome, evaluation, approvals, objections, emergency } = change;
  if (outcome || !evaluation) return [];
  const events: ChangeEvent[] = [];
  const users = approvals
    .filter(({ by, standing }) => !upholds(entitlements.get(by.user), standing, evaluation.needs))
    .map(({ by }) => by.user);
  if (users.length > 0) events.push({ type: 'ApprovalsDismissed', users, cause: 'not-entitled' });
  const former = objections
    .map(({ by }) => by)
    .filter((user) => !mayReview(entitlements.get(user), owners, evaluation.needs));
  if (former.length > 0) events.push({ type: 'ObjectionsLapsed', users: former });
  if (emergency && !entitlements.get(emergency.by)?.admin)
    events.push({ type: 'EmergencyLapsed', cause: 'not-entitled' });
  return [...events, ...lapseWaivers(change, ({ by }) => !entitlements.get(by)?.platform)];
}

/** Without this, a tenant's new name would look like another requirement, and dismiss every approval. */
export function renameApprover(
  { outcome, evaluation, approvals }: ChangeState,
  from: string,
  to: string,
): ChangeEvent[] {
  const named = [
    ...(evaluation?.needs ?? []).flatMap((need) => (need.kind === 'tenant' ? need.tenant : [])),
    ...approvals.flatMap(({ standing }) => standing.tenants),
  ];
  return !outcome && from !== to && named.includes(from) ? [{ type: 'ApproverRenamed', from, to }] : [];
}

function mayReview(
  now: ReviewerRoles | undefined,
  owners: readonly string[],
  needs: readonly ApprovalRequirement[],
): boolean {
  if (!now) return false;
  return (
    now.platform || now.tenants.some((it) => owners.includes(it)) || needs.some((need) => countsTowards(now, need))
  );
}

function upholds(now: ReviewerRoles | undefined, then: ReviewerRoles, needs: readonly ApprovalRequirement[]): boolean {
  if (!now || needs.some((need) => countsTowards(then, need) && !countsTowards(now, need))) return false;
  return now.platform || (!then.platform && then.tenants.every((tenant) => now.tenants.includes(tenant)));
}

interface Merging extends Pick<Present, 'tenants' | 'traffic' | 'placement'> {
  /** The one on which the change was last evaluated. */
  readonly basis: Basis | undefined;
  readonly cluster: ClusterState;
  readonly now: Date;
}

/** The events of both streams, to be appended together; nothing unless it is approved on the current basis. */
export function mergeChange(
  change: ChangeState,
  { basis, cluster, now, ...besideCluster }: Merging,
): { change: ChangeEvent[]; cluster: ClusterEvent[] } {
  const { id, proposal, evaluation, approvals, emergency, ends } = change;
  const isFresh = evaluation && basis && isCurrent(basis, { ...cluster, ...besideCluster });
  if (!isFresh || statusOf(change) !== 'approved') return { change: [], cluster: [] };
  // The job that withdraws it may not have come round yet, and access that has run out would stay until its revert.
  if (hasRunOut(change, now)) return { change: expireChange(change, { by: SYSTEM_USER, now }), cluster: [] };
  const revision = cluster.revision + 1;
  const { report, digest, upkeep } = evaluation;
  const merge = {
    change: id,
    title: proposal.title,
    authors: authorsOf(change),
    approvers: approvals.map(({ by }) => by.user),
    ...(emergency && { emergencyBy: emergency.by }),
    ...(ends && { ends }),
  };
  const keeping = upkeep?.edits.flatMap((it) => (it.action === 'delete' || it.grant ? [] : it.policy)) ?? [];
  const merged = {
    content: wholeContent(change),
    report,
    merge,
    ...(proposal.edits.some(({ handsOver }) => handsOver) && ({ handsOver: true } as const)),
    ...(keeping.length > 0 && { keeping }),
  };
  return {
    change: [{ type: 'ChangeMerged', revision, digest, basis }],
    cluster: [{ type: 'PoliciesMerged', cluster: cluster.name, revision, ...merged }],
  };
}

export function hasRunOut({ proposal }: ChangeState, now: Date): boolean {
  return proposal.expiresAt !== undefined && new Date(proposal.expiresAt) <= now;
}

/** A merged change is marked, with the revert that was submitted for it. One that never merged is withdrawn. */
export function expireChange(
  change: ChangeState,
  { by, revert, now }: { by: string; revert?: number; now: Date },
): ChangeEvent[] {
  if (!hasRunOut(change, now) || change.expired) return [];
  if (!change.outcome) return [{ type: 'ChangeWithdrawn', by, text: 'It expired before it merged.' }];
  return change.outcome === 'merged' ? [{ type: 'ChangeExpired', revert }] : [];
}

/** Dismisses the approvals, and the emergency, for which `lapseOf` gives a cause. */
export function dismissReview(
  { approvals, emergency }: ChangeState,
  lapseOf: (shown: Shown) => DismissalCause | undefined,
): ChangeEvent[] {
  const events = [...groupBy(approvals, ({ shown }) => lapseOf(shown))].flatMap(([cause, lapsed]): ChangeEvent[] =>
    cause ? [{ type: 'ApprovalsDismissed', users: lapsed.map(({ by }) => by.user), cause }] : [],
  );
  const cause = emergency && lapseOf(emergency.shown);
  return cause ? [...events, { type: 'EmergencyLapsed', cause }] : events;
}

export function lapseWaivers({ waivers }: ChangeState, lapses: (waiver: Waiver) => boolean): ChangeEvent[] {
  const fingerprints = waivers.filter(lapses).map(({ fingerprint }) => fingerprint);
  return fingerprints.length > 0 ? [{ type: 'WaiversLapsed', fingerprints }] : [];
}
