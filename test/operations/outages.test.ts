import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { canMountDisk, findProgram, mountDisk, startPgBouncer, startPostgres } from '#services';
import { createStorage } from '../../libs/event-store/testing/storage.ts';
import { Caller, tempDir, TestServer, until } from '../support/index.ts';
import { approve, opening, setUpShop } from './shop.ts';

const hasPostgres = Boolean(findProgram('initdb') && findProgram('pgbouncer'));
if (!hasPostgres) console.warn('Skipping the test of a failover: it needs PostgreSQL and PgBouncer installed.');
const hasDisk = canMountDisk();
if (!hasDisk) console.warn('Skipping the test of a full disk: it needs user namespaces.');

const probe = async ({ url }: TestServer, path: string) => (await fetch(url + path)).json() as Promise<any>;

it.runIf(hasPostgres)('behind PgBouncer, a failover that loses a merge ends the server, and Git follows', async () => {
  const primary = await startPostgres();
  const pooler = await startPgBouncer(primary.url, ['server_login_retry=1']);
  const folder = await tempDir();
  const env = { DATABASE_URL: pooler.url, REDIS_URL: '' };
  const server = new TestServer({ dataDir: join(folder, 'data'), env, remove: async () => {} }, {});
  onTestFinished(async () => {
    await Promise.all([server.kill(), pooler.remove(), primary.remove()]);
  });
  await server.start();
  const { admin } = server;
  const member = new Caller(server, await setUpShop(admin));

  const remote = join(folder, 'policies.git');
  const git = (...args: string[]) => execFileSync('git', ['--git-dir', remote, ...args], { encoding: 'utf8' }).trim();
  git('init', '--quiet', '--bare');
  await admin.patch('/clusters/prod/settings', { git: { url: remote } });
  const exported = () => until(async () => (await admin.get('/clusters/prod/git')).state === 'up-to-date');
  const merge = async (port: number) => {
    const headers = { 'x-request-id': `open-${port}` };
    const { body } = await member.request('POST', '/clusters/prod/changes', { body: opening(port), headers });
    await approve(admin, body.id);
    await exported();
    return body.id;
  };
  await exported();
  const before = git('rev-parse', 'main^{tree}');

  const standby = await primary.startStandby();
  onTestFinished(() => standby.remove());
  await standby.stop();
  const lost = await merge(7001);
  await standby.takeOver(primary);
  expect(await until(() => server.exitCode)).toBe(2);
  await until(() => server.log().includes('PostgreSQL has failed over'));
  expect(server.log()).toMatch(
    /"type":"ChangeSubmitted".*"actor":"shop-dev","requestId":"open-7001".*has lost this event/,
  );

  await server.start();
  await until(() => git('rev-parse', 'main^{tree}') === before, 'the lost merge to be undone');
  expect(git('log', '-1', '--format=%s', 'main')).toMatch(/^\[prod\] Return to revision \d+$/);
  expect(await merge(7002)).toBe(lost);
  expect(git('grep', '--only-matching', '-h', '700[12]', 'main')).toMatch(/^(7002\n?)+$/);
  expect((await admin.get('/clusters/prod/git')).handEdits).toEqual([]);
});

it.runIf(hasDisk)('the embedded database refuses commands on a full disk, and keeps what it acknowledged', async () => {
  const [disk, template] = await Promise.all([mountDisk(128), createStorage({ embedded: true })]);
  const dataDir = join(disk.path, 'data');
  await cp(template.dataDir, dataDir, { recursive: true });
  const server = new TestServer({ ...template, dataDir }, {});
  onTestFinished(() => server.stop().then(() => disk.remove()));
  await server.start();
  const acknowledged: string[] = [];
  const create = async () => {
    const name = `c${randomBytes(8).toString('hex')}`;
    const answer = await server.admin.request('POST', '/clusters', { body: { name } });
    if (answer.status < 300) acknowledged.push(name);
    return answer;
  };

  await disk.fill();
  expect(await probe(server, '/readyz')).toMatchObject({ ready: false, checks: { database: 'full' } });
  const refusal = await until(async () => [await create()].find(({ status }) => status >= 300));
  // Either the log or the read tables may be the first to need a new page.
  expect([refusal.status, refusal.body.detail]).toEqual([503, expect.stringContaining('disk is full')]);
  expect(await probe(server, '/healthz')).toEqual({ alive: true });

  await disk.free();
  await until(async () => (await probe(server, '/readyz')).ready);
  expect((await create()).status).toBe(201);
  const { items } = await server.admin.get('/clusters?limit=200');
  expect(items.map(({ name }: any) => name)).toEqual(expect.arrayContaining(acknowledged));
});
