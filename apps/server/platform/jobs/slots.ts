import AsyncLock from 'async-lock';

const SLICE_MS = 1000;

/**
 * Limits how many jobs are at work in a process, so that no slow one can hold up another turn's. Each turn has one job
 * at a time, and a job that outlasts its slice goes on without a slot.
 */
export class Slots {
  private readonly turns = new AsyncLock({ maxPending: Infinity });
  private readonly waiting: (() => void)[] = [];

  constructor(private free: number) {}

  run(turn: string, job: () => Promise<void>): Promise<void> {
    return this.turns.acquire(turn, async () => {
      await this.take();
      const running = job();
      let slice: NodeJS.Timeout | undefined;
      await Promise.race([Promise.allSettled([running]), new Promise((end) => (slice = setTimeout(end, SLICE_MS)))]);
      clearTimeout(slice);
      this.release();
      return running;
    });
  }

  private async take(): Promise<void> {
    if (this.free > 0) this.free--;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
  }

  private release(): void {
    const next = this.waiting.shift();
    if (next) next();
    else this.free++;
  }
}
