import { Injectable } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import type { Histogram } from 'prom-client';
import { Config } from '../config.ts';
import { requireDistinctNames } from '../discovery.ts';
import { Log } from '../log.ts';
import { Loop } from '../loop.ts';
import { Metrics } from '../metrics.ts';
import { Projector } from '../projector.ts';
import { withTimeout } from '../timeout.ts';
import { Dispatcher } from './dispatcher.ts';
import { JOB_HANDLERS, type JobHandler } from './job.ts';
import { type JobQueue, type JobWorker, Queues } from './queues.ts';

const DISPATCH_PACE_MS = 100;
const DRAIN_TIMEOUT_MS = 15_000;

/** The projector role fills the queues, and the worker role empties them. */
@Injectable()
export class Jobs {
  private readonly filled = new Map<string, JobQueue>();
  private readonly dispatching: Loop[] = [];
  private readonly workers: JobWorker[] = [];
  private readonly durations: Histogram<'job' | 'outcome'>;

  constructor(
    private readonly config: Config,
    private readonly queues: Queues,
    private readonly projector: Projector,
    private readonly discovery: DiscoveryService,
    private readonly log: Log,
    metrics: Metrics,
  ) {
    this.durations = metrics.durations('tierline_job_seconds', 'Time that an attempt at a job took', [
      'job',
      'outcome',
    ]);
    metrics.gauge('tierline_queue_jobs', 'Jobs in each queue', ['job', 'state'], () => this.depths());
  }

  async start(): Promise<void> {
    const { roles } = this.config;
    if (!roles.has('projector') && !roles.has('worker')) return;
    const handlers = requireDistinctNames('job', JOB_HANDLERS.instances(this.discovery));
    await this.queues.connect();
    for (const handler of handlers) {
      if (roles.has('projector')) await this.startDispatching(handler);
      if (roles.has('worker')) {
        const { name, concurrency = 1 } = handler;
        this.workers.push(this.queues.startWorker(name, concurrency, (id, data) => this.run(handler, id, data)));
      }
    }
  }

  /** A job that is cut off is still owed, so another worker, or the next start, does it again. */
  async stop(): Promise<void> {
    const drain = async (): Promise<void> => {
      await Promise.all([...this.dispatching.map((loop) => loop.stop()), ...this.workers.map((each) => each.close())]);
      await Promise.all([...this.filled.values()].map((queue) => queue.close()));
    };
    await withTimeout(drain(), DRAIN_TIMEOUT_MS, () => new Error('Timed out')).catch((err: unknown) =>
      this.log.warn({ err }, 'Stopping with jobs unfinished'),
    );
    await this.queues.disconnect();
  }

  private async startDispatching(handler: JobHandler): Promise<void> {
    const queue = await this.queues.openQueue(handler.name);
    const dispatcher = new Dispatcher(handler, queue);
    const loop = new Loop(`Queueing ${handler.name} jobs`, this.log, () => dispatcher.dispatch(), DISPATCH_PACE_MS);
    this.projector.onAdvance((events) => {
      if (events.some(({ event }) => handler.wakeOn.includes(event.type))) loop.wake();
    });
    this.filled.set(handler.name, queue);
    this.dispatching.push(loop);
    loop.start();
  }

  private run(handler: JobHandler, jobId: string, data: unknown): Promise<void> {
    return this.log.within({ job: handler.name, jobId }, async () => {
      const finish = this.durations.startTimer({ job: handler.name });
      try {
        await handler.run(data);
        this.log.debug({ seconds: finish({ outcome: 'done' }) }, 'Job done');
      } catch (err) {
        this.log.warn({ err, seconds: finish({ outcome: 'failed' }) }, 'Job failed, and will be tried again');
        throw err;
      }
      // Until the read tables show what it did, the job looks owed. Holding its id that long saves a second run.
      await this.projector.caughtUp();
    });
  }

  private async depths(): Promise<{ labels: { job: string; state: string }; value: number }[]> {
    const depths = [...this.filled].map(async ([job, queue]) => {
      const { prioritized = 0, waiting = 0, active = 0, delayed = 0 } = await queue.getJobCounts();
      const counts = { waiting: waiting + prioritized, active, retrying: delayed };
      return Object.entries(counts).map(([state, value]) => ({ labels: { job, state }, value }));
    });
    return (await Promise.all(depths)).flat();
  }
}
