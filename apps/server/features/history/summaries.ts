// Each summary picks the fields that it tells. None walks an event, which might hold a secret.
import type {
  AccessRequestEvent,
  BreachesRenamed,
  BreachEvent,
  ClusterEvent,
  ClusterSettings,
  DismissalCause,
  DriftEvent,
  ExportEvent,
  LoggedChangeEvent,
  LoggedGrantEvent,
  ObservationEvent,
  RevisionAssessed,
  RevisionFlag,
  TenancyEvent,
  TenantRuleEvent,
  UserEvent,
  WebhookAttempted,
  WebhookEvent,
} from '#domain';
import { roleName } from '#domain';
import { flagsOf, lapseInWords } from '#domain';
import { guaranteeInWords } from '../../core/clusters/guarantee-words.ts';
import { breachInWords, driftBegan, driftEnded, driftRecorded, othersEdited } from './live-summaries.ts';
import { PROMOTION_SUMMARIES, type PromotionEvents } from './promotion-summaries.ts';
import { TENANT_SUMMARIES } from './tenant-summaries.ts';

export type KnownEvent =
  | ClusterEvent
  | ExportEvent
  | ObservationEvent
  | DriftEvent
  | BreachesRenamed
  | BreachEvent
  | RevisionAssessed
  | LoggedChangeEvent
  | AccessRequestEvent
  | LoggedGrantEvent
  | PromotionEvents
  | TenancyEvent
  | TenantRuleEvent
  | UserEvent
  | WebhookEvent
  | WebhookAttempted;

type Summaries = {
  readonly [Type in KnownEvent['type']]: (event: KnownEvent & { type: Type }, before?: ClusterSettings) => string;
};

const CAUSES: Readonly<Record<DismissalCause, string>> = {
  revised: 'it was revised',
  'potential-changed': 'its potential changed',
  'needs-changed': 'the approvals that it needs changed',
  'new-finding': 'it has a new error or warning',
  relabelled: 'relabelling widened it',
  'evaluation-failed': 'it could not be evaluated again',
  'outcome-changed': 'its impact or findings changed',
  'not-entitled': 'the role behind it is gone',
};

const FLAGS: Readonly<Record<Exclude<RevisionFlag, 'not-assessed'>, string>> = {
  'breaks-guarantee': 'breaks a guarantee',
  'opens-connections': 'opens connections',
  'can-open': 'can open connections',
  'closes-connections': 'closes connections',
};

const SUMMARIES: Summaries = {
  ClusterCreated: ({ cluster }) => `Created cluster ${cluster}`,
  ClusterDeleted: ({ cluster }) => `Deleted cluster ${cluster}`,
  ClusterRestored: ({ cluster }) => `Restored cluster ${cluster}`,
  SettingsUpdated: ({ settings }, before) => `Changed the settings: ${differences(before, settings).join('; ')}`,
  GuaranteePut: ({ guarantee, tenant }) =>
    `Stated ${whose(tenant)} guarantee ${guarantee.name}: ${guaranteeInWords(guarantee)}`,
  GuaranteeRemoved: ({ name, tenant }) => `Removed ${whose(tenant)} guarantee ${name}`,
  GuaranteeLapsed: (event) =>
    `Took ${whose(event.tenant)} guarantee ${event.guarantee.name} out of force, because ${lapseInWords(event)}`,
  GuaranteeResumed: ({ guarantee, tenant }) => `Put ${whose(tenant)} guarantee ${guarantee.name} back in force`,
  GuaranteesRenamed: ({ from, tenant }) => `Kept the guarantees of tenant ${from} under its new name, ${tenant}`,
  InventoryReplaced: ({ inventory: { counts } }) =>
    `Updated the inventory (namespaces: ${counts.namespaces}, workloads: ${counts.workloads}, pods: ${counts.pods})`,
  OperatorPoliciesModelled: ({ edits }) => othersEdited(edits),
  PoliciesObserved: ({ policies }) => `Saw live policies or their status change (policies: ${policies})`,
  DriftBegan: driftBegan,
  DriftEnded: driftEnded,
  DriftRecorded: driftRecorded,
  GuaranteeBreached: breachInWords,
  BreachesRenamed: ({ from, to }) => `Kept the open breaches of tenant ${from} under its new name, ${to}`,
  GuaranteeRestored: breachInWords,
  EnforcementFailed: ({ change, failure }) => `Saw change ${change} fail in the cluster: ${failure}`,
  PoliciesAdopted: ({ again }) =>
    `Adopted the cluster's policies as ${again ? 'a new' : 'the'} starting state, without review`,
  PoliciesHeldBack: ({ namespaces }) =>
    namespaces.length > 0
      ? `Held back from the export the policies of namespaces that do not exist: ${namespaces.join(', ')}`
      : 'Stopped holding back policies from the export',
  PoliciesMerged: ({ revision, merge: { change, title, authors, approvers, emergencyBy, ends } }) => {
    const approved = ends ? `approved with grant ${ends}` : approvedBy(approvers);
    const emergency = emergencyBy ? `, in an emergency declared by ${emergencyBy}` : '';
    return `Merged change ${change} "${title}" as revision ${revision}: written by ${authors.join(', ')}, ${approved}${emergency}`;
  },
  RevisionAssessed: ({ revision, assessment }) => {
    const raised: string[] = flagsOf(assessment);
    const flags = Object.entries(FLAGS).flatMap(([flag, words]) => (raised.includes(flag) ? words : []));
    if (assessment.failure !== undefined) return `Could not assess revision ${revision}`;
    return `Assessed revision ${revision}: ${flags.length > 0 ? `it ${flags.join(' and ')}` : 'nothing to flag'}`;
  },

  ChangeSubmitted: ({ change, proposal, reverts }) =>
    `Submitted change ${change} "${proposal.title}"${reverts ? `, which reverts change ${reverts}` : ''}`,
  ChangeRevised: ({ change, proposal }) => `Revised change ${change} "${proposal.title}"`,
  ChangeEvaluated: ({ change, evaluation: { revision, blockers, conflicts, failure } }) =>
    failure === undefined
      ? `Evaluated change ${change} against revision ${revision} (errors: ${blockers.length}, conflicts: ${conflicts.length})`
      : `Could not evaluate change ${change} against revision ${revision}`,
  EvaluationConfirmed: ({ change, revision }) => `Confirmed that revision ${revision} does not affect change ${change}`,
  NeedsChanged: ({ change }) => `Worked out again who must approve change ${change}`,
  ApproverRenamed: ({ change, from, to }) => `Kept the review of change ${change} as tenant ${from} became ${to}`,
  ChangeCommented: ({ change }) => `Commented on change ${change}`,
  ChangesRequested: ({ change, text }) => giving(`Requested changes to change ${change}`, text),
  ObjectionsLapsed: ({ change, users }) =>
    `Dropped the request for changes to change ${change} by ${users.join(', ')}, because ${CAUSES['not-entitled']}`,
  ChangeApproved: ({ change, approval }) =>
    `Approved change ${change}${approval.related ? ", with a token that is related to an author's" : ''}`,
  ApprovalsDismissed: ({ change, users, cause }) =>
    `Dismissed the approval of change ${change} by ${users.join(', ')}, because ${CAUSES[cause]}`,
  FindingWaived: ({ change, reason }) => giving(`Waived a finding of change ${change}`, reason),
  WaiversLapsed: ({ change }) => `Dropped waivers of change ${change} that no longer applied`,
  EmergencyDeclared: ({ change, text }) => giving(`Declared an emergency to merge change ${change}`, text),
  EmergencyLapsed: ({ change, cause }) => `Let the emergency of change ${change} lapse, because ${CAUSES[cause]}`,
  EmergencyReviewed: ({ change, text }) => giving(`Reviewed the emergency merge of change ${change}`, text),
  ChangeRejected: ({ change, text }) => giving(`Rejected change ${change}`, text),
  EvaluationRequested: ({ change }) => `Asked for change ${change} to be evaluated again`,
  ChangeWithdrawn: ({ change, text }) => giving(`Withdrew change ${change}`, text),
  ChangeMerged: ({ change }) => `Closed change ${change} as merged`,
  ChangeExpired: ({ change, revert }) =>
    `Change ${change} expired${revert ? `, and change ${revert} reverts it` : ', with nothing left to revert'}`,

  AccessRequested: ({ request, flow: { from, to, protocol, port }, grantedBy, reason }) => {
    const route = grantedBy === undefined ? 'of the admins' : `by change ${grantedBy}`;
    return giving(`Asked ${route}, in request ${request}, that ${from} may reach ${to} on ${protocol} ${port}`, reason);
  },
  AccessRequestClosed: ({ request, outcome, text }) => giving(`Closed access request ${request} as ${outcome}`, text),

  GrantMade: ({ grant, title, holder, until, approvers }) =>
    `Made grant ${grant} "${title}" to ${holder} ${lasting(until)}, ${approvedBy(approvers)}`,
  GrantCarried: ({ grant, carriedBy, holding }) =>
    `Kept grant ${grant} working through change ${carriedBy}, with ${holding.policies.join(', ')}`,
  GrantInherited: ({ grant, from }) => `Left the exception of grant ${from} to grant ${grant}, which needs it too`,
  GrantExtensionAsked: ({ grant, until, text }) => giving(`Asked to keep grant ${grant} ${lasting(until)}`, text),
  GrantExtensionApproved: ({ grant, text }) => giving(`Approved the extension of grant ${grant}`, text),
  GrantExtensionClosed: ({ grant, outcome, text }) =>
    giving(`Closed the extension of grant ${grant} as ${outcome}`, text),
  GrantExtended: ({ grant, until, approvers }) => `Extended grant ${grant} ${lasting(until)}, ${approvedBy(approvers)}`,
  GrantEndFailed: ({ grant }) => `Could not evaluate the end of grant ${grant}`,
  GrantEndingSoon: ({ grant, until }) => `Gave notice that grant ${grant} ends at ${until}`,
  GrantEnded: ({ grant, cause, by, text, removedBy }) => {
    const ended = cause === 'expired' ? `Grant ${grant} expired` : `Grant ${grant} was revoked by ${by}`;
    return giving(`${ended}, ${removedBy ? `and change ${removedBy} removed it` : 'with nothing to remove'}`, text);
  },

  ...PROMOTION_SUMMARIES,

  RevisionExported: ({ revision, commit }) => `Exported revision ${revision} to Git, as ${commit}`,
  ExportRequested: ({ revision, request }) =>
    `The request for revision ${revision} is ${request.state}: ${request.url}`,
  ExportFailed: ({ cause }) => `Could not export to Git: ${cause}`,
  ExportInspected: ({ handEdits }) =>
    `Found ${handEdits.length > 0 ? 'hand edits in Git:' : 'no hand edits in Git'} ${handEdits.map(({ kind, path }) => `${kind} ${path}`).join(', ')}`.trim(),

  ...TENANT_SUMMARIES,

  UserCreated: ({ user }) => `Created user ${user}`,
  UserLinked: ({ user }) => `Linked user ${user} to single sign-on`,
  UserRemoved: ({ user }) => `Removed user ${user}`,
  GroupsChanged: ({ user, joined, left }) =>
    `Changed the groups of ${user}: ${[...joined.map((it) => `joined ${it}`), ...left.map((it) => `left ${it}`)].join(', ')}`,
  RoleGranted: (event) => `Gave ${event.user} the role ${roleName(event)}`,
  RoleRevoked: (event) => `Took the role ${roleName(event)} from ${event.user}`,
  TokenIssued: ({ user, role, clusters, tokenId, source }) =>
    `Issued token ${tokenId} to ${user}, as ${role}${clusters ? ` of ${clusters.join(', ')}` : ''} (${source})`,
  TokenRevoked: ({ user, tokenId }) => `Revoked token ${tokenId} of ${user}`,

  WebhookCreated: ({ webhook, origin, types, clusters }) =>
    `Created webhook ${webhook}, which tells ${origin} of ${types.join(', ')} in ${clusters.join(', ') || 'every cluster'}`,
  WebhookPinged: ({ webhook }) => `Asked for a test of webhook ${webhook}`,
  WebhookDeleted: ({ webhook }) => `Deleted webhook ${webhook}`,
  WebhookAttempted: ({ delivery, attempt, failure, retryAt }) =>
    failure === undefined
      ? `Delivered notice ${delivery}`
      : giving(`${retryAt ? 'Could not deliver' : 'Gave up on'} notice ${delivery} at attempt ${attempt}`, failure),
};

export const EVENT_TYPES = Object.keys(SUMMARIES).sort();

/** One line. An event that is missing from `KnownEvent` is told by its type, so that it cannot halt the trail. */
export function summaryOf(event: KnownEvent, settingsBefore?: ClusterSettings): string {
  const word = SUMMARIES[event.type] as ((event: KnownEvent, before?: ClusterSettings) => string) | undefined;
  return word?.(event, settingsBefore).replace(/\s+/g, ' ') ?? event.type;
}

function whose(tenant: string | undefined): string {
  return tenant ? `tenant ${tenant}'s` : "the cluster's";
}

function approvedBy(approvers: readonly string[]): string {
  return approvers.length > 0 ? `approved by ${approvers.join(', ')}` : 'with no approval';
}

function lasting(until: string | undefined): string {
  return until === undefined ? 'for good' : `until ${until}`;
}

function giving(act: string, reason: string): string {
  return reason ? `${act}: ${reason}` : act;
}

/** Such as `review.platformApprovals from 2 to 1`. */
function differences(before: unknown, after: unknown, path: readonly string[] = []): string[] {
  const isGroup = (value: unknown): value is Record<string, unknown> | undefined =>
    value === undefined || (typeof value === 'object' && value !== null && !Array.isArray(value));
  const [was, is] = [before, after].map((value) => JSON.stringify(value) ?? 'unset');
  if (was === is) return [];
  if (!isGroup(before) || !isGroup(after)) return [`${path.join('.')} from ${was} to ${is}`];
  return Object.keys({ ...before, ...after }).flatMap((key) =>
    differences(before?.[key], after?.[key], [...path, key]),
  );
}
