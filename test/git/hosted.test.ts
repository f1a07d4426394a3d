import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { startServer, tempDir, until } from '../support/index.ts';
import { ADOPTED, createCluster, fileOf } from './cluster.ts';
import { Hosting } from './hosting.ts';
import { Remote } from './remote.ts';

const TOKEN = 'secret-of-the-forge';
const credentials = join(await tempDir({ credentials: '' }), 'credentials');
const server = await startServer({
  env: { TIERLINE_GIT_CREDENTIALS_FILE: credentials, TIERLINE_GIT_POLL_SECONDS: '1', TIERLINE_LOG_LEVEL: 'debug' },
});
afterAll(() => server.stop());
const { admin } = server;
const people = { admin, reviewer: await server.user('reviewer', 'reviewer') };

async function host() {
  const hosting = await new Hosting(await Remote.create(), TOKEN).start();
  onTestFinished(() => hosting.stop());
  return hosting;
}

const trust = ({ origin }: Hosting) =>
  appendFile(credentials, `${origin.replace('//', `//tierline:${TOKEN}@`)}/team\n`);

async function expectNoSecretIn(cluster: string) {
  const answers = [await admin.get(`/clusters/${cluster}/git`), await admin.get(`/audit?cluster=${cluster}`)];
  for (const secret of [TOKEN, btoa(`tierline:${TOKEN}`)]) {
    expect(JSON.stringify(answers) + server.log()).not.toContain(secret);
  }
}

it('pushes over HTTP once it has a credential, and sends that to no other host', async () => {
  const [ours, other] = [await host(), await host()];
  const cluster = await createCluster(people, 'http', { url: ours.url });
  await cluster.fails(/TIERLINE_GIT_CREDENTIALS/);
  await trust(ours);
  await cluster.is('up-to-date');
  expect(await ours.remote.files()).toEqual(['kustomization.yaml', ADOPTED]);

  ours.intercept = ({ url }, response) => Boolean(response.writeHead(302, { location: other.origin + url }).end());
  await cluster.fails(/302/);
  expect(other.authorizations).toEqual([]);

  ours.intercept = ({ headers }, response) =>
    Boolean(response.writeHead(403, { 'content-type': 'text/plain' }).end(`No ${TOKEN} ${headers.authorization}`));
  await cluster.fails(/No \[hidden\] Basic \[hidden\]/);
  await expectNoSecretIn('http');

  await cluster.retarget({ url: other.url });
  await cluster.fails(/TIERLINE_GIT_CREDENTIALS/);
  expect(new Set(other.authorizations)).toEqual(new Set([undefined]));
  await cluster.retarget(null);
});

describe.each(['github', 'gitlab'])('requests on %s', (service) => {
  async function setUp(name: string) {
    const hosting = await host();
    await trust(hosting);
    await hosting.remote.commit('Start', { 'README.md': '' });
    const cluster = await createCluster(people, name);
    await admin.json('cluster', 'set', name, '--git-url', hosting.url, '--git-pull-requests', service);
    const request = async (number: number) => {
      await cluster.when((it) => it.state === 'awaiting-merge' && it.request.number === number, `request ${number}`);
      return hosting.requests[number - 1]!;
    };
    await hosting.merge(await request(1));
    await cluster.is('up-to-date');
    return { hosting, cluster, request };
  }

  it('opens one for each change in turn, with its impact, and knows a squashed merge by content', async () => {
    const { hosting, cluster, request } = await setUp(service);
    hosting.losesAnswer = true;
    await hosting.remote.git('branch', service === 'github' ? 'tierline' : 'tierline/gitlab', 'main');
    const id = await cluster.open(9100, '/merge @everyone');
    await cluster.open(9200);
    const first = await request(2);
    expect(hosting.requests).toHaveLength(2);
    expect(first).toMatchObject({ base: 'main', title: `[${service}] /merge @everyone` });
    expect(first.body).toMatch(/Opens 1 connection[^]*\| monitoring\/prometheus \| shop\/web \| .*9100/);
    expect(first.body).toMatch(/Opens, for any pod\*\*\n\n- .*monitoring.*9100/);
    expect(await cluster.deliveryOf(id)).toMatchObject({ state: 'awaiting-merge', export: { request: { number: 2 } } });

    await hosting.merge(first);
    await hosting.merge(await request(3));
    await cluster.is('up-to-date');
    expect(await hosting.remote.subjects()).toEqual(['Start', 'Squashed 1', 'Squashed 2', 'Squashed 3']);
    expect((await cluster.deliveryOf(id)).export.commit).toBe(await hosting.remote.git('rev-parse', 'main~'));
    await expectNoSecretIn(service);
    await cluster.retarget(null);
  });

  it('does not undo a merge that it had not yet seen when the target was changed', async () => {
    const { hosting, cluster, request } = await setUp(`${service}-retarget`);
    await cluster.open(9100);
    const open = await request(2);
    await cluster.open(9200);
    hosting.intercept = (_, response) => Boolean(response.writeHead(503).end());
    await cluster.fails(/503/);
    await hosting.merge(open);
    await cluster.retarget({ url: hosting.url });
    hosting.intercept = undefined;
    await cluster.is('up-to-date');
    expect((await hosting.remote.subjects()).slice(0, -1)).toEqual(['Start', 'Squashed 1', 'Squashed 2']);
    expect(await hosting.remote.files()).toEqual(expect.arrayContaining([fileOf(9100), fileOf(9200)]));
    await cluster.retarget(null);
  });

  it('shows a closed one, moves on with the next change, and replaces one that is in conflict', async () => {
    const { hosting, cluster, request } = await setUp(`${service}-closed`);
    const id = await cluster.open(9100);
    (await request(2)).state = 'closed';
    await cluster.fails(/\/2 is closed/);
    expect((await cluster.deliveryOf(id)).export).toMatchObject({
      state: 'export-failing',
      request: { state: 'closed' },
    });

    await cluster.open(9200);
    const carrier = await request(3);
    expect(carrier.body).toContain('also brings earlier changes');
    // A refusal for the rate limit does not mean that the request cannot be closed.
    hosting.intercept = ({ method }, response) => {
      if (method !== 'PATCH' && method !== 'PUT') return false;
      hosting.intercept = undefined;
      return Boolean(response.writeHead(service === 'github' ? 403 : 429, { 'retry-after': 1 }).end());
    };
    await hosting.remote.commit('Tinker', (dir) => appendFile(join(dir, 'kustomization.yaml'), '  - mine.yaml\n'));
    await until(() => carrier.state === 'closed', 'the request in conflict to be closed');
    await hosting.merge(await request(4));
    await cluster.is('up-to-date');
    expect(await hosting.remote.files()).toEqual(expect.arrayContaining([fileOf(9100), fileOf(9200)]));
    expect((await cluster.deliveryOf(id)).state).toBe('exported');
    await cluster.retarget(null);
  });
});
