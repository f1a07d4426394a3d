import type { Connection, Grant, GrantDetails } from '#contracts';
import { endingWarnings, GRANT_STEPS, portWords } from '#wording';
import { factTable, indented, plain, table, timeWords } from '../terminal/text.ts';
import { needWords } from './change.ts';
import { section } from './review.ts';
import { flowWords } from './trace.ts';

export function grantTable(grants: readonly Grant[]): string[] {
  if (grants.length === 0) return ['No grants.'];
  const rows = grants.map((it) => [
    it.id,
    [it.status, it.extension && 'extension asked', it.endFailure && 'end failed'].filter(Boolean).join(', '),
    it.ended ? endWords(it.ended.at) : endWords(it.until),
    it.holder,
    [...new Set([...it.approvers, ...(it.extendedBy ?? [])])].join(', ') || 'nobody',
    it.flow ? flowWords(it.flow) : `change ${it.change}: ${it.title}`,
  ]);
  return table(rows, ['GRANT', 'STATUS', 'UNTIL', 'HOLDER', 'APPROVED BY', 'WHAT']);
}

export function grantLines(grant: GrantDetails): string[] {
  const { id, status, flow, title, holder, reason, until, approvers, extendedBy, change, ended, ending } = grant;
  const history = grant.history.map((step) => [
    timeWords(step.at),
    step.by,
    [GRANT_STEPS[step.kind], step.change && `(change ${step.change})`].filter(Boolean).join(' '),
    step.text,
  ]);
  return [
    ...factTable({
      Grant: `${id}, ${status === 'cut-off' ? 'cut off: a later policy denies its flow' : status.replace('-', ' ')}`,
      [flow ? 'Flow' : 'Title']: flow ? flowWords(flow) : title,
      Holder: holder,
      Reason: reason,
      Until: !ended && endWords(until),
      'Approved by': approvers.join(', ') || 'nobody',
      'Extended by': extendedBy?.join(', '),
      Change: change,
      Ended:
        ended &&
        `${endWords(ended.at)} by ${ended.by}, ${ended.change ? `in change ${ended.change}` : 'with nothing to remove'}`,
    }),
    ...section('Its end', ending ? endingLines(grant, ending) : []),
    ...section('History', table(history)),
    ...nextSteps(grant).flatMap((line) => ['', plain(line)]),
  ];
}

function endingLines({ flow }: Grant, ending: NonNullable<GrantDetails['ending']>): string[] {
  const warnings = endingWarnings(ending, flow !== undefined);
  const rows = (sign: string, connections: readonly Connection[]): string[][] =>
    connections.map((it) => [`${sign} ${it.from} -> ${it.to}`, portWords(it)]);
  if (warnings.length === 0) return [`It will change no ${flow ? 'other ' : ''}connection of today's workloads.`];
  return [...warnings.map(plain), ...indented(table([...rows('-', ending.closes), ...rows('+', ending.opens)]))];
}

function nextSteps({ id, extension, endsSoon, endFailure, actions }: Grant): string[] {
  if (endFailure) {
    return [
      `It is still in force, because its end could not be evaluated. ${endFailure}`,
      `Tierline tries again every hour. To try now: tierline access revoke ${id}`,
    ];
  }
  if (extension) {
    const span = extension.until ? `until ${endWords(extension.until)}` : 'for good';
    const approve = actions.includes('approve-extension') ? ` Approve it with: tierline access grant ${id}` : '';
    return [`${extension.by} asks to keep it ${span}. That waits for ${needWords(extension.needs)}.${approve}`];
  }
  return endsSoon && actions.includes('extend')
    ? [`It ends soon. To keep it: tierline access extend ${id} --until 30d`]
    : [];
}

function endWords(time: string | undefined): string {
  return time === undefined ? 'no end date' : `${timeWords(time)} UTC`;
}
