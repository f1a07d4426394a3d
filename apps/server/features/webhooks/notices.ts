import {
  type AccessRequested,
  type ApprovalRequirement,
  type Breach,
  type ChangeEvent,
  changes,
  type ChangeState,
  type DriftRecorded,
  grants,
  type GrantState,
  isRuled,
  type Lapse,
  type LoggedGrantEvent,
  type NoticeType,
  type RevisionFlag,
  requirementKey,
  statusOf,
  stillMissing,
  type Stop,
} from '#domain';
import type { Recorded } from '#event-store';

export interface ChangeData {
  readonly cluster: string;
  readonly change: number;
  readonly title: string;
  readonly author: string;
  readonly status: string;
  /** Each `count` is what is still missing. */
  readonly needs: readonly ApprovalRequirement[];
  readonly approvers: readonly string[];
  readonly emergency: boolean;
  /** The approval rules that an emergency merge went past. */
  readonly skippedRules?: readonly string[];
  readonly revision?: number;
  readonly failure?: string;
}

export interface GrantData extends Pick<GrantState, 'cluster' | 'title' | 'flow' | 'holder' | 'namespaces' | 'until'> {
  readonly grant: number;
  readonly alsoCloses?: number;
  readonly extension?: {
    readonly by: string;
    readonly until?: string;
    readonly reason: string;
    readonly ruled?: readonly ApprovalRequirement[];
  };
  readonly ended?: { readonly cause: string; readonly by: string; readonly reason: string; readonly change?: number };
}

type InCluster<Data> = Readonly<{ cluster: string } & Data>;
type DriftData = InCluster<Pick<DriftRecorded, 'at' | 'total' | 'policies' | 'breaks'>>;
type GuaranteeData = InCluster<{ guarantee: string; tenant?: string }>;

interface DataByType {
  'change.needs-review': ChangeData;
  'change.blocked': ChangeData;
  'change.changes-requested': ChangeData;
  'change.merged': ChangeData;
  'change.rejected': ChangeData;
  'change.failed': ChangeData | InCluster<{ change: number; status: 'merged'; policy: string; failure: string }>;
  'promotion.stopped': Stop & { readonly promotion: number };
  'promotion.completed': InCluster<{ promotion: number }>;
  'request.needs-admin': Pick<AccessRequested, 'cluster' | 'request' | 'requester' | 'flow' | 'blockedBy'>;
  'grant.ending': GrantData;
  'grant.extension-asked': GrantData;
  'grant.ended': GrantData;
  'export.failed': InCluster<{ failure: string }>;
  'drift.began': DriftData;
  'drift.ended': DriftData;
  'guarantee.breached': GuaranteeData & Omit<Breach, 'name'>;
  'guarantee.restored': GuaranteeData;
  'guarantee.lapsed': GuaranteeData & Lapse & { readonly revision: number };
  'revision.flagged': InCluster<{ revision: number; flags: readonly RevisionFlag[] }>;
  ping: object;
}

/** A new type of notice does not compile until it has its data above, and its words in `words.ts`. */
export type NoticeData = { readonly [Type in NoticeType | 'ping']: DataByType[Type] };

interface Notice {
  readonly type: NoticeType;
  readonly data: ChangeData;
}

/**
 * What there is to tell about the command that ended with the event at `position`. A command is judged as a whole:
 * revising an approved change passes through "in review" on its way, and nobody should be called for that.
 */
export function noticeAt(stream: readonly Recorded<ChangeEvent>[], position: number): Notice | undefined {
  const last = stream.find((recorded) => recorded.position === position);
  const start = stream.findIndex((recorded) => recorded.at.getTime() === last?.at.getTime());
  const end = stream.findLastIndex((recorded) => recorded.at.getTime() === last?.at.getTime());
  if (!last || stream[end] !== last) return undefined;

  const events = stream.map(({ event }) => event);
  const stateAfter = (count: number): ChangeState | undefined =>
    events.slice(0, count).reduce((state, event) => changes.evolve(state, event), changes.initial);
  const after = stateAfter(end + 1);
  const type = after && noticeType(stateAfter(start), after);
  return type && { type, data: describe(after) };
}

function noticeType(before: ChangeState | undefined, after: ChangeState): NoticeType | undefined {
  const status = statusOf(after);
  const arrived = !before || statusOf(before) !== status;
  switch (status) {
    case 'merged':
    case 'rejected':
      return arrived ? `change.${status}` : undefined;
    case 'blocked':
      if (after.evaluation?.failure === undefined) return arrived ? 'change.blocked' : undefined;
      return before?.evaluation?.failure === undefined ? 'change.failed' : undefined;
    case 'in-review':
      if (after.objections.length > (before?.objections.length ?? 0)) return 'change.changes-requested';
      return arrived || after.approvals.length < before.approvals.length || asksAnew(before, after)
        ? 'change.needs-review'
        : undefined;
    default:
      return undefined;
  }
}

/** A rule may come to ask someone while the change is in review already. */
function asksAnew(before: ChangeState, after: ChangeState): boolean {
  const known = new Set(before.evaluation?.needs.map(requirementKey));
  return after.evaluation?.needs.some((need) => isRuled(need) && !known.has(requirementKey(need))) ?? false;
}

function describe(change: ChangeState): ChangeData {
  const { id, cluster, author, proposal, evaluation, approvals, emergency, mergedAs, outcome } = change;
  const skipped = evaluation?.needs.filter(isRuled).filter((need) => stillMissing(need, approvals) > 0) ?? [];
  const needs = outcome ? [] : (evaluation?.needs ?? []);
  return {
    cluster,
    change: id,
    title: proposal.title,
    author,
    status: statusOf(change),
    needs: needs.map((need) => ({ ...need, count: stillMissing(need, approvals) })).filter(({ count }) => count > 0),
    approvers: approvals.map(({ by }) => by.user),
    emergency: emergency !== undefined,
    ...(emergency && skipped.length > 0 && { skippedRules: [...new Set(skipped.map(({ rule }) => rule))] }),
    revision: mergedAs,
    failure: evaluation?.failure,
  };
}

/** A grant as the last of these events leaves it. */
export function describeGrant(events: readonly LoggedGrantEvent[]): GrantData {
  const { cluster, id, title, flow, holder, namespaces, until, extension, ended } = events.reduce(
    grants.evolve,
    grants.initial,
  )!;
  const last = events.at(-1);
  return {
    cluster,
    grant: id,
    title,
    flow,
    holder,
    namespaces,
    until,
    alsoCloses: last?.type === 'GrantEndingSoon' ? last.alsoCloses : undefined,
    extension: extension && {
      by: extension.by.user,
      until: extension.until,
      reason: extension.text,
      ruled: extension.ruled,
    },
    ended: ended && { cause: ended.cause, by: ended.by, reason: ended.text, change: ended.removedBy },
  };
}
