import { describe, expect, it } from 'vitest';
import { Blobs, EventStore, IdempotencyKeyReused, NewerData, UnstorableText } from './index.ts';
import { SNAPSHOT_EVERY } from './states.ts';
import { add, added, ADMIN, tally, useStore } from './testing/tally.ts';

const t = useStore();
const times = <T>(count: number, act: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => act(index)));
/** Stores share nothing but the database, as the stores of several processes do. */
const rivals = () => {
  const stores = [t.store, new EventStore(t.db, {}), new EventStore(t.db, {})];
  return (index: number) => stores[index % stores.length]!;
};

describe('appending', () => {
  it('records who, when and in which request', async () => {
    const before = Date.now();
    const { position } = await t.store.execute({ actor: 'reviewer', requestId: 'r1' }, (work) =>
      work.append(tally, 'who', [added(2, 'ü 🚦')]),
    );
    const [recorded] = await t.store.readStream(tally, 'who');
    expect(recorded).toMatchObject({ position, streamVersion: 1, actor: 'reviewer', requestId: 'r1' });
    expect(recorded!.event).toEqual(added(2, 'ü 🚦'));
    expect(recorded!.at.getTime()).toBeGreaterThanOrEqual(before);
    expect(recorded!.at.getTime()).toBeLessThanOrEqual(Date.now());
  });

  it('lets each of many concurrent commands see all those before it', async () => {
    const store = rivals();
    const receipts = await times(60, (i) => add(store(i), 'hot', 1));
    expect(receipts.map(({ result }) => result).sort((a, b) => a - b)).toEqual(receipts.map((_, i) => i + 1));
  });

  it('never shows a reader a gap in the positions', async () => {
    const store = rivals();
    const start = await t.store.head();
    const writing = times(150, (i) => add(store(i), `own-${i}`, 1, 2));
    const seen: number[] = [];
    while (seen.at(-1) !== start + 300) {
      seen.push(...(await t.store.readAll({ after: seen.at(-1) ?? start })).map(({ position }) => position));
    }
    await writing;
    expect(seen).toEqual(Array.from({ length: 300 }, (_, i) => start + i + 1));
  });

  it('decides again when a stream that it only read has moved', async () => {
    const limits: number[] = [];
    await t.store.execute(ADMIN, async (work) => {
      limits.push(await work.load(tally, 'limit'));
      if (limits.length === 1) await add(new EventStore(t.db, {}), 'limit', 5);
      await work.decide(tally, 'spent', () => [added(limits.at(-1)!)]);
    });
    expect(limits).toEqual([0, 5]);
    expect((await t.store.readStream(tally, 'spent')).map(({ event }) => event.amount)).toEqual([5]);
  });

  it('lets only one of several commands through when each guards what the others write', async () => {
    const store = rivals();
    const ids = ['a', 'b', 'c'].map((id) => `exclusive-${id}`);
    await times(3, (i) =>
      store(i).execute(ADMIN, async (work) => {
        const all = await Promise.all(ids.map((id) => work.load(tally, id)));
        if (all.every((sum) => sum === 0)) work.append(tally, ids[i]!, [added(1)]);
      }),
    );
    expect((await Promise.all(ids.map((id) => t.store.load(tally, id)))).filter(Boolean)).toEqual([1]);
  });

  it('writes nothing of a command that is refused, and uses up no number', async () => {
    const head = await t.store.head();
    const refused = t.store.execute(ADMIN, async (work) => {
      work.append(tally, 'refused', [added(await work.next('refused'))]);
      throw new Error('no');
    });
    await expect(refused).rejects.toThrow('no');
    expect(await t.store.head()).toBe(head);
    expect((await t.store.execute(ADMIN, (work) => work.next('refused'))).result).toBe(1);
  });

  it('numbers concurrent commands without gaps or repeats', async () => {
    const store = rivals();
    const receipts = await times(40, (i) => store(i).execute(ADMIN, (work) => work.next('changes')));
    expect(receipts.map(({ result }) => result).sort((a, b) => a - b)).toEqual(receipts.map((_, i) => i + 1));
  });

  it('keeps acknowledged writes while other transactions roll back', async () => {
    const rollBack = (i: number) =>
      t.db.$transaction(async (tx) => {
        await tx.counter.create({ data: { name: `undone-${i}`, value: 1 } });
        await tx.$executeRaw`SELECT 1 / 0`;
      });
    await times(40, (i) => Promise.all([add(t.store, `kept-${i}`, 1), expect(rollBack(i)).rejects.toThrow(/zero/)]));
    expect(await t.db.event.count({ where: { stream: { startsWith: 'tally/kept-' } } })).toBe(40);
    expect(await t.db.counter.count({ where: { name: { startsWith: 'undone-' } } })).toBe(0);
  });

  it('does not fail the commands that share a transaction with one that PostgreSQL refuses', async () => {
    const actors = ['admin', 'admin', 'nul\0', 'admin'];
    const outcomes = await Promise.allSettled(
      actors.map((actor, i) => t.store.execute({ actor }, (work) => work.append(tally, `shared-${i}`, [added(1)]))),
    );
    expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'fulfilled', 'rejected', 'fulfilled']);
  });

  it('never lets an event be changed or removed', async () => {
    await expect(t.db.event.updateMany({ data: { actor: 'nobody' } })).rejects.toThrow('append-only');
    await expect(t.db.event.deleteMany()).rejects.toThrow('append-only');
  });

  it.each(['a\0b', 'half \ud83d', '\\\0'])('refuses text that a read table could not hold: %j', async (note) => {
    const command = t.store.execute(ADMIN, (work) => work.append(tally, 'text', [added(1, note)]));
    await expect(command).rejects.toThrow(UnstorableText);
  });

  it('takes text that only looks like an escape', async () => {
    await t.store.execute(ADMIN, (work) => work.append(tally, 'escape', [added(1, '\\u0000')]));
    expect((await t.store.readStream(tally, 'escape'))[0]!.event.note).toBe('\\u0000');
  });
});

describe('an idempotency key', () => {
  const once = (store: EventStore, id: string, { actor = 'admin', request = 'first' } = {}) =>
    store.execute({ actor, idempotency: { key: id, request } }, (work) => work.decide(tally, id, () => [added(1)]));

  it('makes concurrent retries act once, with one answer', async () => {
    const store = rivals();
    const receipts = await times(12, (i) => once(store(i), 'twins'));
    expect(new Set(receipts.map(({ result, position }) => `${result}@${position}`)).size).toBe(1);
    expect(receipts.filter(({ replayed }) => !replayed)).toHaveLength(1);
    expect(await t.store.load(tally, 'twins')).toBe(1);
  });

  it('gives the first answer to a retry that its twin has caused to be refused', async () => {
    const context = { ...ADMIN, idempotency: { key: 'overtaken', request: 'first' } };
    const receipt = await t.store.execute(context, async () => {
      await once(new EventStore(t.db, {}), 'overtaken');
      throw new Error('already done');
    });
    expect(receipt).toMatchObject({ result: 1, replayed: true });
  });

  it('is refused with another request, and belongs to one actor', async () => {
    await once(t.store, 'scoped');
    await expect(once(t.store, 'scoped', { request: 'second' })).rejects.toThrow(IdempotencyKeyReused);
    expect(await once(t.store, 'scoped', { actor: 'reviewer' })).toMatchObject({ result: 2, replayed: false });
  });

  it('is forgotten only once it is old', async () => {
    await once(t.store, 'old');
    await t.store.forgetIdempotencyKeys(new Date(Date.now() - 60_000));
    expect((await once(t.store, 'old')).replayed).toBe(true);
    await t.store.forgetIdempotencyKeys(new Date(Date.now() + 60_000));
    expect((await once(t.store, 'old')).replayed).toBe(false);
  });
});

describe('reading', () => {
  it('upcasts old events, and refuses those of a newer program', async () => {
    const newer = new EventStore(t.db, { Added: [({ amount }) => ({ amount: Number(amount) * 100 })] });
    await add(t.store, 'cents', 3);
    await add(newer, 'cents', 50);
    expect(await newer.load(tally, 'cents')).toBe(350);
    await expect(t.store.load(tally, 'cents')).rejects.toThrow(NewerData);
  });

  it('goes on from a snapshot after a restart, unless the fold has changed', async () => {
    let folded = 0;
    const counted = { ...tally, evolve: (sum: number) => (folded++, sum + 1) };
    await add(t.store, 'long', ...Array<number>(SNAPSHOT_EVERY).fill(1));
    await new EventStore(t.db, {}).load(counted, 'long');
    const snapshot = await t.db.snapshot.findUniqueOrThrow({ where: { stream: 'tally/long' } });
    expect(snapshot.streamVersion).toBe(SNAPSHOT_EVERY);

    await new EventStore(t.db, {}).execute(ADMIN, (work) => work.decide(counted, 'long', () => [added(1)]));
    folded = 0;
    expect(await new EventStore(t.db, {}).load(counted, 'long')).toBe(SNAPSHOT_EVERY + 1);
    expect(folded).toBe(1);
    const doubled = { ...tally, evolve: (sum: number) => sum + 2 };
    expect(await new EventStore(t.db, {}).load(doubled, 'long')).toBe(2 * (SNAPSHOT_EVERY + 1));
  });
});

describe('blobs', () => {
  const V1 = { name: 'list', upcasters: [] };
  const V2 = { name: 'list', upcasters: [(v1) => ({ ...v1, routes: [] })] };
  const V3 = { name: 'list', upcasters: [...V2.upcasters, (v2) => ({ ...v2, count: v2.routes.length })] };

  it('are stored once, compressed, and read back whole', async () => {
    const blobs = new Blobs(t.db);
    const value = Array.from({ length: 200_000 }, (_, i) => ({ name: `pod-${(i * 7919) % 100_003}` }));
    const hashes = await times(3, () => blobs.put(V1, value));
    const rows = await t.db.blob.findMany();
    expect(rows.map(({ hash }) => hash)).toEqual([...new Set(hashes)]);
    expect(rows[0]!.content.length).toBeLessThan(JSON.stringify(value).length / 3);
    expect(JSON.stringify(await blobs.get(V1, hashes[0]!))).toBe(JSON.stringify(value));
  });

  it('of version 1 are named by the hash of their bare JSON', async () => {
    const hash = await new Blobs(t.db).put(V1, { a: 1, b: 2 });
    expect(hash).toBe('43258cff783fe7036d8a43033f830adfc60ec037382473548ac742b888292777');
  });

  it('take the steps that they lack when they are read', async () => {
    const blobs = new Blobs(t.db);
    expect(await blobs.get(V3, await blobs.put(V1, { pods: 1 }))).toEqual({ pods: 1, routes: [], count: 0 });
    expect(await blobs.get(V3, await blobs.put(V2, { routes: ['a'] }))).toEqual({ routes: ['a'], count: 1 });
    expect(await blobs.text(V3, await blobs.put(V3, { count: 7 }))).toBe('{"count":7}');
  });

  it('of a later version are refused', async () => {
    const blobs = new Blobs(t.db);
    await expect(blobs.get(V2, await blobs.put(V3, {}))).rejects.toThrow(
      'This data was written by a newer Tierline: it holds version 3 of the blob list. Upgrade Tierline to open it.',
    );
  });
});
