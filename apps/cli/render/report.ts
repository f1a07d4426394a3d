import type { AttributedRule, NamespaceReport, ReportedConnection } from '#wording';
import { attributionWords, NO_RULE, omissionsOf, openedByWords, originTable, readingNotes } from '#wording';
import { reasonWords, reportedPorts, reportSections, ruleWords, scopeWords, sinceWords } from '#wording';
import { indented, plain, styled, table } from '../terminal/text.ts';

export function reportLines(report: NamespaceReport): string[] {
  const warnings = [...omissionsOf(report), ...(report.caveats?.map(({ message }) => message) ?? [])];
  const { header, rows } = originTable(report);
  return [
    plain(scopeWords(report)),
    ...warnings.map((it) => styled('yellow', plain(it))),
    ...reportSections(report).flatMap(({ title, connections, none }) => [
      '',
      styled('bold', title),
      ...indented(connections.length > 0 ? connections.flatMap(connectionLines) : [none]),
    ]),
    ...(rows.length > 0 ? ['', ...table(rows, header)] : []),
    '',
    ...readingNotes(report).map((it) => styled('dim', it)),
  ];
}

function connectionLines(connection: ReportedConnection): string[] {
  const { from, to, egress, ingress, since } = connection;
  const side = (label: string, rules: readonly AttributedRule[]): string[][] =>
    rules.length > 0 ? rules.map((rule) => [label, attributedRuleWords(rule)]) : [[label, NO_RULE]];
  const reason = reasonWords(connection);
  return [
    plain(`${from} -> ${to}  ${reportedPorts(connection)}${reason && `  ${reason}`}`),
    ...indented(
      table([
        ...side('Egress', egress),
        ...side('Ingress', ingress),
        ...(since ? [['Since', `${sinceWords(connection)}: ${openedByWords(connection)}`]] : []),
      ]),
    ),
  ];
}

function attributedRuleWords(rule: AttributedRule): string {
  return [ruleWords(rule), attributionWords(rule)].filter(Boolean).join(': ');
}
