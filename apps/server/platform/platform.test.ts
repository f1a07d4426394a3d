import { once } from 'node:events';
import { connect } from 'node:net';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { createStorage, deleteRedisKeys, type TestStorage } from '../../../libs/event-store/testing/storage.ts';
import { type Orders, startOrders } from './testing/orders.ts';

const METRICS_TOKEN = 'metrics-token-for-tests';
const eventually = (assertion: () => unknown) => vi.waitFor(assertion, { timeout: 45_000 });

let place: TestStorage;
let orders: Orders;
const start = async () => (orders = await startOrders(place, { env: { TIERLINE_METRICS_TOKEN: METRICS_TOKEN } }));
const allFilled = async () => {
  await orders.projector.caughtUp();
  await eventually(async () => expect(await orders.open()).toEqual([]));
};

/** Keeps the one worker busy with `id` until the returned function is called. */
async function holdWorker(id: string, started: string[] = []) {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  orders.behaviour.beforeFilling = (each) => (started.push(each), each === id && held);
  await orders.record('Placed', id);
  await eventually(() => expect(started).toContain(id));
  return release;
}

const waiting = (count: number) =>
  eventually(async () =>
    expect(await (await orders.fetch('/metrics')).text()).toContain(`{job="fill",state="waiting"} ${count}\n`),
  );

beforeAll(async () => {
  place = await createStorage();
  await start();
});
afterEach(() => void (orders.behaviour.beforeFilling = undefined));
afterAll(async () => {
  await orders.stop();
  await place.remove();
});

describe('jobs', () => {
  it('run for what the read tables say is owed, and again when the same id falls due again', async () => {
    for (let round = 0; round < 3; round++) {
      await orders.record('Placed', '7');
      await allFilled();
    }
    expect(await orders.history('7')).toEqual(['Placed', 'Filled', 'Placed', 'Filled', 'Placed', 'Filled']);
  });

  it('are tried again after a failure, which is logged', async () => {
    let failures = 2;
    orders.behaviour.beforeFilling = () => (failures-- > 0 ? Promise.reject(new Error('out of stock')) : undefined);
    await orders.record('Placed', 'flaky');
    await allFilled();
    const logged = orders.lines.filter(({ jobId }) => jobId === 'flaky');
    expect(logged.map(({ err }) => err.message)).toEqual(['out of stock', 'out of stock']);
  });

  it("do not make one tenant wait for all of another's", async () => {
    const started: string[] = [];
    const release = await holdWorker('bulk:0', started);
    await orders.record('Placed', ...Array.from({ length: 30 }, (_, i) => `bulk:${i + 1}`));
    await waiting(30);
    await orders.record('Placed', 'shop:1');
    await waiting(31);
    release();
    await allFilled();
    expect(started.slice(0, 2)).toEqual(['bulk:0', 'shop:1']);
  });

  it.runIf(process.env.TEST_REDIS_URL)('are all done after Redis has lost them', async () => {
    const release = await holdWorker('lost:0');
    await orders.record('Placed', 'lost:1', 'lost:2');
    await waiting(2);
    await deleteRedisKeys(place.env.REDIS_URL!, place.env.TIERLINE_REDIS_PREFIX!);
    release();
    await allFilled();
    expect(await orders.history('lost:2')).toEqual(['Placed', 'Filled']);
  });

  it('in hand are finished at shutdown, and the rest after the next start', async () => {
    const release = await holdWorker('shutdown:0');
    await orders.record('Placed', 'shutdown:1');
    const stopped = orders.stop();
    expect(await (await orders.fetch('/readyz')).json()).toMatchObject({
      ready: false,
      checks: { process: 'stopping' },
    });
    const head = await orders.store.head();
    release();
    await stopped;

    const restart = new Date();
    await start();
    await allFilled();
    const filled = await orders.store.readAll({ after: head });
    expect(filled.map(({ stream, at }) => [stream, at < restart])).toEqual([
      ['order/shutdown:0', true],
      ['order/shutdown:1', false],
    ]);
  });
});

describe('the read tables', () => {
  it("show a caller's own write once they have caught up, and then tell listeners", async () => {
    const release = await holdWorker('busy');
    const heard: string[] = [];
    const stopListening = orders.projector.onAdvance((events) => heard.push(...events.map(({ stream }) => stream)));
    const { position } = await orders.record('Placed', 'mine');
    await orders.projector.caughtUp(position);
    expect(await orders.open()).toContain('mine');
    await eventually(() => expect(heard).toContain('order/mine'));
    stopListening();
    release();
    await allFilled();
  });

  it('halt visibly on an event that they cannot apply, and go on once they can', async () => {
    const { position } = await orders.record('Poisoned', 'bad');
    await orders.record('Placed', 'behind-bad');
    await eventually(async () => {
      const response = await orders.fetch('/readyz');
      expect([response.status, (await response.json()).checks.projector]).toEqual([
        503,
        `halted after event ${position - 1}`,
      ]);
    });
    expect(await (await orders.fetch('/metrics')).text()).toMatch(/lag_events 2\n[^]*projector_halted 1\n/);
    expect(await orders.open()).toEqual([]);
    expect((await orders.fetch('/healthz')).status).toBe(200);

    orders.behaviour.immune = true;
    await allFilled();
    expect(await orders.history('behind-bad')).toEqual(['Placed', 'Filled']);
    expect((await orders.fetch('/readyz')).status).toBe(200);
  });
});

describe('metrics', () => {
  it('name clusters only to the holder of the token', async () => {
    orders.metrics.gauge('named', 'help', ['cluster'], async () => [{ labels: { cluster: 'prod-east' }, value: 3 }]);
    const scrape = (token: string) => orders.fetch('/metrics', { authorization: `Bearer ${token}` });
    expect(await (await orders.fetch('/metrics')).text()).not.toContain('prod-east');
    expect(await (await scrape(METRICS_TOKEN)).text()).toContain('named{cluster="prod-east"} 3');
    expect((await scrape('wrong')).status).toBe(401);
  });

  it('leave out a value that cannot be read, rather than report 0', async () => {
    orders.metrics.value('unreadable', 'help', () => Promise.reject(new Error('down')));
    const text = await (await orders.fetch('/metrics')).text();
    expect(text).toMatch(/^tierline_log_position \d+$/m);
    expect(text).not.toMatch(/^unreadable/m);
  });
});

it('logs a request under its id, without its query', async () => {
  const response = await orders.fetch('/nowhere?code=secret-code', { 'x-request-id': 'trace-1' });
  expect(response.headers.get('x-request-id')).toBe('trace-1');
  await eventually(() =>
    expect(orders.lines.find(({ requestId }) => requestId === 'trace-1')).toMatchObject({
      path: '/nowhere',
      status: 404,
    }),
  );
  expect(JSON.stringify(orders.lines)).not.toContain('secret-code');
});

it('shuts down though a client has stalled in the middle of a request', async () => {
  const socket = connect(Number(orders.url.port), orders.url.hostname);
  const headers = ['Host: tierline', 'Content-Type: application/json', 'Content-Length: 9', 'Expect: 100-continue'];
  socket.write(['POST /nowhere HTTP/1.1', ...headers, '', ''].join('\r\n'));
  await once(socket, 'data');
  await Promise.all([orders.stop(), once(socket, 'close')]);
  expect(socket.destroyed).toBe(true);
  await start();
});
