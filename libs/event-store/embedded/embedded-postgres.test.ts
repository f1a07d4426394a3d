import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { cp, mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { canMountDisk, mountDisk } from '#services';
import { EventStore, outageOf, packagePath, Storage, verifyLog } from '../index.ts';
import { createStorage, type TestStorage } from '../testing/storage.ts';
import { add } from '../testing/tally.ts';
import { lockFolder } from './folder-lock.ts';
import { keepUp } from './upkeep.ts';

vi.setConfig({ testTimeout: 180_000 });
const eventually = (condition: () => boolean) => vi.waitUntil(condition, { timeout: 120_000, interval: 5 });

let place: TestStorage;
beforeEach(async () => void (place = await createStorage({ embedded: true })));
afterEach(() => place.remove());

function startWriter(dataDir: string) {
  const child = spawn(process.execPath, [packagePath('libs/event-store/testing/writer.mjs'), dataDir], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(child, 'close');
  const acknowledged: number[] = [];
  createInterface(child.stdout).on('line', (line) => acknowledged.push(Number(line)));
  const kill = async () => {
    child.kill('SIGKILL');
    await closed;
  };
  onTestFinished(kill);
  return { acknowledged, kill };
}

async function open(dataDir: string) {
  const storage = await Storage.open({ dataDir });
  onTestFinished(() => storage.close());
  return storage;
}

it('keeps every acknowledged command, whole, through kill after kill', async () => {
  const acknowledged: number[] = [];
  for (const count of [1, 40, 15]) {
    const writer = startWriter(place.dataDir);
    await eventually(() => writer.acknowledged.length >= count);
    await writer.kill();
    acknowledged.push(...writer.acknowledged);
  }
  const { head, faults } = await verifyLog((await open(place.dataDir)).db);
  expect(faults).toEqual([]);
  // A lost command would have had its positions given out again.
  expect(new Set(acknowledged).size).toBe(acknowledged.length);
  expect(head.position).toBeGreaterThanOrEqual(Math.max(...acknowledged));
  expect(head.position % 2).toBe(0);
});

it('survives kills during its first start, in a folder that only its owner can read', async () => {
  const dataDir = join(place.dataDir, 'first', 'start');
  for (const sign of ['locks', 'postgres.new/PG_VERSION', 'postgres']) {
    const writer = startWriter(dataDir);
    await eventually(() => existsSync(join(dataDir, sign)));
    await writer.kill();
  }
  const { db } = await open(dataDir);
  expect((await add(new EventStore(db, {}), 'new', 2)).result).toBe(2);
  expect(statSync(dataDir).mode & 0o777).toBe(0o700);
});

it('refuses a second process, and leaves the first at work', async () => {
  const writer = startWriter(place.dataDir);
  await eventually(() => writer.acknowledged.length > 0);
  await expect(Storage.open(place)).rejects.toThrow(`Another Tierline process is using ${place.dataDir}`);
  const before = writer.acknowledged.length;
  await eventually(() => writer.acknowledged.length > before);
});

it('gives its lock to one of many at once, however long the path', async () => {
  const folder = join(place.dataDir, 'long-'.repeat(40));
  await mkdir(join(folder, 'locks'), { recursive: true });
  await writeFile(join(folder, 'locks', 'stale'), '');
  const attempts = await Promise.allSettled(Array.from({ length: 4 }, () => lockFolder(folder)));
  const unlocks = attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? [attempt.value] : []));
  expect(unlocks).toHaveLength(1);
  await unlocks[0]!();
  expect(await readdir(join(folder, 'locks'))).toEqual([]);
});

it("flushes commits to disk, and keeps one session's settings and open transaction from the next", async () => {
  const storage = await open(place.dataDir);
  const careless = await storage.createPool(1, { synchronous_commit: 'off' }).connect();
  await careless.query("BEGIN; INSERT INTO counters VALUES ('abandoned', 1)");
  careless.release(true);
  expect(
    await storage.db.$queryRaw`
      SELECT current_setting('fsync') AS fsync, current_setting('synchronous_commit') AS commit,
        (SELECT count(*)::int FROM counters) AS counters`,
  ).toEqual([{ fsync: 'on', commit: 'on', counters: 0 }]);
});

it('reuses the room of dead rows after its upkeep', async () => {
  const pool = (await open(place.dataDir)).createPool(1);
  await pool.query("INSERT INTO counters SELECT 'c' || n, n FROM generate_series(1, 2000) n");
  await pool.query('DELETE FROM counters');
  const size = async () => Number((await pool.query("SELECT pg_relation_size('counters') AS size")).rows[0].size);
  expect(await size()).toBeGreaterThan(0);
  await keepUp(pool);
  expect(await size()).toBe(0);
});

it.runIf(canMountDisk())('stops when its WAL finds no room, and opens whole once there is some', async () => {
  const disk = await mountDisk(128);
  const dataDir = join(disk.path, 'data');
  await cp(place.dataDir, dataDir, { recursive: true });
  const crashes: Error[] = [];
  const storage = await Storage.open({ dataDir }, (error) => crashes.push(error));
  await add(new EventStore(storage.db, {}), 'kept', 2);
  await disk.fill();
  const overSegments = storage.db.$executeRaw`SELECT pg_logical_emit_message(true, '', repeat('x', 50000000))`;
  expect(await overSegments.catch(outageOf)).toBe('full');
  await eventually(() => crashes.length > 0);
  expect(crashes[0]!.message).toContain('No space left on device');
  await storage.close();

  await disk.free();
  const again = await Storage.open({ dataDir });
  expect((await add(new EventStore(again.db, {}), 'kept', 1)).result).toBe(3);
  await again.close();
  await disk.remove();
});

it('says what to do when the folder cannot be made', async () => {
  await writeFile(join(place.dataDir, 'file'), '');
  await expect(Storage.open({ dataDir: join(place.dataDir, 'file') })).rejects.toThrow(
    /Cannot open the data folder.*--data/,
  );
});
