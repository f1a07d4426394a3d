import { retryAfter } from '../../../platform/index.ts';

const USUAL_WAIT_MS = 60_000;
/** GitHub's limits are for an hour. */
const LONGEST_WAIT_MS = 3_600_000;

/**
 * When calls may go on, if this refusal is for a rate limit. GitHub refuses those with 403 as well as 429, and may ban a
 * client that does not wait.
 */
export function rateLimitEnd({ status, headers }: Response, text: string, now = new Date()): number | undefined {
  const asked = retryAfter(headers, now)?.getTime();
  const isSpent = headers.get('x-ratelimit-remaining') === '0';
  const isLimit = status === 429 || (status === 403 && (asked !== undefined || isSpent || /rate limit/i.test(text)));
  if (!isLimit) return undefined;
  const reset = isSpent ? Number(headers.get('x-ratelimit-reset')) * 1000 : 0;
  const end = asked ?? (reset > now.getTime() ? reset : now.getTime() + USUAL_WAIT_MS);
  return Math.min(end, now.getTime() + LONGEST_WAIT_MS);
}
