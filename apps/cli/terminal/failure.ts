import { CommanderError } from 'commander';
import { clearProgress } from './progress.ts';
import { plainLines } from './text.ts';

export const EXIT_NEGATIVE = 1;
const EXIT_FAILURE = 2;

/** Something that the user can mend. The message says what happened and what to do. */
export class CommandError extends Error {}

const PROGRAMMING_ERRORS = [TypeError, RangeError, ReferenceError];

/** Tells the user what went wrong, and returns the exit status. */
export function reportFailure(error: unknown): number {
  // Commander has already printed its help or complaint.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_FAILURE;
  clearProgress();
  process.stderr.write(`error: ${plainLines(describe(error))}\n`);
  return EXIT_FAILURE;
}

function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return PROGRAMMING_ERRORS.some((type) => error instanceof type) ? (error.stack ?? error.message) : error.message;
}
