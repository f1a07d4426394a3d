import { afterEach, expect, it, vi } from 'vitest';
import { workerFor } from './roster.ts';
import { Slots } from './slots.ts';

afterEach(() => void vi.useRealTimers());

it('gives the slot of a job that hangs to the next turn, and never to its own', async () => {
  vi.useFakeTimers();
  const slots = new Slots(2);
  const started: string[] = [];
  for (const name of ['a1', 'a2', 'a3', 'b1', 'c1']) {
    void slots.run(name[0]!, () => new Promise(() => started.push(name)));
  }
  await vi.advanceTimersByTimeAsync(500);
  expect(started).toEqual(['a1', 'b1']);
  await vi.advanceTimersByTimeAsync(60_000);
  expect(started).toEqual(['a1', 'b1', 'c1']);
});

it('frees the slot and the turn of a job that fails', async () => {
  const slots = new Slots(1);
  const jobs = [slots.run('a', () => Promise.reject(new Error('No'))), slots.run('a', async () => {})];
  expect((await Promise.allSettled(jobs)).map(({ status }) => status)).toEqual(['rejected', 'fulfilled']);
});

it('spreads clusters over the workers, and moves only to one that joins', () => {
  const clusters = Array.from({ length: 300 }, (_, index) => `cluster-${index}`);
  const moved = clusters.filter((it) => workerFor(it, ['a', 'b']) !== workerFor(it, ['c', 'b', 'a']));
  expect(new Set(moved.map((it) => workerFor(it, ['a', 'b', 'c'])))).toEqual(new Set(['c']));
  expect(moved.length).toBeGreaterThan(75);
  expect(moved.length).toBeLessThan(125);
});
