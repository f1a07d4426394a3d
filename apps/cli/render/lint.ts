import type { ShownFinding } from '#analysis';
import type { Severity } from '#checks';
import { counted, indented, plain, plainLines, styled } from '../terminal/text.ts';
import { traceLines } from './trace.ts';
import { severityWord } from './words.ts';

export function lintLines(findings: readonly ShownFinding[], noun = 'finding'): string[] {
  if (findings.length === 0) return [`No ${noun}s.`];
  const count = (wanted: Severity): number => findings.filter(({ severity }) => severity === wanted).length;
  const summary = `${counted(count('error'), 'error')}, ${counted(count('warning'), 'warning')}, ${count('info')} for information`;
  return [
    ...findings.flatMap((finding) => [...linesOf(finding), '']),
    `${counted(findings.length, noun)}: ${summary}.`,
  ];
}

function linesOf(finding: ShownFinding): string[] {
  const { severity, rule, policy, field, file, line, message, remedy, example, fix, trace } = finding;
  const place = [file && `${file}${line === undefined ? '' : `:${line}`}`, field].filter(Boolean).join('  ');
  const flow =
    example && `--from ${example.from} --to ${example.to} --port ${example.protocol.toLowerCase()}/${example.port}`;
  return [
    `${severityWord(severity)}  ${styled('bold', rule)}  ${plain(policy ?? '')}`.trimEnd(),
    ...indented([
      ...(place ? [styled('dim', plain(place))] : []),
      plain(message.replace(`${field}: `, '')),
      ...(flow && !trace ? [`Example: ${plain(flow)}`] : []),
      ...(trace ? indented(traceLines(trace)) : []),
      `Remedy: ${plain(remedy)}`,
      ...(fix ? indented(plainLines(fix.trimEnd()).split('\n')) : []),
    ]),
  ];
}
