// What each notice says to a person. The words are plain text: `formats.ts` keeps a chat service from reading markup in them.
import { lapseInWords, type RevisionFlag } from '#domain';
import { counted, listed, minuteWords, sentence, STOP_WORDS } from '#wording';
import type { ChangeData, GrantData, NoticeData } from './notices.ts';

export interface Words {
  /** Holds no text that a user wrote, since it also shows in notifications, where Slack reads markup. */
  readonly headline: string;
  /** Those that are not a text are left out. */
  readonly lines: readonly (string | false | undefined)[];
  /** The path of the dashboard's page about it. */
  readonly page: string;
}

const LISTED_POLICIES = 5;

const FLAGS: Readonly<Record<RevisionFlag, string>> = {
  'breaks-guarantee': 'breaks a guarantee',
  'opens-connections': 'opens connections',
  'can-open': 'can open connections',
  'closes-connections': 'closes connections',
  'not-assessed': 'could not be assessed',
};

const WORDS: { readonly [Type in keyof NoticeData]: (data: NoticeData[Type]) => Words } = {
  'change.needs-review': (it) => ofChange(it, 'needs review', missingApprovals(it)),
  'change.blocked': (it) => ofChange(it, 'is blocked', 'An error or a conflict must be mended before it can merge.'),
  'change.changes-requested': (it) => ofChange(it, 'is back with its author', 'A reviewer asks for changes.'),
  'change.merged': (it) =>
    it.emergency
      ? ofChange(
          it,
          'was merged in an emergency',
          'It skipped its approvals, and still needs a review.',
          it.skippedRules && `It went past the approval rules ${listed(it.skippedRules)}.`,
        )
      : ofChange(it, 'was merged', it.approvers.length > 0 && `Approved by ${listed(it.approvers)}.`),
  'change.rejected': (it) => ofChange(it, 'was rejected'),
  'change.failed': (it) =>
    'policy' in it
      ? {
          headline: `Change ${it.change} in ${it.cluster} failed in the cluster`,
          lines: [`${it.policy} could not be set up.`, it.failure],
          page: `/changes/${it.change}`,
        }
      : ofChange(it, 'could not be evaluated', it.failure),
  'promotion.stopped': ({ cluster, promotion, change, cause, detail }) => ({
    headline: `The promotion of change ${promotion} has stopped in ${cluster}`,
    lines: [sentence(STOP_WORDS[cause]), detail],
    page: change === undefined ? `/clusters/${cluster}/fleet` : `/changes/${change}`,
  }),
  'promotion.completed': ({ cluster, promotion }) => ({
    headline: `The promotion of change ${promotion} is complete`,
    lines: [`It ends in ${cluster}.`],
    page: `/changes/${promotion}`,
  }),

  'request.needs-admin': ({ cluster, request, requester, flow, blockedBy }) => ({
    headline: `Access request ${request} in ${cluster} needs an admin`,
    lines: [`${requester} asks for ${flowWords(flow)}.`, blockedBy?.policy && `${blockedBy.policy} blocks it.`],
    page: `/clusters/${cluster}/requests/${request}`,
  }),
  'grant.ending': (it) =>
    ofGrant(
      it,
      'ends soon',
      `It lasts ${lasting(it.until)}.`,
      Boolean(it.alsoCloses) && `Its end also closes ${counted(it.alsoCloses!, 'other connection')}.`,
    ),
  'grant.extension-asked': ({ extension, ...it }) =>
    ofGrant(
      it,
      'has a request to extend it',
      extension && `${extension.by} asks to keep it ${lasting(extension.until)}.`,
      extension?.reason,
      missingApprovals({ needs: extension?.ruled ?? [] }),
    ),
  'grant.ended': ({ ended, ...it }) =>
    ended?.cause === 'revoked'
      ? ofGrant(it, 'was revoked', `${ended.by} revoked it.`, ended.reason)
      : ofGrant(it, 'has expired'),

  'export.failed': ({ cluster, failure }) => ({
    headline: `The export of ${cluster} to Git is failing`,
    lines: [failure],
    page: `/clusters/${cluster}`,
  }),
  'drift.began': ({ cluster, total, policies, breaks }) => ({
    headline: `${counted(total, 'policy', 'policies')} drifted in ${cluster}`,
    lines: [
      breaks.length > 0 && `That breaks ${listed(breaks.map(({ name, tenant }) => guaranteeWords(name, tenant)))}.`,
      ...policyLines(policies, total),
    ],
    page: `/clusters/${cluster}/drift`,
  }),
  'drift.ended': ({ cluster, total, policies }) => ({
    headline: `The drift of ${counted(total, 'policy', 'policies')} in ${cluster} has ended`,
    lines: policyLines(policies, total),
    page: `/clusters/${cluster}/drift`,
  }),
  'guarantee.breached': ({ cluster, guarantee, tenant, status, flow, policies, holdsAsMerged }) => ({
    headline: `A guarantee ${status === 'broken' ? 'is' : 'may be'} broken in ${cluster}`,
    lines: [
      sentence(`${guaranteeWords(guarantee, tenant)} is ${status} on the live policies`),
      flow && `For example: ${flowWords(flow)}.`,
      policies.length > 0 && `Decided by ${listed(policies)}.`,
      holdsAsMerged && 'It holds as merged, so the cause is drift or a change that is not applied yet.',
    ],
    page: `/clusters/${cluster}`,
  }),
  'guarantee.restored': ({ cluster, guarantee, tenant }) => ({
    headline: `A breach in ${cluster} has ended`,
    lines: [sentence(`${guaranteeWords(guarantee, tenant)} holds again, or has been removed`)],
    page: `/clusters/${cluster}`,
  }),
  'guarantee.lapsed': (it) => ({
    headline: `A guarantee in ${it.cluster} has lapsed`,
    lines: [sentence(`${guaranteeWords(it.guarantee, it.tenant)} is out of force, because ${lapseInWords(it)}`)],
    page: `/clusters/${it.cluster}/revisions/${it.revision}`,
  }),
  'revision.flagged': ({ cluster, revision, flags }) => ({
    headline: `Revision ${revision} of ${cluster} is flagged`,
    lines: [`Nobody reviewed it, and it ${listed(flags.map((flag) => FLAGS[flag]))}.`],
    page: `/clusters/${cluster}/revisions/${revision}`,
  }),
  ping: () => ({ headline: 'A test from Tierline', lines: ['Notices will arrive here.'], page: '/' }),
};

export function wordsFor<Type extends keyof NoticeData>(type: Type, data: NoticeData[Type]): Words {
  return WORDS[type](data);
}

function ofChange({ cluster, change, title, author }: ChangeData, happened: string, ...lines: Words['lines']): Words {
  return {
    headline: `Change ${change} in ${cluster} ${happened}`,
    lines: [`“${title}”, by ${author}`, ...lines],
    page: `/changes/${change}`,
  };
}

function ofGrant(data: GrantData, happened: string, ...lines: Words['lines']): Words {
  const { cluster, grant, title, holder, flow } = data;
  return {
    headline: `Grant ${grant} in ${cluster} ${happened}`,
    lines: [`“${title}”, held by ${holder}`, flow && `It is for ${flowWords(flow)}.`, ...lines],
    page: `/clusters/${cluster}/requests/grants/${grant}`,
  };
}

function missingApprovals({ needs }: Pick<ChangeData, 'needs'>): string | false {
  const each = needs.map(
    (need) =>
      `${counted(need.count, 'approval')} from ${approversOf(need)}${'rule' in need ? ` (rule ${need.rule})` : ''}`,
  );
  return each.length > 0 && `It waits for ${listed(each)}.`;
}

function approversOf(need: ChangeData['needs'][number]): string {
  switch (need.kind) {
    case 'tenant':
      return `tenant ${need.tenant}`;
    case 'group':
      return `group ${need.group}`;
    case 'platform':
    case 'outside':
      return 'a reviewer';
  }
}

function policyLines(policies: NoticeData['drift.began']['policies'], total: number): Words['lines'] {
  const lines = policies.slice(0, LISTED_POLICIES).map(({ policy, kind, effect }) => {
    const counts = effect && `: opens ${counted(effect.total.opened, 'connection')} and closes ${effect.total.closed}`;
    return `${policy}${kind ? ` (${kind})` : ''}${counts ?? ''}`;
  });
  return [...lines, total > lines.length && `And ${total - lines.length} more.`];
}

function flowWords({ from, to, protocol, port }: NoticeData['request.needs-admin']['flow']): string {
  return `${from} → ${to} on ${protocol}/${port}`;
}

function guaranteeWords(name: string, tenant: string | undefined): string {
  return `${tenant ? `tenant ${tenant}’s` : 'the'} guarantee ${name}`;
}

function lasting(until: string | undefined): string {
  return until === undefined ? 'for good' : `until ${minuteWords(until)} UTC`;
}
