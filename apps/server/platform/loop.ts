import { setTimeout as sleep } from 'node:timers/promises';
import { describeError } from '#event-store';
import type { Log } from './log.ts';

/** Does its step, and says how many milliseconds may pass before the next. */
type Step = () => Promise<number>;

const RETRY_MS = 1000;

/** Repeats a step, never two at once, and sooner when woken. It outlasts any failure, and logs each only once. */
export class Loop {
  private running?: Promise<void>;
  private stopped = false;
  private woken = false;
  private endPause?: () => void;
  private lastFailure?: string;

  constructor(
    private readonly name: string,
    private readonly log: Log,
    private readonly step: Step,
    /** While work keeps coming, steps start this many milliseconds apart, so that each has more to do at once. */
    private readonly pace = 0,
  ) {}

  start(): void {
    this.running = this.run();
  }

  wake(): void {
    this.woken = true;
    if (this.lastFailure === undefined) this.endPause?.();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.endPause?.();
    await this.running;
  }

  private async run(): Promise<void> {
    while (!this.stopped) {
      this.woken = false;
      const earliestNext = performance.now() + this.pace;
      const pause = await this.attempt();
      if (pause === 0) continue;
      if (this.woken && earliestNext > performance.now()) await sleep(earliestNext - performance.now());
      if (this.stopped || (this.woken && this.lastFailure === undefined)) continue;
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.endPause = resolve;
        timer = setTimeout(resolve, pause);
      });
      clearTimeout(timer);
    }
  }

  private async attempt(): Promise<number> {
    try {
      const pause = await this.step();
      if (this.lastFailure !== undefined) this.log.info({}, `${this.name} works again`);
      this.lastFailure = undefined;
      return pause;
    } catch (err) {
      const failure = describeError(err);
      if (failure !== this.lastFailure) this.log.error({ err }, `${this.name} failed, and will keep trying`);
      this.lastFailure = failure;
      return RETRY_MS;
    }
  }
}
