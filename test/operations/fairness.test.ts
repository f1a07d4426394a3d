import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { costlyChange } from '../../bench/changes.ts';
import { createCluster } from '../git/cluster.ts';
import { Remote } from '../git/remote.ts';
import { movableClock } from '../requests/clock.ts';
import { files, INVENTORY, newCluster, pod, policy, refusal } from '../review/fixture.ts';
import { startServer, tempDir, type TestServer, until } from '../support/index.ts';

let server: TestServer;
let clock: Awaited<ReturnType<typeof movableClock>>;
let cluster: Awaited<ReturnType<typeof newCluster>>;
let stuck: Awaited<ReturnType<typeof createCluster>>[];
let grant: number;
let failed: number;

const sockets: Socket[] = [];
const silentHost = createServer((socket) => sockets.push(socket.on('error', () => {})));

const propose = async (who, objects) => {
  const content = objects.map((it) => JSON.stringify(it)).join('\n---\n');
  return (await who.post(`${cluster.path}/changes`, { title: 'Costly', files: [{ name: 'a.yaml', content }] })).id;
};
const small = (namespace) => [policy(`${namespace}/small`, undefined, { from: [namespace, 80] })];

async function restartWith(env) {
  await server.kill();
  Object.assign(server.env, env);
  await server.start();
}

beforeAll(async () => {
  clock = await movableClock();
  server = await startServer({ env: { ...clock.env, TIERLINE_GIT_ANSWER_SECONDS: '3600' } });
  cluster = await newCluster(server);
  await once(silentHost.listen(0, '127.0.0.1'), 'listening');
});

afterAll(async () => {
  await server.stop();
  for (const socket of sockets) socket.destroy();
  silentHost.close();
});

it('exports a cluster while four others wait for a Git host that never answers', async () => {
  const { port } = silentHost.address() as { port: number };
  const create = (name, url) => createCluster(cluster, name, { url });
  stuck = await Promise.all(['a', 'b', 'c', 'd'].map((it) => create(it, `git://127.0.0.1:${port}/${it}.git`)));
  await until(() => sockets.length === 4, 'four connections');

  await (await create('fifth', (await Remote.create()).path)).is('up-to-date');
  for (const each of stuck) expect((await each.status()).state).toBe('pending');
});

it("evaluates a small change beside another tenant's costly one, and cancels that when it is withdrawn", async () => {
  const { shopDev, blogDev, submit } = cluster;
  const costly = await propose(shopDev, costlyChange('shop', 150));
  expect((await submit(blogDev, small('blog'))).status).toBe('in-review');
  expect((await shopDev.get(`/changes/${costly}`)).status).toBe('evaluating');

  await shopDev.post(`/changes/${costly}/withdraw`);
  expect((await submit(shopDev, small('shop'))).status).toBe('in-review');
  expect(server.log()).toContain(`"change":${costly},"msg":"Cancelled the evaluation`);
});

describe('with small budgets', () => {
  beforeAll(async () => {
    grant = (await cluster.merge(cluster.blogDev, costlyChange('blog', 5), { expiresAt: clock.inHours(1) })).grant.id;
    await restartWith({ TIERLINE_ANALYSIS_SECONDS: '0.01', TIERLINE_GIT_ANSWER_SECONDS: '1' });
  });

  it('names the Git host as the cause', async () => {
    expect((await stuck[0]!.is('export-failing')).failure.cause).toBe('The Git host did not answer within 1 s.');
  });

  it('blocks a change and refuses a preview, each with a remedy', async () => {
    const { shopDev, rest, path } = cluster;
    failed = await propose(shopDev, costlyChange('shop', 5));
    await rest(failed);
    expect(await shopDev.get(`/changes/${failed}`)).toMatchObject({
      status: 'blocked',
      failure: 'The analysis ran out of time: its budget is 0.01 s.',
      remedy: expect.stringContaining('Split it'),
      actions: expect.arrayContaining(['evaluate']),
    });
    const draft = { files: files(...costlyChange('shop', 5)) };
    expect(await refusal(shopDev, `${path}/dry-run`, draft)).toBe('over-budget');
  });

  it('shows on a grant that its end could not be evaluated', async () => {
    await clock.moveTo(clock.inHours(1));
    const shown = await until(async () => {
      const now = await cluster.blogDev.get(`/grants/${grant}`);
      return now.endFailure && now;
    });
    expect(shown).toMatchObject({ status: 'in-force', endFailure: expect.stringContaining('ran out of time') });
  });
});

describe('with time enough again', () => {
  beforeAll(() => restartWith({ TIERLINE_ANALYSIS_SECONDS: '300' }));

  it('evaluates the failed change only when someone asks', async () => {
    const { shopDev, reimport, rest } = cluster;
    await reimport([...INVENTORY, pod('shop/cache', '10.128.0.9')]);
    expect(await rest(failed)).toMatchObject({ status: 'blocked', stale: false });

    const again = await shopDev.json('change', 'evaluate', String(failed), '--wait');
    expect(again).toMatchObject({ status: 'in-review', version: 1 });
    expect(await refusal(shopDev, `/changes/${failed}/evaluate`)).toBe('not-failed');
  });

  it('ends the grant an hour later', async () => {
    await clock.moveTo(clock.inHours(1));
    await until(async () => (await cluster.admin.get(`/grants/${grant}`)).status === 'expired');
    const { endFailure, history } = await cluster.admin.get(`/grants/${grant}`);
    expect(endFailure).toBeUndefined();
    expect(history.filter(({ kind }) => kind === 'end-failed')).toHaveLength(1);
  });
});

it('stops a task that fills its heap, and not its process', async () => {
  const script = `
    const { Thread } = await import('${new URL('../../dist/apps/server/core/analysis/pool/thread.js', import.meta.url).href}');
    const thread = new Thread({}, 64);
    const module = 'data:text/javascript,export default { run() { for (let list; ; ) list = { list }; } }';
    await thread.run({ module, cacheBytes: 0 }, () => {}).catch((error) => console.log(error.message));
    await thread.stop();`;
  const dir = await tempDir({ 'fill.mjs': script });
  const { stdout } = await promisify(execFile)(process.execPath, ['fill.mjs'], { cwd: dir });
  expect(stdout).toBe('The analysis ran out of memory: its budget is 64 MB.\n');
});
