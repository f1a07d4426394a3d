import type pg from 'pg';
import type { Transaction } from './database.ts';
import type { Storage } from './storage.ts';

const CHANNELS = ['tierline_appended', 'tierline_projected'] as const;
export type Channel = (typeof CHANNELS)[number];

const RECONNECT_MS = 1000;

/** Delivered to every process when `tx` commits. */
export async function notify(tx: Transaction, channel: Channel): Promise<void> {
  await tx.$executeRaw`SELECT pg_notify(${channel}, '')`;
}

/** Only wakes things up sooner. What is sent while the connection is down is lost, so listeners must also poll. */
export class Notifications {
  private readonly pool: pg.Pool;
  private client?: pg.PoolClient;
  private retry?: NodeJS.Timeout;
  private stopped = false;

  constructor(
    storage: Storage,
    private readonly listeners: Readonly<Record<Channel, () => void>>,
  ) {
    this.pool = storage.createPool(1);
  }

  async start(): Promise<void> {
    try {
      const client = (this.client = await this.pool.connect());
      if (this.stopped) return this.hangUp();
      client.on('notification', ({ channel }) => {
        // The embedded database passes on the job queue's channels too.
        if (Object.hasOwn(this.listeners, channel)) this.listeners[channel as Channel]();
      });
      client.on('error', () => client === this.client && this.reconnect());
      for (const channel of CHANNELS) await client.query(`LISTEN ${channel}`);
    } catch {
      this.reconnect();
    }
  }

  stop(): void {
    this.stopped = true;
    this.hangUp();
  }

  private reconnect(): void {
    this.hangUp();
    if (!this.stopped) this.retry = setTimeout(() => void this.start(), RECONNECT_MS);
  }

  private hangUp(): void {
    clearTimeout(this.retry);
    this.client?.release(true);
    this.client = undefined;
  }
}
