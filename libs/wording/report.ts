// The report on one namespace, and the words that its formats share.
import { type Connection, type Decision, describePorts, type Profile } from '#engine';
import type { PolicyOwner } from '#manifests';
import { ownerWords } from './owners.ts';
import { counted, sentence } from './text.ts';
import { approvalWords, changeWords, type Origin, utcWords } from './origin.ts';

export const REPORT_DIRECTIONS = ['in', 'out', 'within'] as const;
export type ReportDirection = (typeof REPORT_DIRECTIONS)[number];

export interface AttributedRule extends Decision {
  /** The revision that wrote this rule as it stands. */
  readonly written?: Origin;
  readonly owner?: PolicyOwner;
}

/** Ports of one pair that share their verdict, their rules and their date. */
export interface ReportedConnection extends Connection {
  readonly direction: ReportDirection;
  readonly reason?: string;
  readonly egress: readonly AttributedRule[];
  readonly ingress: readonly AttributedRule[];
  readonly since?: Origin & { readonly orEarlier?: true };
}

export interface NamespaceReport {
  readonly namespace: string;
  /** With the next two, absent from a report on files. */
  readonly cluster?: string;
  readonly revision?: number;
  readonly at?: string;
  readonly profile: Profile;
  readonly direction?: ReportDirection;
  readonly search?: string;
  readonly total: number;
  readonly listed: number;
  readonly truncated: boolean;
  readonly searchUnfinished?: true;
  readonly connections: readonly ReportedConnection[];
  readonly caveats?: readonly { readonly code: string; readonly message: string }[];
}

export interface ReportSection {
  readonly title: string;
  readonly connections: readonly ReportedConnection[];
  /** What to say if it has none. */
  readonly none: string;
}

export function directionWords(direction: ReportDirection, namespace: string): string {
  return { in: `What reaches ${namespace}`, out: `What ${namespace} reaches`, within: `Within ${namespace}` }[
    direction
  ];
}

export function reportSections({
  namespace,
  direction,
  search,
  truncated,
  connections,
}: NamespaceReport): ReportSection[] {
  return REPORT_DIRECTIONS.filter((it) => it === (direction ?? it)).map((it) => ({
    title: directionWords(it, namespace),
    connections: connections.filter((connection) => connection.direction === it),
    none: truncated || search ? 'None is listed, but this report is not complete.' : 'Nothing.',
  }));
}

/** What the report is about. */
export function scopeWords({ namespace, cluster, revision, at, profile }: NamespaceReport): string {
  const source = at ? `of cluster ${cluster} at ${utcWords(at)} (revision ${revision})` : 'in the given manifests';
  return `Namespace ${namespace} ${source}, as the profile ${profile} decides it.`;
}

/** Each way in which the report is not the whole answer. */
export function omissionsOf(report: NamespaceReport): string[] {
  const { namespace, direction, search, total, listed, truncated, searchUnfinished } = report;
  return [
    truncated && `This report is cut: it lists ${listed.toLocaleString('en')} of ${counted(total, 'pair')}.`,
    direction && `It has only one part: "${directionWords(direction, namespace)}".`,
    search && `It has only the connections with "${search}" in the name of an end.`,
    searchUnfinished && 'The search of the history ran out of time, so some dates say "or earlier".',
  ].filter((it): it is string => Boolean(it));
}

/** How to read the report. */
export function readingNotes({ at }: NamespaceReport): string[] {
  return [
    'A connection needs both sides: egress at its source, and ingress at its destination. Those between the replicas of one workload are not listed.',
    at
      ? 'Times are in UTC, and say when Tierline merged or learnt of something. The cluster applies a merge later. Dates do not follow drift, or pods that only moved.'
      : 'Manifests have no history, so there are no changes, approvers or dates.',
  ];
}

export function reportedPorts({ ports, uncertain }: Connection): string {
  return describePorts(uncertain ?? ports);
}

export function reasonWords({ uncertain, reason }: ReportedConnection): string {
  if (!uncertain) return reason ? sentence(reason) : '';
  return sentence(`uncertain: ${reason ?? 'trace the flow to see why'}`);
}

export const NO_RULE = 'no policy applies';

export function ruleWords({ tier, outcome, policy = "another tenant's NetworkPolicy", rule }: Decision): string {
  if (tier === 'default') return 'default allow';
  if (tier === 'isolation') return outcome === 'allow' ? 'open-default-ports' : 'the isolation of networks';
  return `${policy}${rule ? ` ${rule}` : ''}${{ allow: '', deny: ' (denies)', 'implicit-deny': ' (isolates)' }[outcome]}`;
}

/** Who stands behind a rule. Nothing where the reader may not know, or no policy has it. */
export function attributionWords({ written, owner }: AttributedRule): string {
  if (!written) return '';
  const change = written.change ? `change ${written.change.id}, ` : '';
  return `${change}${approvalWords(written)}${owner ? `; belongs to ${ownerWords(owner)}` : ''}`;
}

export function sinceWords({ since }: Pick<ReportedConnection, 'since'>): string {
  return since ? `${utcWords(since.at)}${since.orEarlier ? ' or earlier' : ''}` : '';
}

/** What opened the connection. Where the date is only a bound, its revision did not. */
export function openedByWords({ since }: Pick<ReportedConnection, 'since'>): string {
  if (!since) return '';
  if (since.orEarlier) return `already open at revision ${since.revision}`;
  return since.change ? `change ${since.change.id}, ${approvalWords(since)}` : approvalWords(since);
}

/** The revisions that a report names, oldest first, as the rows of a table. */
export function originTable({ connections }: NamespaceReport): { header: string[]; rows: string[][] } {
  const named = connections.flatMap(({ egress, ingress, since }) => [
    ...[...egress, ...ingress].flatMap(({ written }) => written ?? []),
    ...(since && !since.orEarlier ? [since] : []),
  ]);
  const rows = [...new Map(named.map((it) => [it.revision, it])).values()]
    .sort((a, b) => a.revision - b.revision)
    .map((it) => [
      `${it.revision}`,
      utcWords(it.at),
      changeWords(it),
      it.change?.authors.join(', ') ?? it.by ?? '',
      approvalWords(it),
    ]);
  return { header: ['Revision', 'At', 'Change', 'By', 'Approval'], rows };
}
