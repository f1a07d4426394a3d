import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { lookUpOn } from './look-up.ts';
import { outageOf } from './outage.ts';
import { add, useStore } from './testing/tally.ts';

const t = useStore();
const eventsOf = (stream) => t.db.lookUp`SELECT * FROM events WHERE stream = ${stream} ORDER BY position`;

it('gives the rows that Prisma gives, on every connection', async () => {
  await add(t.store, "it's; --", 1);
  await add(t.store, "it's; --", 2);
  const expected = await t.db.event.findMany({ orderBy: { position: 'asc' } });
  expect(expected).toHaveLength(2);
  const found = await Promise.all(Array.from({ length: 30 }, () => eventsOf(expected[0].stream)));
  expect(found).toEqual(found.map(() => expected));
  expect(await eventsOf('other')).toEqual([]);
});

it('tells a database that is away from a query that is wrong', async () => {
  const emptyFolder = await mkdtemp(join(tmpdir(), 'tierline-test-'));
  onTestFinished(() => rm(emptyFolder, { recursive: true }));
  const away = lookUpOn(new pg.Pool({ host: emptyFolder, user: 'tierline' }), { prepare: true });
  await expect(away`SELECT 1`).rejects.toSatisfy((error) => outageOf(error) === 'unreachable');
  await expect(t.db.lookUp`SELECT * FROM nowhere`).rejects.not.toSatisfy((error) => outageOf(error) === 'unreachable');
});

it.each([false, true])('takes a proxy that hangs up for an outage (TLS: %s)', async (ssl) => {
  const proxy = createServer((socket) => {
    const hangUp = () => socket.once('data', () => socket.end());
    if (ssl) socket.once('data', () => hangUp().write('S'));
    else hangUp();
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const { port } = proxy.address() as AddressInfo;
  const away = lookUpOn(new pg.Pool({ host: '127.0.0.1', port, user: 'tierline', ssl }), { prepare: true });
  await expect(away`SELECT 1`).rejects.toSatisfy((error) => outageOf(error) === 'unreachable');
});
