import type { PotentialListing } from '#engine';
import { headline, NO_POTENTIAL, potentialSections } from '#wording';
import { indented, plain, styled } from '../terminal/text.ts';

const MARKS = { opened: ['green', '+'], closed: ['red', '-'] } as const;

/** Starts with an empty line, to follow an impact. */
export function potentialLines(potential: PotentialListing, limit?: number): string[] {
  const lines = potentialSections(potential, limit).flatMap(({ half, title, rows, rest }) => {
    const [style, sign] = MARKS[half];
    const entries = rows.flatMap((row) => [
      `${styled(style, sign)} ${plain(headline(row))}`,
      ...row.details.map((detail) => styled('dim', plain(`    ${detail}`))),
    ]);
    return ['', styled('bold', title), ...indented([...entries, ...rest])];
  });
  return lines.length > 0 ? lines : ['', NO_POTENTIAL];
}
