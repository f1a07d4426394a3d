import { expect, it } from 'vitest';
import { recordAttempt, webhookDeliveries } from './webhook.ts';

const NOW = new Date('2030-01-01T00:00:00Z');
const outcome = (attempt: number, failure?: string) => ({ webhook: 'chat', delivery: 'chat-1', attempt, failure });

it('waits longer after each failure, and gives up after the ninth', () => {
  let state = webhookDeliveries.initial;
  const waits = [];
  for (let attempt = 1; attempt <= 9; attempt++) {
    const [event] = recordAttempt(state, outcome(attempt, 'Down.'), NOW);
    state = webhookDeliveries.evolve(state, event);
    waits.push(event.retryAt && (Date.parse(event.retryAt) - NOW.getTime()) / 1000);
  }
  expect(waits).toEqual([1, 10, 60, 300, 1800, 7200, 21_600, 43_200, undefined]);
});

it.each([
  [0, '2030-01-01T00:00:30.000Z', '2030-01-01T00:00:30.000Z', '2030-01-01T00:00:30.000Z'],
  [2, '2030-01-01T00:00:30.000Z', '2030-01-01T00:00:30.000Z', '2030-01-01T00:01:00.000Z'],
  [0, '2040-01-01T00:00:00.000Z', '2030-01-01T12:00:00.000Z', '2030-01-01T12:00:00.000Z'],
])(
  'after %i attempts, asked to wait until %s, pauses until %s and retries at %s',
  (attempts, asked, pausedUntil, retryAt) => {
    const busy = { ...outcome(attempts + 1, 'Busy.'), pausedUntil: asked };
    expect(recordAttempt({ attempts }, busy, NOW)).toMatchObject([{ pausedUntil, retryAt }]);
  },
);

it('does not retry what was delivered, nor count an attempt twice', () => {
  expect(recordAttempt({ attempts: 0 }, outcome(1), NOW)).toMatchObject([{ retryAt: undefined }]);
  expect(recordAttempt({ attempts: 1 }, outcome(1, 'Down.'), NOW)).toEqual([]);
});
