// The steps that jobs take. They run late, twice and out of order, so they ignore what is no longer due.
import { isDeepStrictEqual } from 'node:util';
import type { ClusterEvent, ClusterState } from '../cluster/state.ts';
import { SYSTEM_USER } from '../user.ts';
import type { ChangeEvent, DismissalCause, Evaluation, ApprovalRequirement, ReviewerRoles, Waiver } from './events.ts';
import type { ChangeState } from './state.ts';
import { authorsOf, statusOf } from './state.ts';

export function recordEvaluation(change: ChangeState, evaluation: Evaluation): ChangeEvent[] {
  if (change.outcome || evaluation.version !== change.version) return [];
  if (evaluation.revision < (change.confirmedAt ?? 0) || evaluation.revision === change.evaluation?.revision) return [];
  const found = new Set(evaluation.blockers.map(({ fingerprint }) => fingerprint));
  return [
    { type: 'ChangeEvaluated', evaluation },
    ...(evaluation.digest === change.evaluation?.digest ? [] : dismissReview(change, 'outcome-changed')),
    ...lapseWaivers(change, ({ fingerprint }) => !found.has(fingerprint)),
  ];
}

export function confirmEvaluation(
  change: ChangeState,
  { digest, revision }: { digest: string; revision: number },
): ChangeEvent[] {
  const due = !change.outcome && change.evaluation?.digest === digest && revision > (change.confirmedAt ?? 0);
  return due ? [{ type: 'EvaluationConfirmed', revision }] : [];
}

/** What a user may do now, by every role that they hold. */
export interface Entitlement extends ReviewerRoles {
  readonly admin: boolean;
}

/** Every user whose review lets the change merge, or blocks it. */
export function reviewersOf({ approvals, objections, waivers, emergency }: ChangeState): string[] {
  const users = [...approvals.map(({ by }) => by.user), ...[...objections, ...waivers].map(({ by }) => by)];
  return [...new Set(emergency ? [...users, emergency.by] : users)];
}

interface Present {
  readonly needs: readonly ApprovalRequirement[];
  /** The tenants whose policies the change edits. */
  readonly owners: readonly string[];
  readonly entitlements: ReadonlyMap<string, Entitlement>;
}

/** Tenants and roles change without a new revision, so the review is checked against their current state. */
export function reconsiderReview(change: ChangeState, { needs, owners, entitlements }: Present): ChangeEvent[] {
  const { outcome, evaluation, approvals, objections, emergency } = change;
  if (outcome || !evaluation) return [];
  const events: ChangeEvent[] = isDeepStrictEqual(needs, evaluation.needs) ? [] : [{ type: 'NeedsChanged', needs }];
  const users = approvals
    .filter(({ by, standing }) => !upholds(entitlements.get(by.user), standing))
    .map(({ by }) => by.user);
  if (users.length > 0) events.push({ type: 'ApprovalsDismissed', users, cause: 'not-entitled' });
  const former = objections.map(({ by }) => by).filter((user) => !mayReview(entitlements.get(user), owners));
  if (former.length > 0) events.push({ type: 'ObjectionsLapsed', users: former });
  if (emergency && !entitlements.get(emergency.by)?.admin)
    events.push({ type: 'EmergencyLapsed', cause: 'not-entitled' });
  return [...events, ...lapseWaivers(change, ({ by }) => !entitlements.get(by)?.platform)];
}

function mayReview(now: ReviewerRoles | undefined, owners: readonly string[]): boolean {
  return now !== undefined && (now.platform || now.tenants.some((tenant) => owners.includes(tenant)));
}

function upholds(now: ReviewerRoles | undefined, then: ReviewerRoles): boolean {
  if (!now) return false;
  return now.platform || (!then.platform && then.tenants.every((tenant) => now.tenants.includes(tenant)));
}

/**
 * The events of both streams, to be appended together; nothing while the change may not merge.
 * A confirmation is not enough here: the evaluation itself must be against the cluster's present revision.
 */
export function mergeChange(
  change: ChangeState,
  cluster: ClusterState,
  now: Date,
): { change: ChangeEvent[]; cluster: ClusterEvent[] } {
  const { id, proposal, evaluation, approvals, emergency } = change;
  if (statusOf(change) !== 'approved' || evaluation?.revision !== cluster.revision) return { change: [], cluster: [] };
  // The job that withdraws it may not have come round yet, and access that has run out would stay until its revert.
  if (hasRunOut(change, now)) return { change: expireChange(change, { by: SYSTEM_USER, now }), cluster: [] };
  const revision = cluster.revision + 1;
  const { report, digest } = evaluation;
  const merge = {
    change: id,
    title: proposal.title,
    authors: authorsOf(change),
    approvers: approvals.map(({ by }) => by.user),
    ...(emergency && { emergencyBy: emergency.by }),
  };
  return {
    change: [{ type: 'ChangeMerged', revision, digest }],
    cluster: [{ type: 'PoliciesMerged', cluster: cluster.name, revision, content: proposal.content, report, merge }],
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

export function dismissReview({ approvals, emergency }: ChangeState, cause: DismissalCause): ChangeEvent[] {
  const events: ChangeEvent[] = emergency ? [{ type: 'EmergencyLapsed', cause }] : [];
  if (approvals.length === 0) return events;
  return [{ type: 'ApprovalsDismissed', users: approvals.map(({ by }) => by.user), cause }, ...events];
}

export function lapseWaivers({ waivers }: ChangeState, lapses: (waiver: Waiver) => boolean): ChangeEvent[] {
  const fingerprints = waivers.filter(lapses).map(({ fingerprint }) => fingerprint);
  return fingerprints.length > 0 ? [{ type: 'WaiversLapsed', fingerprints }] : [];
}
