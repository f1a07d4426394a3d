import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { Analysis } from './analysis.ts';

// Threads load the built program, so this runs the tasks in place.
const analysis = Object.assign(new Analysis({ analysis: {} } as never) as any, {
  scheduler: { run: async ({ input }) => ({ value: await setImmediate().then(input) }) },
});
const run = (turn, task) => analysis.run({}, task, { lane: 'heavy', turn });

it("refuses one caller's analyses past the limit, and nobody else's", async () => {
  const numbers = [...Array(32).keys()];
  const admitted = Promise.all(numbers.map((number) => run('busy', () => number)));

  await expect(run('busy', () => 32)).rejects.toMatchObject({ code: 'analysis-busy' });
  expect(await run('idle', () => 'other')).toBe('other');
  expect(await admitted).toEqual(numbers);
  expect(await run('busy', () => 'later')).toBe('later');
});

it("passes on a task's own failure, and goes on to the next", async () => {
  const [failing, next] = [run('one', () => Promise.reject(new Error('Out of memory'))), run('one', () => 'next')];

  await expect(failing).rejects.toThrow('Out of memory');
  expect(await next).toBe('next');
});
