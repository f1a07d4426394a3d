import { once } from 'node:events';
import { Injectable } from '@nestjs/common';
import {
  type BackendFactory,
  createRedisBackend,
  type IQueueBackend,
  PostgresConnection,
  PostgresQueueBackend,
  Queue,
  type QueueBaseOptions,
  runMigrations,
  Worker,
} from 'bullmq';
import { Redis } from 'ioredis';
import { describeError, Storage } from '#event-store';
import { Config } from '../config.ts';
import { Log } from '../log.ts';
import { connectToRedis, RECONNECT_MS, requireSupported, UnsupportedRedis } from './redis.ts';

export type JobQueue = Pick<Queue, 'addBulk' | 'getJobCounts' | 'obliterate' | 'close'>;
export type JobWorker = Pick<Worker, 'close'>;

/** One on which all workers wait, and the rest for queries. */
const DATABASE_CONNECTIONS = 5;
const FIRST_CONTACT_MS = 10_000;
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

/** BullMQ would give each worker a connection of its own to wait on, which is more than a pooler allows by default. */
class SharedConnection extends PostgresConnection {
  /** Each worker calls this as it closes, while others may still be at work. */
  override async close(): Promise<void> {}

  end(): Promise<void> {
    return super.close();
  }
}

/** BullMQ, on Redis if there is one and otherwise on the database. */
@Injectable()
export class Queues {
  private connection?: Redis | SharedConnection;
  private lastError = { message: '', at: 0 };

  constructor(
    private readonly config: Config,
    private readonly storage: Storage,
    private readonly log: Log,
  ) {}

  async connect(): Promise<void> {
    const { redisUrl } = this.config;
    await (redisUrl ? this.useRedis(redisUrl) : this.useDatabase());
  }

  async disconnect(): Promise<void> {
    if (this.connection instanceof Redis) this.connection.disconnect();
    else await this.connection?.end();
  }

  /** Fails unless a job could be queued and run. */
  async ping(): Promise<void> {
    const { connection } = this;
    if (!connection) throw new Error('The queue is not connected yet.');
    await (connection instanceof Redis ? this.pingRedis(connection) : connection.pool.query('SELECT 1'));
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

  private async useRedis(url: string): Promise<void> {
    const redis = (this.connection = connectToRedis(url, this.config.sentinels));
    redis.on('error', this.report).setMaxListeners(0);
    try {
      await once(redis, 'ready', { signal: AbortSignal.timeout(FIRST_CONTACT_MS) });
      await requireSupported(redis);
    } catch (error) {
      // A Redis that is only away does not stop the start. `ping` judges it once it is there.
      if (error instanceof UnsupportedRedis) throw error;
    }
  }

  private async pingRedis(redis: Redis): Promise<void> {
    if (redis.status !== 'ready') throw new Error('Redis is unreachable.');
    try {
      await requireSupported(redis);
      // A replica, or a Redis that is out of memory, still answers PING.
      await redis.set(`${this.prefix}:writable`, '', 'PX', QUIET_MS);
    } catch (error) {
      this.report(error as Error);
      throw error;
    }
  }

  private async useDatabase(): Promise<void> {
    // The queue can be filled again from the log, so its writes need not wait for the disk.
    const settings = { search_path: 'bullmq', synchronous_commit: 'off' };
    // All workers subscribe at once on the connection that they share, which `pg` allows only in a pipeline.
    const pool = this.storage.createPool(DATABASE_CONNECTIONS, settings, { pipeline: true });
    pool.on('connect', (client) => client.setMaxListeners(0));
    const client = await pool.connect();
    try {
      await runMigrations(client);
    } finally {
      client.release();
    }
    this.connection = new SharedConnection(pool).setMaxListeners(0);
    await this.connection.waitUntilReady();
  }

  /** Jobs from before a failover may name changes that it lost, and would hold ids that are about to be used again. */
  private get prefix(): string {
    return `${this.config.redisPrefix}:${this.storage.timeline}`;
  }

  private get options(): QueueBaseOptions<unknown> & { prefix?: string } {
    return { connection: this.connection, ...(this.config.redisUrl && { prefix: this.prefix }) };
  }

  private get backend(): BackendFactory<IQueueBackend, unknown> {
    const { connection } = this;
    if (!(connection instanceof SharedConnection)) return createRedisBackend as BackendFactory<IQueueBackend, unknown>;
    // Only a worker waits on the connection, and so must hear that it was replaced. Queues come and go.
    return (name, options, { withBlockingConnection: isWorker = false } = {}) =>
      new PostgresQueueBackend(connection, name, { ...options, connection: connection.pool }, isWorker);
  }

  /** During an outage every queue and worker reports the same error every second. */
  private readonly report = (err: Error): void => {
    const message = describeError(err);
    if (message === this.lastError.message && Date.now() - this.lastError.at < QUIET_MS) return;
    this.lastError = { message, at: Date.now() };
    this.log.warn({ err }, 'The job queue has a problem');
  };
}
