import { expect, it } from 'vitest';
import { rateLimitEnd } from './rate-limit.ts';

const NOW = new Date('2030-01-01T00:00:00Z');
const spent = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(NOW.getTime() / 1000 + 900) };

it.each<[number, Record<string, string>, string, number | undefined]>([
  [403, { 'retry-after': '30', ...spent }, '', 30],
  [429, { 'retry-after': 'Tue, 01 Jan 2030 00:02:00 GMT' }, '', 120],
  [429, { 'retry-after': '999999' }, '', 3600],
  [429, { 'retry-after': 'soon' }, '', 60],
  [403, spent, '', 900],
  [403, {}, '{"message":"You have exceeded a secondary rate limit."}', 60],
  [403, { 'x-ratelimit-remaining': '4999' }, '{"message":"Resource not accessible"}', undefined],
  [404, spent, '', undefined],
])('after %i with %j %s, waits %s seconds', (status, headers, text, seconds) => {
  const end = rateLimitEnd(new Response(null, { status, headers }), text, NOW);
  expect(end && (end - NOW.getTime()) / 1000).toBe(seconds);
});
