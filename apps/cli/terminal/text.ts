import { styleText } from 'node:util';
import { counted, plain } from '#wording/text';

export { counted, plain };

export function plainLines(text: string): string {
  return text.split(/\r?\n/).map(plain).join('\n');
}

export type Style = 'red' | 'green' | 'yellow' | 'cyan' | 'bold' | 'dim';

export function styled(style: Style, text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

type Cell = string | number | undefined;

/** Aligned columns of users' text, under an optional header. */
export function table(rows: readonly (readonly Cell[])[], header?: readonly string[]): string[] {
  const cells = (header ? [header, ...rows] : rows).map((row) => row.map((cell) => plain(`${cell ?? ''}`)));
  const widths: number[] = [];
  for (const row of cells) row.forEach((cell, i) => (widths[i] = Math.max(widths[i] ?? 0, cell.length)));
  return cells.map((row, position) => {
    const line = row.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join('  ');
    return header && position === 0 ? styled('bold', line.trimEnd()) : line.trimEnd();
  });
}

/** Each label beside its value. Those without one are left out. */
export function factTable(facts: Readonly<Record<string, Cell | false>>): string[] {
  return table(Object.entries(facts).flatMap(([label, value]) => (value ? [[label, value]] : [])));
}

/** An ISO time in UTC, to the second. */
export function timeWords(at: string): string {
  return at.slice(0, 19).replace('T', ' ');
}

export function indented(lines: readonly string[]): string[] {
  return lines.map((line) => (line ? `  ${line}` : line));
}
