import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JobHandler, OwedJob } from './job.ts';
import type { Routes } from './routes.ts';

const SWEEP_MS = 5000;
/** Work can fall due again while its last job still holds the id, so a list that is not empty is offered again soon. */
const BUSY_MS = 600;
const PACE_MS = { awaited: 100, other: 500 };
/** So many rounds may come ahead of the pace, so that a quiet server never waits for it. */
const BURST = 4;
/** Between sweeps, the tail of a long list is offered only once. */
const ALWAYS_OFFERED = 20;
/** A worker takes such jobs from the queue before their turn has come, so a long line must not fill its hands. */
const OFFERED_OF_A_TURN = 10;
const LOWEST_PRIORITY = 2 ** 21 - 1;

/** Keeps a handler's queues filled with what it says is owed. */
export class Dispatcher {
  private offered = new Set<string>();
  private nextSweep = 0;
  private nextRound = -Infinity;

  constructor(private readonly routes: Routes) {}

  /** Has the next `dispatch` offer everything again. */
  sweep(): void {
    this.nextSweep = 0;
  }

  /** Gives the milliseconds until it should be called again. */
  async dispatch(): Promise<number> {
    await this.keepPace();
    if (Date.now() >= this.nextSweep) {
      this.offered.clear();
      this.nextSweep = Date.now() + SWEEP_MS;
    }
    const { handler } = this.routes;
    const owed = inTurns(handler, await handler.owed());
    const due = owed.filter(({ id }, index) => index < ALWAYS_OFFERED || !this.offered.has(id));
    const queues = due.map(({ data }) => this.routes.queueFor(data));
    for (const queue of new Set(queues)) {
      const jobs = due
        .filter((_, index) => queues[index] === queue)
        .map(({ id, data, turn }) => ({
          name: id,
          data,
          // BullMQ refuses ids that are numbers or hold a colon.
          opts: { jobId: createHash('sha256').update(id).digest('hex'), priority: Math.min(turn, LOWEST_PRIORITY) },
        }));
      await queue?.addBulk(jobs);
    }
    this.offered = new Set(owed.map(({ id }) => id));
    return owed.length > 0 ? BUSY_MS : SWEEP_MS;
  }

  /** On a busy server, nearly every batch of events wakes every kind of job. */
  private async keepPace(): Promise<void> {
    const pace = this.routes.handler.awaited ? PACE_MS.awaited : PACE_MS.other;
    const now = performance.now();
    this.nextRound = Math.max(this.nextRound + pace, now - BURST * pace);
    if (this.nextRound > now) await sleep(this.nextRound - now);
  }
}

/** Everyone's first job comes before anyone's second. */
function inTurns<Data>(
  handler: JobHandler<Data>,
  owed: readonly OwedJob<Data>[],
): (OwedJob<Data> & { turn: number })[] {
  const turns = new Map<string | undefined, number>();
  return owed
    .map((job) => {
      const key = handler.turnOf?.(job.data) ?? job.fairness;
      const turn = (turns.get(key) ?? 0) + 1;
      turns.set(key, turn);
      return { ...job, turn };
    })
    .filter(({ turn }) => !handler.turnOf || turn <= OFFERED_OF_A_TURN)
    .sort((a, b) => a.turn - b.turn);
}
