import { diffLines } from 'diff';
import type { Change, ChangeVersion, Overlap, Potential, VersionDifference } from '#contracts';
import { headline, potentialRows, VERSION_FIELDS, VERSION_POTENTIAL } from '#wording';
import { plain, plainLines, styled } from '../terminal/text.ts';
import { relatedWords, yamlLines } from './change.ts';
import { reviewLines, section } from './review.ts';

const CONTEXT_LINES = 3;
/** Past this many edited lines, finding the shortest diff takes too long. */
const MAX_EDITS = 2000;

export function versionLines({ change, version, by, at, title, edits, impact, difference }: ChangeVersion): string[] {
  return [
    styled('bold', `Change ${change}, version ${version}: ${plain(title)}`),
    plain(`By ${by} at ${at.slice(0, 16).replace('T', ' ')} UTC`),
    ...yamlLines(edits),
    ...(impact ? reviewLines([], impact) : ['', 'Its impact is unknown.']),
    ...(difference ? differenceLines(difference) : []),
  ];
}

export function differenceLines({ since, fields, edits, potential }: VersionDifference): string[] {
  const effects = VERSION_POTENTIAL.flatMap(({ part, side, title }) =>
    section(title, entryLines(potential?.[part], side)),
  );
  const unchanged = potential
    ? 'What it opens and closes is the same.'
    : 'What it opens and closes cannot be compared.';
  return section(`Since version ${since}`, [
    ...fields.map(({ field, before, after }) => plain(`${VERSION_FIELDS[field]}: "${before}" is now "${after}"`)),
    ...edits.flatMap(({ policy, before, after }) => [plain(policy), ...changedLines(before, after)]),
    ...(effects.length > 0 ? effects : [unchanged]),
  ]);
}

export function clashLines(change: Change, overlaps: readonly Overlap[], revision: number): string[] {
  const { id } = change;
  const others = relatedWords(change, 'conflict');
  return [
    styled('bold', `Change ${id} was not rebased: it edits the same rules as ${plain(others) || 'a later edit'}.`),
    ...overlaps.flatMap(({ policy, base, mine, theirs, clashes }) =>
      section(
        plain(`${policy}: ${clashes.join(', ')}`),
        sideBySide(['This change', ...changedLines(base, mine)], ['In force', ...changedLines(base, theirs)]),
      ),
    ),
    '',
    `Say whose to keep where they clash: tierline change rebase ${id} --mine POLICY, or --theirs POLICY.`,
    `Or write both into a file: tierline change revise ${id} -f FILE --base-revision ${revision}`,
  ];
}

export function entryLines(potential: Potential | undefined, side: 'opened' | 'closed'): string[] {
  return potentialRows(potential?.[side] ?? []).flatMap((row) =>
    [headline(row), ...row.details.map((it) => `  ${it}`)].map(plain),
  );
}

function changedLines(before = '', after = ''): string[] {
  const parts = diffLines(before, after, { maxEditLength: MAX_EDITS }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  const lines = parts.flatMap(({ value, added, removed }) => {
    const sign = (added && '+') || (removed && '-') || ' ';
    return plainLines(value.trimEnd())
      .split('\n')
      .map((line) => `${sign} ${line}`);
  });
  const isNear = (index: number): boolean =>
    lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).some((line) => !line.startsWith(' '));
  return lines.flatMap((line, index) => {
    if (isNear(index)) return line;
    return index === 0 || isNear(index - 1) ? '  ...' : [];
  });
}

function sideBySide(left: readonly string[], right: readonly string[]): string[] {
  const width = left.reduce((widest, line) => Math.max(widest, line.length), 0);
  return Array.from({ length: Math.max(left.length, right.length) }, (_, i) =>
    `${(left[i] ?? '').padEnd(width)} | ${right[i] ?? ''}`.trimEnd(),
  );
}
