import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, it } from 'vitest';
import { chainHash } from './events.ts';
import { type Anchor, Blobs, createBackup, restoreBackup, type Transaction, verifyLog } from './index.ts';
import { add, added, ADMIN, tally, useStore } from './testing/tally.ts';

const source = useStore({ embedded: true });
const target = useStore();
const RETRIED = { ...ADMIN, idempotency: { key: 'key', request: 'request' } };
const NOTE = 'line\nseparator\u2028ü';
const LIST = { name: 'list', upcasters: [() => 'not for version 2'] };
let backup: Buffer;
let blob: string;

beforeAll(async () => {
  blob = await new Blobs(source.db).put(LIST, { pods: ['web'] });
  await source.store.execute(RETRIED, (work) => (work.append(tally, 'a', [added(5, NOTE)]), work.next('changes')));
  await add(source.store, 'b', ...Array<number>(1199).fill(1));
  backup = await buffer(createBackup(source.db));
});

describe('verifying', () => {
  /** What is found after `tamper`, which is then undone. */
  async function faultsAfter(tamper: string | ((tx: Transaction) => Promise<unknown>), anchor?: Anchor) {
    const undone = source.db.$transaction(async (tx) => {
      await tx.$executeRaw`SET LOCAL session_replication_role = replica`;
      await (typeof tamper === 'string' ? tx.$executeRawUnsafe(tamper) : tamper(tx));
      throw new Error('undo', { cause: (await verifyLog(tx, anchor)).faults });
    });
    return undone.catch((error) => error.cause);
  }

  it('finds nothing wrong with an untouched log', async () => {
    expect(await verifyLog(source.db)).toMatchObject({ head: { position: 1200 }, blobs: 1, faults: [] });
  });

  it.each([
    [`UPDATE events SET data = '{"amount":9}' WHERE position = 7`, 'Event 7 does not match its hash.'],
    [`UPDATE events SET actor = 'reviewer' WHERE position = 1100`, 'Event 1100 does not match its hash.'],
    [`UPDATE events SET at = at - interval '1 day' WHERE position = 1`, 'Event 1 does not match its hash.'],
    ['DELETE FROM events WHERE position = 7', 'Event 7 is missing.'],
    ['DELETE FROM events WHERE position > 1197', 'Events 1198 to 1200 are missing.'],
    ['UPDATE counters SET value = 1', 'Event 1200 lies past the counted end of the log.'],
    [`UPDATE blobs SET content = 'x'`, expect.stringMatching(/^Blob \w+ does not match/)],
  ])('finds %s', async (sql, fault) => {
    expect(await faultsAfter(sql)).toEqual([fault]);
  });

  it('needs an anchor to find a chain that was computed anew', async () => {
    const forge = async (tx: Transaction) => {
      const [last, before] = await tx.event.findMany({ orderBy: { position: 'desc' }, take: 2 });
      const hash = chainHash(before!.hash, { ...last!, actor: 'reviewer' });
      await tx.event.update({ where: { position: last!.position }, data: { actor: 'reviewer', hash } });
    };
    const { head } = await verifyLog(source.db);
    expect(await faultsAfter(forge)).toEqual([]);
    expect(await faultsAfter(forge, head)).toEqual([expect.stringContaining("anchor's hash")]);
    expect(await faultsAfter('SELECT 1', head)).toEqual([]);
  });
});

describe('restoring', () => {
  const restore = (bytes: Buffer, blobKinds = [LIST]) =>
    restoreBackup(target.db, Readable.from(bytes), { upcasters: {}, blobKinds });
  const edited = (from: RegExp | string, to: string) => gzipSync(gunzipSync(backup).toString().replace(from, to));

  it.each([
    ['cut short', () => backup.subarray(0, -20), 'damaged'],
    ['empty', () => gzipSync(''), 'incomplete'],
    ['not gzip', () => Buffer.from('kind: NetworkPolicy'), 'not a Tierline backup'],
    ['some other gzip file', () => gzipSync('{}\n'), 'not a Tierline backup'],
    ['without a blob', () => edited(/{"kind":"blob".*\n/, ''), 'incomplete'],
    ['with a broken line', () => edited('"kind":"event"', '"kind":'), 'line 4 is damaged'],
    ['with an edited event', () => edited('"actor":"admin"', '"actor":"other"'), 'Event 1 does not match'],
    ['in a newer format', () => edited('"format":1', '"format":2'), 'newer Tierline'],
    ['of a newer release', () => edited('"program":"', '"program":"9'), 'newer Tierline'],
    ['with a newer event', () => edited('"typeVersion":1', '"typeVersion":2'), 'newer Tierline'],
  ])('refuses a backup that is %s, and keeps nothing of it', async (_name, bytes, reason) => {
    await expect(restore(bytes())).rejects.toThrow(reason);
    expect([await target.store.head(), await target.db.event.count(), await target.db.blob.count()]).toEqual([0, 0, 0]);
  });

  it.each([[[]], [[{ ...LIST, upcasters: [] }]]])('refuses a blob that is newer than %j', async (kinds) => {
    await expect(restore(backup, kinds)).rejects.toThrow('newer Tierline: it holds version 2 of the blob list');
    expect([await target.store.head(), await target.db.blob.count()]).toEqual([0, 0]);
  });

  it('brings back the log, blobs, numbers and idempotency keys, and the chain goes on', async () => {
    expect(await restore(backup)).toEqual(await verifyLog(source.db));
    expect(await target.store.readAll()).toEqual(await source.store.readAll());
    expect(await new Blobs(target.db).get(LIST, blob)).toEqual({ pods: ['web'] });
    expect(await target.store.execute(RETRIED, () => 0)).toEqual({ result: 1, position: 1, replayed: true });
    expect((await target.store.execute(ADMIN, (work) => work.next('changes'))).result).toBe(2);
    await add(target.store, 'a', 1);
    expect(await verifyLog(target.db)).toMatchObject({ head: { position: 1201 }, faults: [] });
  });

  it('never overwrites', async () => {
    await expect(restore(backup)).rejects.toThrow('already holds 1201 events');
  });
});
