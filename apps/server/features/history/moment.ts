import { Refusal } from '#domain';
import { utcWords } from '#wording';

const DAY_MS = 86_400_000;

/** The moment that a caller's date or time stands for. A date alone is its end in UTC, or now if it is today. */
export function momentOf(text: string, now: Date): Date {
  const start = new Date(text);
  if (start > now) {
    const happened = `${text} is in the future: it is now ${utcWords(now.toISOString())}.`;
    throw new Refusal('invalid', 'future-date', happened, 'Give an earlier date, or none for the present.');
  }
  return text.includes('T') ? start : new Date(Math.min(start.getTime() + DAY_MS - 1, now.getTime()));
}
