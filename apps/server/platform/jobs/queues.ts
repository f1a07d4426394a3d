import { Injectable } from '@nestjs/common';
import {
  type BackendFactory,
  createPostgresBackend,
  createRedisBackend,
  type IQueueBackend,
  Queue,
  type QueueBaseOptions,
  runMigrations,
  Worker,
} from 'bullmq';
import { Redis } from 'ioredis';
import type pg from 'pg';
import { describeError, Storage } from '#event-store';
import { Config } from '../config.ts';
import { Log } from '../log.ts';

export type JobQueue = Pick<Queue, 'addBulk' | 'getJobCounts' | 'close'>;
export type JobWorker = Pick<Worker, 'close'>;

const SPARE_CONNECTIONS = 4;
const RECONNECT_MS = 1000;
const QUIET_MS = 60_000;

/** A finished job is removed at once: BullMQ ignores an id that it still holds, even when the work is owed again. */
const JOB_OPTIONS = { removeOnComplete: true, removeOnFail: true, attempts: 10, backoff: { type: 'custom' } };

const WORKER_OPTIONS = {
  // Together these bound how long the job of a killed worker waits for another.
  lockDuration: 15_000,
  stalledInterval: 5000,
  runRetryDelay: RECONNECT_MS,
  settings: { backoffStrategy: (failures: number): number => Math.min(250 * 2 ** failures, 30_000) },
};

/** BullMQ, on Redis if there is one and otherwise on the database. */
@Injectable()
export class Queues {
  private connection?: Redis | pg.Pool;
  private lastError = { message: '', at: 0 };

  constructor(
    private readonly config: Config,
    private readonly storage: Storage,
    private readonly log: Log,
  ) {}

  /** Each worker keeps one connection to wait on. */
  async connect(workers: number): Promise<void> {
    if (this.config.redisUrl) {
      this.connection = new Redis(this.config.redisUrl, {
        maxRetriesPerRequest: null,
        retryStrategy: () => RECONNECT_MS,
      });
      this.connection.on('error', this.report).setMaxListeners(0);
      return;
    }
    // The queue can be filled again from the log, so its writes need not wait for the disk.
    const settings = { search_path: 'bullmq', synchronous_commit: 'off' };
    this.connection = this.storage.createPool(workers + SPARE_CONNECTIONS, settings).setMaxListeners(0);
    const client = await this.connection.connect();
    try {
      await runMigrations(client);
    } finally {
      client.release();
    }
  }

  disconnect(): void {
    if (this.connection instanceof Redis) this.connection.disconnect();
  }

  async ping(): Promise<void> {
    if (!this.connection) throw new Error('The queue is not connected yet.');
    if (!(this.connection instanceof Redis)) await this.connection.query('SELECT 1');
    else if (this.connection.status === 'ready') await this.connection.ping();
    else throw new Error('Redis is unreachable.');
  }

  async openQueue(name: string): Promise<JobQueue> {
    const options = { ...this.options, defaultJobOptions: JOB_OPTIONS, streams: { events: { maxLen: 100 } } };
    const queue = new Queue(name, options, this.backend).on('error', this.report);
    // No other process can be at work here, so jobs that were running at a crash need not wait out their locks.
    if (this.storage.embedded && !this.config.redisUrl) await queue.obliterate({ force: true });
    return queue;
  }

  startWorker(name: string, concurrency: number, run: (id: string, data: unknown) => Promise<void>): JobWorker {
    const options = { ...this.options, ...WORKER_OPTIONS, concurrency };
    return new Worker(name, (job) => run(job.name, job.data), options, this.backend).on('error', this.report);
  }

  private get options(): QueueBaseOptions<unknown> & { prefix?: string } {
    return { connection: this.connection, ...(this.config.redisUrl && { prefix: this.config.redisPrefix }) };
  }

  private get backend(): BackendFactory<IQueueBackend, unknown> {
    return (this.config.redisUrl ? createRedisBackend : createPostgresBackend) as BackendFactory<
      IQueueBackend,
      unknown
    >;
  }

  /** During an outage every queue and worker reports the same error every second. */
  private readonly report = (err: Error): void => {
    const message = describeError(err);
    if (message === this.lastError.message && Date.now() - this.lastError.at < QUIET_MS) return;
    this.lastError = { message, at: Date.now() };
    this.log.warn({ err }, 'The job queue has a problem');
  };
}
