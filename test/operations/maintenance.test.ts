import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { type Database, Storage } from '#event-store';
import { dumpReadTables } from '../../libs/event-store/testing/dump.ts';
import { createStorage, type TestStorage } from '../../libs/event-store/testing/storage.ts';
import { Caller, runCli, tempDir, TestServer } from '../support/index.ts';
import { approve, opening, setUpShop } from './shop.ts';

const METRICS_TOKEN = 'metrics-token-for-tests';

// The source is always embedded. With TEST_DATABASE_URL set, the restore is therefore a move to PostgreSQL.
let server: TestServer;
let backups: string;

const on = ({ dataDir, databaseUrl, env }: TestStorage, ...args: string[]) =>
  runCli(databaseUrl ? args : [...args, '--data', dataDir], { env });

async function withDatabase<T>(act: (db: Database) => Promise<T>) {
  const storage = await Storage.open(server.storage);
  return act(storage.db).finally(() => storage.close());
}

beforeAll(async () => {
  backups = await tempDir();
  server = new TestServer(await createStorage({ embedded: true }), { env: { TIERLINE_METRICS_TOKEN: METRICS_TOKEN } });
  await server.start();
  const member = new Caller(server, await setUpShop(server.admin));
  await approve(server.admin, (await member.post('/clusters/prod/changes', opening(9100))).id);
});
afterAll(() => server.stop());

it('backs up a running server, and restores it elsewhere with its history and its tokens', async () => {
  const file = join(backups, 'online.jsonl.gz');
  const viewer = await server.user('viewer', 'viewer');
  expect((await viewer.cli('backup', file, '--online')).code).toBe(2);
  expect(await server.admin.json('backup', file, '--online')).toEqual({ file, bytes: statSync(file).size });
  expect(statSync(file).mode & 0o777).toBe(0o600);

  const copy = new TestServer(await createStorage(), { env: { TIERLINE_ADMIN_TOKEN: undefined } });
  onTestFinished(() => copy.stop());
  expect(await on(copy.storage, 'restore', file)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Restored'),
  });
  expect(await on(copy.storage, 'restore', file)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('never overwrites'),
  });

  await copy.start();
  const next = await new Caller(copy, server.admin.token).post('/clusters/prod/changes', opening(9200));
  expect(next.id).toBe(2);
  const restored = new Caller(copy, viewer.token);
  for (const path of ['/changes/1', '/clusters/prod/revisions', '/clusters/prod/bundle']) {
    expect(await restored.get(path)).toEqual(await viewer.get(path));
  }
});

it('starts and merges a change with no warning from Node', () => {
  expect(server.log()).not.toMatch(/^\(node:\d+\)/m);
});

it('keeps a second process off the data of a running server', async () => {
  const { code, stderr } = await on(server.storage, 'serve', '--port', '0');
  expect([code, stderr]).toEqual([2, expect.stringContaining('Another Tierline process is using')]);
});

it('reports changes by status, but only to the holder of the metrics token', async () => {
  const scrape = async (headers = {}) => (await fetch(`${server.url}/metrics`, { headers })).text();
  expect(await scrape()).not.toContain('prod');
  const named = await scrape({ authorization: `Bearer ${METRICS_TOKEN}` });
  expect(named).toContain('tierline_changes{cluster="prod",status="merged"} 1\n');
  expect(named).toContain('tierline_changes{cluster="prod",status="blocked"} 0\n');
  expect(named).toMatch(/^tierline_job_seconds_count{job="evaluate",outcome="done"} [1-9]/m);
});

it('has every metric documented', async () => {
  const scraped = await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${METRICS_TOKEN}` } });
  const page = readFileSync(new URL('../../docs/operations.md', import.meta.url), 'utf8');
  const served = (await scraped.text()).match(/(?<=^# TYPE )tierline_\w+/gm);
  expect(new Set(page.match(/(?<=`)tierline_\w+(?=`)/g))).toEqual(new Set(served));
});

it('backs up a stopped server, but never over another file or from a mistyped folder', async () => {
  await server.kill('SIGTERM');
  expect(server.log()).not.toMatch(/"level":"(warn|error)"/);
  const file = join(backups, 'offline.jsonl.gz');
  expect((await on(server.storage, 'backup', file)).code).toBe(0);
  expect((await on(server.storage, 'backup', file)).stderr).toContain('already exists');

  const mistyped = join(backups, 'mistyped');
  expect((await runCli(['backup', `${file}.2`, '--data', mistyped])).stderr).toContain('There is no Tierline data in');
  expect(existsSync(mistyped)).toBe(false);
  const twoDatabases = await runCli(['backup', `${file}.2`, '--data', server.dataDir], {
    env: { DATABASE_URL: 'postgresql://unused.invalid/x' },
  });
  expect(twoDatabases.stderr).toContain('Both --data and DATABASE_URL');
  expect(readdirSync(backups).sort()).toEqual(['offline.jsonl.gz', 'online.jsonl.gz']);
});

it('rebuilds read tables that equal the live ones', async () => {
  const live = await withDatabase(async (db) => {
    const tables = await dumpReadTables(db);
    await db.change.deleteMany();
    await db.tenant.updateMany({ data: { namespaces: [] } });
    return tables;
  });
  expect(live.changes).toHaveLength(1);
  expect((await on(server.storage, 'rebuild')).code).toBe(0);
  expect(await withDatabase(dumpReadTables)).toEqual(live);
});

it('verifies the log, and answers no once an event has been edited and the blobs deleted', async () => {
  const { intact, anchor } = JSON.parse((await on(server.storage, 'verify', '-o', 'json')).stdout);
  expect(intact).toBe(true);
  await withDatabase(async (db) => {
    await db.$executeRaw`ALTER TABLE events DISABLE TRIGGER append_only`;
    await db.event.update({ where: { position: 3 }, data: { actor: 'someone-else' } });
    await db.$transaction([db.$executeRaw`SET LOCAL session_replication_role = replica`, db.blob.deleteMany()]);
  });
  const { code, stdout } = await on(server.storage, 'verify', '--anchor', anchor);
  expect([code, stdout]).toEqual([1, expect.stringContaining('Event 3 does not match its hash.')]);
  expect(stdout).toMatch(/Blob \w+, which event \d+ names, is missing/);
});
