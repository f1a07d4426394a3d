import { csvRow } from './csv.ts';
import { ownerWords } from './owners.ts';
import { approvalWords } from './origin.ts';
import type { AttributedRule, NamespaceReport, ReportedConnection } from './report.ts';
import { NO_RULE, omissionsOf, openedByWords, readingNotes, reasonWords } from './report.ts';
import { reportedPorts, ruleWords, scopeWords } from './report.ts';

type Columns<Row> = Readonly<Record<string, (row: Row) => string | number | undefined>>;

const OF_A_RULE: Columns<AttributedRule> = {
  rule: ruleWords,
  owner: ({ written, owner }) => written && ownerWords(owner),
  change: ({ written }) => written?.change?.id,
  title: ({ written }) => written?.change?.title,
  authors: ({ written }) => written?.change?.authors.join(', '),
  approvers: ({ written }) => written?.change?.approvers.join(', '),
  approval: ({ written }) => written && approvalWords(written),
  written: ({ written }) => written?.at,
};

const COLUMNS: Columns<ReportedConnection> = {
  direction: ({ direction }) => direction,
  from: ({ from }) => from,
  to: ({ to }) => to,
  ports: reportedPorts,
  verdict: ({ uncertain }) => (uncertain ? 'uncertain' : 'allow'),
  since: ({ since }) => since?.at,
  since_or_earlier: ({ since }) => since && `${since.orEarlier ?? false}`,
  since_revision: ({ since }) => since?.revision,
  opened_by: openedByWords,
  ...columnsOfSide('egress'),
  ...columnsOfSide('ingress'),
  note: reasonWords,
};

/** Where several rules decide a side, each of its cells has a line for each. */
function columnsOfSide(side: 'egress' | 'ingress'): Columns<ReportedConnection> {
  return Object.fromEntries(
    Object.entries(OF_A_RULE).map(([name, cell]) => [
      `${side}_${name}`,
      ({ [side]: rules }: ReportedConnection) =>
        rules.length === 0 && name === 'rule' ? NO_RULE : rules.map(cell).join('\n'),
    ]),
  );
}

/** The last records are notes, so that a file which is passed on still says what it is, and what it leaves out. */
export function reportCsv(report: NamespaceReport): string {
  const [names, cells] = [Object.keys(COLUMNS), Object.values(COLUMNS)];
  const caveats = report.caveats?.map(({ message }) => message) ?? [];
  const notes = [scopeWords(report), ...omissionsOf(report), ...caveats, ...readingNotes(report)];
  return [
    names,
    ...report.connections.map((connection) => cells.map((cell) => `${cell(connection) ?? ''}`)),
    ...notes.map((note) => ['note', ...names.slice(2).map(() => ''), note]),
  ]
    .map((row) => `${csvRow(row)}\r\n`)
    .join('');
}
