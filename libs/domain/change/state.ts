import type { Signer } from '../actor.ts';
import type {
  Approval,
  Blocker,
  ChangeEvent,
  ChangeSubmitted,
  Evaluation,
  PolicyEdit,
  PromotedFrom,
  Proposal,
  Remark,
  Shown,
  Waiver,
} from './events.ts';
import { stillMissing } from './requirements.ts';

export const OPEN_STATUSES = ['evaluating', 'blocked', 'in-review', 'approved'] as const;
type Ending = 'merged' | 'rejected' | 'withdrawn';
export type ChangeStatus = (typeof OPEN_STATUSES)[number] | Ending;

/** Plain JSON, so that the read tables can hold it as it is. */
export interface ChangeState {
  readonly id: number;
  readonly cluster: string;
  readonly author: string;
  /** The authors of what it was promoted from, its author and everyone who has revised it, with each token that they used. */
  readonly authors: readonly Signer[];
  /** 1 as submitted, and one more for each time it was revised. */
  readonly version: number;
  readonly proposal: Proposal;
  readonly reverts?: number;
  readonly ends?: number;
  readonly promotedFrom?: PromotedFrom;
  /** Of the present version. */
  readonly evaluation?: Evaluation;
  /** The earliest that someone can have read who names the present digest. */
  readonly firstShown?: Shown;
  /** How often one has been recorded or amended, over all versions. */
  readonly evaluations: number;
  /** How often another has been asked for after a failure. */
  readonly retries?: number;
  /** The last revision for which the log says that the evaluation holds. */
  readonly evaluatedAt?: number;
  readonly approvals: readonly (Approval & { readonly shown: Shown })[];
  readonly objections: readonly Remark[];
  readonly waivers: readonly Waiver[];
  readonly emergency?: Remark & { readonly shown: Shown; readonly review?: Remark };
  readonly outcome?: Ending;
  readonly mergedAs?: number;
  readonly expired?: { readonly revert?: number };
}

export const changes = {
  name: 'change',
  initial: undefined as ChangeState | undefined,
  evolve(this: void, change: ChangeState | undefined, event: ChangeEvent): ChangeState | undefined {
    return event.type === 'ChangeSubmitted' ? begin(event) : change && evolve(change, event);
  },
};

function begin({ change: id, cluster, author, proposal, reverts, ends, promotedFrom }: ChangeSubmitted): ChangeState {
  const authors = [...(promotedFrom?.authors ?? []), author];
  const review = { evaluations: 0, approvals: [], objections: [], waivers: [] };
  return { id, cluster, author: author.user, authors, version: 1, proposal, reverts, ends, promotedFrom, ...review };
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
        firstShown: undefined,
        evaluatedAt: undefined,
        objections: event.cosmetic ? change.objections : [],
      };
    case 'ChangeEvaluated': {
      const { evaluation } = event;
      const { revision, report, digest } = evaluation;
      const shown = report === undefined ? undefined : { revision, report };
      const firstShown = digest === change.evaluation?.digest ? change.firstShown : shown;
      return { ...change, evaluation, firstShown, evaluations: change.evaluations + 1, evaluatedAt: revision };
    }
    case 'EvaluationRequested':
      return { ...change, evaluation: undefined, evaluatedAt: undefined, retries: (change.retries ?? 0) + 1 };
    case 'EvaluationConfirmed':
      return { ...change, evaluatedAt: event.revision };
    case 'NeedsChanged':
      return { ...change, evaluation: change.evaluation && { ...change.evaluation, needs: event.needs } };
    case 'ApproverRenamed':
      return withTenantRenamed(change, event.from, event.to);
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
      const approval = { ...event.approval, shown: shownBy(change, event) };
      return {
        ...change,
        approvals: [...change.approvals.filter(({ by }) => by.user !== user), approval],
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
      return { ...change, emergency: { by: event.by, text: event.text, shown: shownBy(change, event) } };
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
      return { ...change, outcome: 'merged', mergedAs: event.revision, evaluatedAt: event.revision - 1 };
    case 'ChangeExpired':
      return { ...change, expired: { revert: event.revert } };
  }
}

/** It counts as an evaluation, so that one that is under way with the old name is thrown away. */
function withTenantRenamed(change: ChangeState, from: string, to: string): ChangeState {
  const renamed = (tenant: string): string => (tenant === from ? to : tenant);
  const { evaluation, evaluations, approvals } = change;
  const needs = evaluation?.needs.map((need) =>
    need.kind === 'tenant' ? { ...need, tenant: renamed(need.tenant) } : need,
  );
  return {
    ...change,
    evaluation: evaluation && needs && { ...evaluation, needs },
    evaluations: evaluations + 1,
    approvals: approvals.map((it) => ({
      ...it,
      standing: { ...it.standing, tenants: it.standing.tenants.map(renamed) },
    })),
  };
}

/** Nobody can agree to a change that has no report. */
function shownBy({ evaluation, evaluatedAt }: ChangeState, { shownAt }: { shownAt?: number }): Shown {
  return { revision: shownAt ?? evaluatedAt!, report: evaluation!.report! };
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

/** Such a change is not evaluated again, whatever moves around it, until someone asks. */
export function hasFailed({ evaluation }: ChangeState): boolean {
  return evaluation?.failure !== undefined;
}

/** Only revising mends these: neither a waiver nor an emergency gets past them. */
export function isBeyondWaiving({ failure, conflicts, blockers }: Evaluation): boolean {
  return failure !== undefined || conflicts.length > 0 || blockers.some(({ waivable }) => !waivable);
}

function unwaived({ evaluation, waivers }: ChangeState): Blocker[] {
  const waived = new Set(waivers.map(({ fingerprint }) => fingerprint));
  return evaluation?.blockers.filter(({ fingerprint }) => !waived.has(fingerprint)) ?? [];
}

/** The hash of what merges: the author's content, with the upkeep that its evaluation added. */
export function wholeContent({ proposal, evaluation }: ChangeState): string {
  return evaluation?.upkeep?.content ?? proposal.content;
}

export function wholeEdits({ proposal, evaluation }: ChangeState): PolicyEdit[] {
  return [...proposal.edits, ...(evaluation?.upkeep?.edits ?? [])];
}

export function authorsOf(change: ChangeState): string[] {
  return [...new Set(change.authors.map(({ user }) => user))];
}
