import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { findProgram, type Service, startRedis, startSentinel } from '#services';
import { createStorage, type TestStorage } from '../../../../libs/event-store/testing/storage.ts';
import { startOrders } from '../testing/orders.ts';
import { connectToRedis, requireSupported } from './redis.ts';

const installed = Boolean(findProgram('redis-server'));
if (!installed) console.warn('Skipping the tests of Redis: they need it installed.');

const eventually = (assertion: () => unknown) => vi.waitFor(assertion, { timeout: 45_000 });
const portOf = ({ url }: Service) => Number(new URL(url).port);

async function started(starting: Promise<Service>) {
  const service = await starting;
  onTestFinished(() => service.remove());
  return service;
}

describe.runIf(installed)('Redis', () => {
  let place: TestStorage;
  beforeAll(async () => void (place = await createStorage()));
  afterAll(() => place.remove());

  it('may fail over behind one address: the process is not ready on a replica, and jobs go on afterwards', async () => {
    const [old, next] = [
      await started(startRedis({ password: 'same' })),
      await started(startRedis({ password: 'same' })),
    ];
    let behind = old;
    const address = createServer((client) => pipeline(client, connect(portOf(behind), '127.0.0.1'), client, () => {}));
    await once(address.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void address.close());
    const REDIS_URL = `redis://:same@127.0.0.1:${(address.address() as AddressInfo).port}`;
    const orders = await startOrders(place, { env: { REDIS_URL } });
    onTestFinished(() => orders.stop());
    expect((await orders.fetch('/readyz')).status).toBe(200);

    const admin = new Redis(old.url);
    await admin.replicaof('127.0.0.1', portOf(next)).finally(() => admin.disconnect());
    await orders.record('Placed', 'during');
    expect((await (await orders.fetch('/readyz')).json()).checks.queue).toBe('unreachable');
    behind = next;
    await eventually(async () => expect(await orders.history('during')).toEqual(['Placed', 'Filled']));
    expect((await orders.fetch('/readyz')).status).toBe(200);
  });

  it('stops the start if it is a cluster', async () => {
    const { url } = await started(startRedis({ settings: ['cluster-enabled yes', 'cluster-port 0'] }));
    await expect(startOrders(place, { env: { REDIS_URL: url } })).rejects.toThrow('leads to a Redis Cluster');
  });

  it('is found through a Sentinel, and refused if it is one, or may evict a queue', async () => {
    const primary = await started(startRedis({ settings: ['maxmemory 64mb', 'maxmemory-policy volatile-lru'] }));
    const sentinel = await started(startSentinel('Main', primary.url));
    const addresses = [{ host: '127.0.0.1', port: portOf(sentinel) }];
    const named = `redis://:${new URL(primary.url).password}@Main`;
    const found = connectToRedis(named, { addresses, password: new URL(sentinel.url).password });
    const mistaken = connectToRedis(sentinel.url);
    onTestFinished(() => [found, mistaken].forEach((each) => each.disconnect()));

    await requireSupported(found);
    await found.config('SET', 'maxmemory-policy', 'allkeys-lru');
    await expect(requireSupported(found)).rejects.toThrow('noeviction');
    await expect(requireSupported(mistaken)).rejects.toThrow('TIERLINE_REDIS_SENTINELS');
  });
});
