import { createHash } from 'node:crypto';
import type { JobHandler, OwedJob } from './job.ts';
import type { JobQueue } from './queues.ts';

const SWEEP_MS = 5000;
/** Work can fall due again while its last job still holds the id, so a list that is not empty is offered again soon. */
const BUSY_MS = 500;
/** Between sweeps, the tail of a long list is offered only once. */
const ALWAYS_OFFERED = 20;
const LOWEST_PRIORITY = 2 ** 21 - 1;

/** Keeps one queue filled with what its handler says is owed. */
export class Dispatcher {
  private offered = new Set<string>();
  private nextSweep = 0;

  constructor(
    private readonly handler: JobHandler,
    private readonly queue: JobQueue,
  ) {}

  /** Gives the milliseconds until it should be called again. */
  async dispatch(): Promise<number> {
    if (Date.now() >= this.nextSweep) {
      this.offered.clear();
      this.nextSweep = Date.now() + SWEEP_MS;
    }
    const owed = inTurns(await this.handler.owed());
    const jobs = owed
      .filter(({ id }, index) => index < ALWAYS_OFFERED || !this.offered.has(id))
      .map(({ id, data, turn }) => ({
        name: id,
        data,
        // BullMQ refuses ids that are numbers or hold a colon.
        opts: { jobId: createHash('sha256').update(id).digest('hex'), priority: Math.min(turn, LOWEST_PRIORITY) },
      }));
    if (jobs.length > 0) await this.queue.addBulk(jobs);
    this.offered = new Set(owed.map(({ id }) => id));
    return owed.length > 0 ? BUSY_MS : SWEEP_MS;
  }
}

/** Everyone's first job comes before anyone's second. */
function inTurns<Data>(owed: readonly OwedJob<Data>[]): (OwedJob<Data> & { turn: number })[] {
  const turns = new Map<string | undefined, number>();
  return owed
    .map((job) => {
      const turn = (turns.get(job.fairness) ?? 0) + 1;
      turns.set(job.fairness, turn);
      return { ...job, turn };
    })
    .sort((a, b) => a.turn - b.turn);
}
