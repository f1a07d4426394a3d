import { Injectable } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import type { Histogram } from 'prom-client';
import { Storage } from '#event-store';
import { Config } from '../config.ts';
import { requireDistinctNames } from '../discovery.ts';
import { Log } from '../log.ts';
import { Loop } from '../loop.ts';
import { Metrics } from '../metrics.ts';
import { Projector } from '../projector.ts';
import { withTimeout } from '../timeout.ts';
import { Dispatcher } from './dispatcher.ts';
import { JOB_HANDLERS, type JobHandler } from './job.ts';
import { type JobWorker, Queues } from './queues.ts';
import { HEARTBEAT_MS, Roster } from './roster.ts';
import { queueName, Routes } from './routes.ts';
import { Slots } from './slots.ts';

const DRAIN_TIMEOUT_MS = 15_000;
const ROSTER_POLL_MS = 1000;
/** BullMQ's own limit for jobs that take turns. Most of these only wait, and `Slots` says how many work. */
const JOBS_IN_HAND = 1000;

/** The projector role fills the queues, and the worker role empties them. */
@Injectable()
export class Jobs {
  private readonly filled: { routes: Routes; dispatcher: Dispatcher; loop: Loop }[] = [];
  private readonly loops: Loop[] = [];
  private readonly workers: JobWorker[] = [];
  private readonly durations: Histogram<'job' | 'outcome'>;
  private stopping = false;

  constructor(
    private readonly config: Config,
    private readonly storage: Storage,
    private readonly queues: Queues,
    private readonly roster: Roster,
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
    metrics.value('tierline_workers', 'Workers that take jobs', async () => (await roster.read()).present.length);
  }

  async start(): Promise<void> {
    const { roles } = this.config;
    if (!roles.has('projector') && !roles.has('worker')) return;
    const handlers = requireDistinctNames('job', JOB_HANDLERS.instances(this.discovery));
    await this.queues.connect();
    const isShared = !this.storage.embedded;
    if (isShared && roles.has('worker')) this.repeat('Announcing this worker', () => this.announce());
    if (roles.has('projector')) {
      const { present } = await this.roster.read();
      for (const handler of handlers) await this.startDispatching(handler, present);
      if (isShared) this.repeat('Following the workers', () => this.followWorkers());
    }
    if (roles.has('worker')) this.workers.push(...handlers.map((handler) => this.startWorking(handler)));
  }

  /** A job that is cut off is still owed, so another worker, or the next start, does it again. */
  async stop(): Promise<void> {
    this.stopping = true;
    const leave = async (): Promise<void> => {
      await Promise.all(this.loops.map((loop) => loop.stop()));
      // If this fails, the others notice its silence instead.
      if (this.workers.length > 0) await this.roster.leave().catch(() => undefined);
    };
    const drain = async (): Promise<void> => {
      await Promise.all([leave(), ...this.workers.map((each) => each.close())]);
      await Promise.all(this.filled.flatMap(({ routes }) => routes.all).map((queue) => queue.close()));
    };
    await withTimeout(drain(), DRAIN_TIMEOUT_MS, () => new Error('Timed out')).catch((err: unknown) =>
      this.log.warn({ err }, 'Stopping with jobs unfinished'),
    );
    await this.queues.disconnect();
  }

  private repeat(name: string, step: () => Promise<number>): Loop {
    const loop = new Loop(name, this.log, step);
    this.loops.push(loop);
    loop.start();
    return loop;
  }

  /** A worker that cannot reach the queues falls silent, so that its clusters go to the others. */
  private async announce(): Promise<number> {
    await this.queues.ping();
    await this.roster.renew();
    return HEARTBEAT_MS;
  }

  private async followWorkers(): Promise<number> {
    const { present, gone } = await this.roster.read();
    for (const { routes, dispatcher, loop } of this.filled) {
      if (!(await routes.follow(present))) continue;
      dispatcher.sweep();
      loop.wake();
    }
    for (const worker of gone) {
      for (const { routes } of this.filled) await routes.removeQueueOf(worker);
      await this.roster.forget(worker);
    }
    return ROSTER_POLL_MS;
  }

  private async startDispatching(handler: JobHandler, workers: readonly string[]): Promise<void> {
    const routes = new Routes(handler, this.queues);
    await routes.follow(workers);
    const dispatcher = new Dispatcher(routes);
    const loop = this.repeat(`Queueing ${handler.name} jobs`, () => dispatcher.dispatch());
    this.projector.onAdvance((events) => {
      if (events.some(({ event }) => handler.wakeOn.includes(event.type))) loop.wake();
    });
    this.filled.push({ routes, dispatcher, loop });
  }

  private startWorking(handler: JobHandler): JobWorker {
    const { name, concurrency = 1 } = handler;
    const slots = new Slots(concurrency);
    const inHand = handler.turnOf ? JOBS_IN_HAND : concurrency;
    return this.queues.startWorker(queueName(handler, this.roster.self), inHand, async (jobId, data) => {
      const attempt = (): Promise<void> => this.log.within({ job: name, jobId }, () => this.attempt(handler, data));
      await (handler.turnOf ? slots.run(handler.turnOf(data), attempt) : attempt());
      // Until the read tables show what it did, the job looks owed. Holding its id that long saves a second run.
      await this.projector.caughtUp();
    });
  }

  private async attempt(handler: JobHandler, data: unknown): Promise<void> {
    if (this.stopping) return;
    const finish = this.durations.startTimer({ job: handler.name });
    try {
      await handler.run(data);
      this.log.debug({ seconds: finish({ outcome: 'done' }) }, 'Job done');
    } catch (err) {
      this.log.warn({ err, seconds: finish({ outcome: 'failed' }) }, 'Job failed, and will be tried again');
      throw err;
    }
  }

  private async depths(): Promise<{ labels: { job: string; state: string }; value: number }[]> {
    const depths = this.filled.map(async ({ routes }) => {
      const all = await Promise.all(routes.all.map((queue) => queue.getJobCounts()));
      const sum = (state: string): number => all.reduce((total, counts) => total + (counts[state] ?? 0), 0);
      const counts = { waiting: sum('waiting') + sum('prioritized'), active: sum('active'), retrying: sum('delayed') };
      return Object.entries(counts).map(([state, value]) => ({ labels: { job: routes.handler.name, state }, value }));
    });
    return (await Promise.all(depths)).flat();
  }
}
