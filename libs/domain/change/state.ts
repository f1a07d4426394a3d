import type { Signer } from '../actor.ts';
import type {
  Approval,
  Blocker,
  ChangeEvent,
  ChangeSubmitted,
  Evaluation,
  Proposal,
  Remark,
  Waiver,
} from './events.ts';
import { stillMissing } from './requirements.ts';

export const OPEN_STATUSES = ['evaluating', 'blocked', 'in-review', 'approved'] as const;
type Outcome = 'merged' | 'rejected' | 'withdrawn';
export type ChangeStatus = (typeof OPEN_STATUSES)[number] | Outcome;

/** Plain JSON, so that the read tables can hold it as it is. */
export interface ChangeState {
  readonly id: number;
  readonly cluster: string;
  readonly author: string;
  /** The author, and everyone who has revised it, with each token that they used. */
  readonly authors: readonly Signer[];
  /** 1 as submitted, and one more for each time it was revised. */
  readonly version: number;
  readonly proposal: Proposal;
  readonly reverts?: number;
  /** Of the present version. */
  readonly evaluation?: Evaluation;
  /** The last revision for which the evaluation is known to hold. */
  readonly confirmedAt?: number;
  readonly approvals: readonly Approval[];
  readonly objections: readonly Remark[];
  readonly waivers: readonly Waiver[];
  readonly emergency?: Remark & { readonly review?: Remark };
  readonly outcome?: Outcome;
  readonly mergedAs?: number;
  readonly expired?: { readonly revert?: number };
}

export const changes = {
  name: 'change',
  initial: undefined as ChangeState | undefined,
  evolve(change: ChangeState | undefined, event: ChangeEvent): ChangeState | undefined {
    return event.type === 'ChangeSubmitted' ? begin(event) : change && evolve(change, event);
  },
};

function begin({ change: id, cluster, author, proposal, reverts }: ChangeSubmitted): ChangeState {
  const review = { approvals: [], objections: [], waivers: [] };
  return { id, cluster, author: author.user, authors: [author], version: 1, proposal, reverts, ...review };
}

function evolve(change: ChangeState, event: Exclude<ChangeEvent, ChangeSubmitted>): ChangeState {
  switch (event.type) {
    case 'ChangeRevised':
      return {
        ...change,
        authors: [...change.authors, event.author],
        version: change.version + 1,
        proposal: event.proposal,
        evaluation: undefined,
        confirmedAt: undefined,
        objections: event.cosmetic ? change.objections : [],
      };
    case 'ChangeEvaluated':
      return { ...change, evaluation: event.evaluation, confirmedAt: event.evaluation.revision };
    case 'EvaluationConfirmed':
      return { ...change, confirmedAt: event.revision };
    case 'NeedsChanged':
      return { ...change, evaluation: change.evaluation && { ...change.evaluation, needs: event.needs } };
    case 'ChangeCommented':
      return change;
    case 'ChangesRequested':
      return {
        ...change,
        approvals: change.approvals.filter(({ by }) => by.user !== event.by),
        objections: [...change.objections.filter(({ by }) => by !== event.by), { by: event.by, text: event.text }],
      };
    case 'ObjectionsLapsed':
      return { ...change, objections: change.objections.filter(({ by }) => !event.users.includes(by)) };
    case 'ChangeApproved': {
      const { user } = event.approval.by;
      return {
        ...change,
        approvals: [...change.approvals.filter(({ by }) => by.user !== user), event.approval],
        objections: change.objections.filter(({ by }) => by !== user),
      };
    }
    case 'ApprovalsDismissed':
      return { ...change, approvals: change.approvals.filter(({ by }) => !event.users.includes(by.user)) };
    case 'FindingWaived': {
      const { fingerprint, by, reason } = event;
      return { ...change, waivers: [...change.waivers, { fingerprint, by, reason }] };
    }
    case 'WaiversLapsed':
      return {
        ...change,
        waivers: change.waivers.filter((waiver) => !event.fingerprints.includes(waiver.fingerprint)),
      };
    case 'EmergencyDeclared':
      return { ...change, emergency: { by: event.by, text: event.text } };
    case 'EmergencyLapsed':
      return { ...change, emergency: undefined };
    case 'EmergencyReviewed':
      return {
        ...change,
        emergency: change.emergency && { ...change.emergency, review: { by: event.by, text: event.text } },
      };
    case 'ChangeRejected':
      return { ...change, outcome: 'rejected', emergency: undefined };
    case 'ChangeWithdrawn':
      return { ...change, outcome: 'withdrawn', emergency: undefined };
    case 'ChangeMerged':
      return { ...change, outcome: 'merged', mergedAs: event.revision };
    case 'ChangeExpired':
      return { ...change, expired: { revert: event.revert } };
  }
}

export function statusOf(change: ChangeState): ChangeStatus {
  const { outcome, evaluation, emergency, approvals, objections } = change;
  if (outcome) return outcome;
  if (!evaluation) return 'evaluating';
  if (isBeyondWaiving(evaluation)) return 'blocked';
  if (emergency) return 'approved';
  if (unwaived(change).length > 0) return 'blocked';
  const satisfied = evaluation.needs.every((need) => stillMissing(need, approvals) === 0);
  return satisfied && objections.length === 0 ? 'approved' : 'in-review';
}

/** Only revising mends these: neither a waiver nor an emergency gets past them. */
export function isBeyondWaiving({ failure, conflicts, blockers }: Evaluation): boolean {
  return failure !== undefined || conflicts.length > 0 || blockers.some(({ waivable }) => !waivable);
}

function unwaived({ evaluation, waivers }: ChangeState): Blocker[] {
  const waived = new Set(waivers.map(({ fingerprint }) => fingerprint));
  return evaluation?.blockers.filter(({ fingerprint }) => !waived.has(fingerprint)) ?? [];
}

export function authorsOf(change: ChangeState): string[] {
  return [...new Set(change.authors.map(({ user }) => user))];
}
