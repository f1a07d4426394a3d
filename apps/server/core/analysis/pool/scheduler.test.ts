import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Scheduler } from './scheduler.ts';

let scheduler: Scheduler;
let threads: { ran: string[]; stopped: boolean }[];
let ended: Record<string, string>;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const pass = (ms) => vi.advanceTimersByTimeAsync(ms);

/** A thread in which a task only lets the faked clock run. */
function startThread() {
  const thread = { ran: [] as string[], stopped: false };
  threads.push(thread);
  return {
    stop: async () => void (thread.stopped = true),
    async run({ module, input }, onPhase) {
      thread.ran.push(module);
      onPhase('loading');
      await sleep(input.loads);
      onPhase('working');
      await sleep(input.works);
      return { value: module };
    },
  };
}

function submit(name, works, { loads = 0, ...request }: any = {}) {
  scheduler.run({ lane: 'light', module: name, input: { loads, works }, ...request }).then(
    () => (ended[name] = 'done'),
    (error) => (ended[name] = error.message),
  );
}

beforeEach(() => {
  vi.useFakeTimers();
  [threads, ended] = [[], {}];
  scheduler = new Scheduler(startThread, { seconds: 60, cacheBytes: 0 });
});
afterEach(() => void vi.useRealTimers());

it('runs short tasks in order on one thread', async () => {
  for (const name of ['a', 'b', 'c']) submit(name, 300);
  await pass(1000);
  expect(threads).toEqual([{ ran: ['a', 'b', 'c'], stopped: false }]);
});

it('goes on beside a slow task, which keeps its thread, and retires the stand-in afterwards', async () => {
  submit('slow', 30_000);
  submit('small', 10);
  await pass(600);
  expect(ended).toEqual({ small: 'done' });
  await pass(70_000);
  submit('later', 10);
  expect(threads).toEqual([
    { ran: ['slow', 'later'], stopped: false },
    { ran: ['small'], stopped: true },
  ]);
  expect(ended.slow).toBe('done');
});

it('serves a small task among any number of slow ones, and finishes them all', async () => {
  const slow = ['a', 'b', 'c', 'd', 'e'];
  for (const name of slow) submit(name, 30_000);
  await pass(10_000);
  submit('small', 10);
  await pass(100);
  expect(ended).toEqual({ small: 'done' });
  expect(threads.filter(({ stopped }) => !stopped)).toHaveLength(3);
  await pass(120_000);
  expect(slow.map((name) => ended[name])).toEqual(slow.map(() => 'done'));
});

it("puts another cluster's task before those of a cluster that fills the slow seats", async () => {
  for (const name of ['a', 'b', 'c', 'd', 'e']) submit(name, 30_000, { cluster: 'large', loads: 2000 });
  await pass(6000);
  submit('small', 10, { cluster: 'small' });
  await pass(2500);
  expect(ended).toEqual({ small: 'done' });
});

it("lets a cluster's tasks wait for its first compile, outside their budget, and no other cluster's", async () => {
  submit('first', 10, { cluster: 'large', loads: 100_000 });
  submit('second', 10, { cluster: 'large' });
  submit('other', 10, { cluster: 'small' });
  await pass(600);
  expect(ended).toEqual({ other: 'done' });
  await pass(100_000);
  expect(threads[0]).toEqual({ ran: ['first', 'second'], stopped: false });
});

it('borrows the thread of the heavy lane if that has the model', async () => {
  submit('assess', 10, { lane: 'heavy', cluster: 'large' });
  submit('slow', 30_000, { cluster: 'large' });
  submit('small', 10, { cluster: 'large' });
  await pass(600);
  expect(threads.map(({ ran }) => ran)).toEqual([['assess', 'small'], ['slow']]);
});

it('stops a task at the end of its budget', async () => {
  submit('endless', 1e6);
  await pass(61_000);
  expect(ended).toEqual({ endless: 'The analysis ran out of time: its budget is 60 s.' });
  expect(threads[0]!.stopped).toBe(true);
});

it('cancels a waiting task and a slow one, but keeps the thread of a short one', async () => {
  const cancel = new AbortController();
  submit('short', 200, { signal: cancel.signal, lane: 'quick' });
  submit('slow', 30_000, { signal: cancel.signal });
  submit('waiting', 10, { signal: cancel.signal });
  cancel.abort(new Error('cancelled'));
  await pass(600);
  expect(ended).toEqual({ short: 'done', slow: 'cancelled', waiting: 'cancelled' });
  expect(threads).toEqual([
    { ran: ['short'], stopped: false },
    { ran: ['slow'], stopped: true },
  ]);
});
