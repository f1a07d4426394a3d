import { Injectable } from '@nestjs/common';
import { Storage } from '#event-store';
import { Config } from './config.ts';
import { Queues } from './jobs/queues.ts';
import { Projector } from './projector.ts';
import { withTimeout } from './timeout.ts';

export interface ReadinessReport {
  readonly ready: boolean;
  /** Each is `ok` or a short reason. Anyone may read them, so causes stay in the log. */
  readonly checks: Readonly<Record<string, string>>;
}

const OK = 'ok';
const CHECK_TIMEOUT_MS = 5000;
const TOLERATED_LAG_SECONDS = 30;

@Injectable()
export class Readiness {
  phase: 'starting' | 'running' | 'stopping' = 'starting';

  constructor(
    private readonly config: Config,
    private readonly storage: Storage,
    private readonly projector: Projector,
    private readonly queues: Queues,
  ) {}

  async report(): Promise<ReadinessReport> {
    // The API never touches the queue, and stays in service without it.
    const usesQueue = this.config.roles.has('projector') || this.config.roles.has('worker');
    const [database, projector, queue] = await Promise.all([
      check(this.storage.outage().then((outage) => outage ?? OK)),
      check(this.projectorState()),
      usesQueue ? check(this.queues.ping().then(() => OK)) : undefined,
    ]);
    const checks = {
      process: this.phase === 'running' ? OK : this.phase,
      database,
      projector,
      ...(queue && { queue }),
    };
    return { ready: Object.values(checks).every((state) => state === OK), checks };
  }

  private async projectorState(): Promise<string> {
    const { position, failure } = await this.projector.projections.progress();
    if (failure !== undefined) return `halted after event ${position}`;
    const lag = await this.projector.lagSeconds();
    return lag > TOLERATED_LAG_SECONDS ? `${Math.round(lag)} s behind` : OK;
  }
}

function check(state: Promise<string>): Promise<string> {
  return withTimeout(state, CHECK_TIMEOUT_MS, () => new Error('No answer')).catch(() => 'unreachable');
}
