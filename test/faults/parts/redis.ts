import { randomUUID } from 'node:crypto';
import { Redis } from 'ioredis';
import { type Service, startRedis, startSentinel } from '#services';
import type { Env } from '../../../bench/server/process.ts';
import { waitFor } from '../within.ts';

const NAME = 'queues';

/** A primary, a replica and a Sentinel. The Sentinel waits 30 s by itself, so a killed primary is not replaced. */
export class ReplicatedRedis {
  private constructor(
    public primary: Service,
    private replica: Service,
    private readonly sentinel: Service,
  ) {}

  static async start(): Promise<ReplicatedRedis> {
    const password = randomUUID();
    const [primary, replica] = await Promise.all([startRedis({ password }), startRedis({ password })]);
    await follow(replica, primary);
    return new ReplicatedRedis(primary, replica, await startSentinel(NAME, primary.url));
  }

  get url(): string {
    return `redis://:${new URL(this.primary.url).password}@${NAME}`;
  }

  get env(): Env {
    const { host, password } = new URL(this.sentinel.url);
    return { TIERLINE_REDIS_SENTINELS: host, TIERLINE_REDIS_SENTINEL_PASSWORD: password };
  }

  get pid(): number {
    return this.primary.pid;
  }

  async flush(): Promise<void> {
    await send(this.primary, 'FLUSHALL');
  }

  /** The old primary stays up as a replica, and answers READONLY to whoever is still connected. */
  async failOver(): Promise<void> {
    const ask = (command: string): Promise<unknown> => send(this.sentinel, 'SENTINEL', command, NAME);
    // It refuses until it has heard from the replica.
    await waitFor('the Sentinel to start a failover', () => ask('FAILOVER').then(Boolean, () => false));
    await waitFor('the Sentinel to promote the replica', async () => {
      const [, port] = (await ask('GET-MASTER-ADDR-BY-NAME')) as string[];
      return port === new URL(this.replica.url).port;
    });
    [this.primary, this.replica] = [this.replica, this.primary];
    await follow(this.replica, this.primary);
  }

  async remove(): Promise<void> {
    await Promise.all([this.sentinel, this.primary, this.replica].map((each) => each.remove()));
  }
}

async function follow(replica: Service, primary: Service): Promise<void> {
  const { hostname, port } = new URL(primary.url);
  await send(replica, 'REPLICAOF', hostname, port);
  await waitFor('the replica to catch up', async () => String(await send(replica, 'ROLE')).includes(',connected,'));
}

function send({ url }: Service, command: string, ...args: string[]): Promise<unknown> {
  const client = new Redis(url).on('error', () => {});
  return client.call(command, ...args).finally(() => client.disconnect());
}
