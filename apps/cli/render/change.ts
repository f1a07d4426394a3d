import type {
  Change,
  ChangeStatus,
  ChangeSummary,
  DryRun,
  ApprovalRequirement,
  PolicyEdit,
  RelatedChange,
  Rival,
} from '#contracts';
import {
  effectOf,
  furtherEffect,
  handoverWarning,
  handoverWords,
  minuteWords,
  openingLines,
  ruleCauseWords,
  upkeepWords,
} from '#wording';
import { counted, indented, plain, plainLines, type Style, styled, table } from '../terminal/text.ts';
import { reviewLines, section } from './review.ts';

const STATUS_STYLES: Readonly<Record<ChangeStatus, Style>> = {
  evaluating: 'dim',
  blocked: 'red',
  'in-review': 'yellow',
  approved: 'green',
  merged: 'green',
  rejected: 'dim',
  withdrawn: 'dim',
};

export function changeTable(changes: readonly ChangeSummary[]): string[] {
  if (changes.length === 0) return ['No changes.'];
  const rows = changes.map(({ id, status, author, counts, beyondToday, title, emergency }) => [
    String(id),
    emergency && !emergency.review ? `${status} (emergency)` : status,
    author,
    [counts && `+${counts.opened} -${counts.closed}`, furtherEffect(beyondToday)].filter(Boolean).join(', '),
    title,
  ]);
  return table(rows, ['ID', 'STATUS', 'AUTHOR', 'IMPACT', 'TITLE']);
}

export function changeLines(change: Change, comparisons: readonly string[] = []): string[] {
  const { id, title, status, description, evaluatedAt, failure } = change;
  return [
    `${styled('bold', `Change ${id}: ${plain(title)}`)}  ${styled(STATUS_STYLES[status], `[${status}]`)}`,
    ...indented(table(factsOf(change))),
    ...(description ? ['', ...indented(plainLines(description).split('\n'))] : []),
    ...comparisons,
    ...section('Policies', editLines(change)),
    ...(evaluatedAt === undefined || failure ? [] : reviewLines(change.findings, change.impact)),
    ...section('Priorities', rivalLines(change.rivals)),
    ...section('Discussion', discussionLines(change)),
    '',
    ...nextStep(change).map(plain),
  ];
}

/** Tells a user who was shown nothing and gave no `--digest` which version of the change they have just acted on. */
export function actedOnWords({ id, version, impact, findingCounts, digest }: Change): string {
  const found = `${counted(findingCounts.error, 'error')} and ${counted(findingCounts.warning, 'warning')}`;
  return [
    `This applies to change ${id} as it is now: version ${version}, which ${effectOf(impact)}. It has ${found}.`,
    `Its digest is ${digest}. Run \`tierline change show ${id}\` first, or give --digest, to be refused if it is not what you read.`,
  ].join('\n');
}

export function dryRunLines(run: DryRun): string[] {
  if (run.edits.length === 0) return [`Revision ${run.revision} already has these policies, so nothing would change.`];
  return [
    styled('bold', `Dry run against revision ${run.revision}`),
    ...section('Policies', editLines(run)),
    ...reviewLines(run.findings, run.impact),
    ...section('Priorities', rivalLines(run.rivals)),
    '',
    run.blocked ? 'It would be blocked.' : `It would need ${needWords(run.needs) || 'no approval'}.`,
    ...ruleLines(run.needs),
  ];
}

export function yamlLines(edits: readonly PolicyEdit[]): string[] {
  const side = (title: string, yaml = ''): string[] =>
    section(title, yaml ? plainLines(yaml.trimEnd()).split('\n') : []);
  return edits.flatMap(({ policy, before, after }) => [
    ...side(`${plain(policy)}, before`, before),
    ...side(`${plain(policy)}, after`, after),
  ]);
}

function mergedLines({ mergedAs, delivery }: Change): string[] {
  const failures = (delivery?.enforcement?.policies ?? []).flatMap(({ policy, zones }) =>
    (zones?.failed ?? []).map(({ zone, message }) => [policy, zone, message]),
  );
  return [
    `Merged as revision ${mergedAs}. Delivery: ${delivery?.state}.`,
    ...(delivery?.detail ? [plain(delivery.detail)] : []),
    ...(failures.length > 1 ? section('Failed', table(failures)) : []),
  ];
}

export function relatedWords({ related }: Change, wanted: RelatedChange['relation']): string {
  return related
    .filter(({ relation }) => relation === wanted)
    .map(({ change, title, status }) => `change ${change} (${wanted === 'revert' ? status : title})`)
    .join(', ');
}

function factsOf(change: Change): string[][] {
  const { view, approvals, emergency, expiryRevert, grant } = change;
  const expiresAt = grant ? grant.until : change.expiresAt;
  const revised = change.activity.findLast(({ kind }) => kind === 'revised');
  const facts = {
    Cluster: change.cluster,
    Author: change.author,
    Shown: { whole: '', part: 'only your part of it', affected: 'because it closes connections of yours' }[view],
    Promoted: change.promotedFrom && `from change ${change.promotedFrom.change} in ${change.promotedFrom.cluster}`,
    Reverts: change.reverts && `change ${change.reverts}`,
    Ends: change.ends && `grant ${change.ends}, whose approval covered this`,
    Revert: relatedWords(change, 'revert'),
    Answers: change.requests.map((request) => `access request ${request}`).join(', '),
    Conflicts: change.conflicts.length > 0 && `with ${relatedWords(change, 'conflict') || 'a later edit'}`,
    Overwrites:
      change.overwrites.length > 0 &&
      `${relatedWords(change, 'overwritten') || 'a later edit'}, in ${change.overwrites.join(', ')}`,
    Expires: expiresAt && `${expiresAt}${expiryRevert ? ` (its revert is change ${expiryRevert})` : ''}`,
    Grant: grant && `${grant.id}${grant.ended ? ', which has ended' : ''}. See \`tierline access show ${grant.id}\``,
    Approved: approvals.map(({ by, related }) => (related ? `${by} (token linked to an author)` : by)).join(', '),
    Emergency:
      emergency &&
      `by ${emergency.by}, ${emergency.review ? `reviewed by ${emergency.review.by}` : 'not yet reviewed'}`,
    Revised: revised && `by ${revised.by} at ${minuteWords(revised.at)} UTC, to version ${change.version}`,
    Digest: ['in-review', 'blocked'].includes(change.status) && !change.failure && change.digest,
  };
  return Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : []));
}

function editLines({ edits, upkeep, conflicts }: Pick<DryRun, 'edits' | 'upkeep' | 'conflicts'>): string[] {
  const note = (policy: string): string =>
    conflicts.includes(policy) ? 'conflict: edited since this was proposed' : '';
  const rows = edits.map(({ action, policy, before, after, handover }) => [
    handover && before === after ? 'move' : action,
    policy,
    [handover && `${handoverWords(handover)}. ${handoverWarning(handover)}`, note(policy)].filter(Boolean).join(' '),
  ]);
  return table([...rows, ...upkeep.map((it) => [it.action, it.policy, `Added by Tierline. ${upkeepWords(it)}`])]);
}

function rivalLines(rivals: readonly Rival[]): string[] {
  return rivals.map(({ change, title, priority }) =>
    plain(`Change ${change} (${title}) wants priority ${priority}. Whichever merges first blocks the other.`),
  );
}

function discussionLines({ activity }: Change): string[] {
  return activity
    .filter(({ kind, text }) => kind === 'waivers-lapsed' || (text && kind !== 'merged'))
    .flatMap(({ kind, by, at, text }) => [
      styled('dim', plain(`${minuteWords(at)} ${by}: ${kind.replace('-', ' ')}`)),
      ...(text ? indented(plainLines(text).split('\n')) : []),
    ]);
}

function nextStep(change: Change): string[] {
  const { id, status, stale, needs, objections } = change;
  if (status === 'merged') return mergedLines(change);
  if (status === 'rejected' || status === 'withdrawn') return [`It was ${status}.`];
  if (status === 'approved')
    return [`Approved, and about to merge. Follow it with \`tierline change show ${id} --wait\`.`];
  if (status === 'evaluating' || stale)
    return [`It is being evaluated. Follow it with \`tierline change show ${id} --wait\`.`];
  if (change.view === 'affected') return [`It is ${status === 'blocked' ? 'blocked' : 'in review'}.`];
  if (status === 'blocked') return [blockedWords(change)];
  const missing = needWords(needs);
  return [
    ...(missing ? [`Waiting for ${missing}.`] : []),
    ...ruleLines(needs),
    ...objections.map(({ by }) => `${by} has asked for changes: revise its policies, or have them approve.`),
    ...(change.actions.includes('approve')
      ? [`To approve just what is shown: tierline change approve ${id} --digest ${change.digest}`]
      : []),
  ];
}

function blockedWords({ id, failure, remedy, conflicts, findings }: Change): string {
  const revise = `Revise it with \`tierline change revise ${id} -f FILE\``;
  const retry = `or try again with \`tierline change evaluate ${id}\``;
  if (failure) return `Blocked: it could not be evaluated. ${failure} ${remedy ?? ''}\n${revise}, ${retry}.`;
  if (conflicts.length > 0) return `Blocked by a conflict. Merge the two edits with \`tierline change rebase ${id}\`.`;
  const errors = findings.filter(({ severity, waiver }) => severity === 'error' && !waiver);
  if (errors.length === 0) return 'Blocked by something in a part of it that is not yours.';
  const waive = errors.every(({ waivable }) => waivable) ? ', or ask a reviewer for a waiver' : '';
  return `Blocked by ${counted(errors.length, 'error')}. ${revise}${waive}.`;
}

/** Why each approval rule that is not met yet asks. */
function ruleLines(needs: readonly ApprovalRequirement[]): string[] {
  return needs
    .filter(({ rule, missing }) => rule && missing > 0)
    .flatMap((need) => indented([plain(ruleCauseWords(need)), ...indented(openingLines(need))]));
}

export function needWords(needs: readonly ApprovalRequirement[]): string {
  const who = ({ kind, tenant, group, rule, later, afterGrants }: ApprovalRequirement): string =>
    ({
      tenant: rule ? `a member of ${tenant}` : `a member of ${tenant}, a reviewer or an admin`,
      group: `group ${plain(group ?? '')}`,
      platform: 'a reviewer or an admin',
      outside: `a reviewer or an admin, since it opens a connection with the outside${later ? ' for workloads that are not deployed yet' : ''}${afterGrants ? ' once a grant has ended' : ''}`,
    })[kind];
  return needs
    .filter(({ missing }) => missing > 0)
    .map((need) => `${counted(need.missing, 'approval')} from ${who(need)}${need.rule ? ` (rule ${need.rule})` : ''}`)
    .join('; ');
}
