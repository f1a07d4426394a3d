import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { Storage } from '#event-store';
import { runCli, startServer, tempDir, until } from '../support/index.ts';
import { slackShows, teamsShows } from '../support/chat.ts';

const SECRET = `whsec_${Buffer.from('a signing secret for the tests').toString('base64')}`;
const BARE_SECRET = 'a secret, with no prefix';
const INVENTORY = `
apiVersion: v1
kind: Namespace
metadata: { name: shop }
---
apiVersion: v1
kind: Pod
metadata: { name: web, namespace: shop, labels: { app: web } }
spec: { containers: [{ name: web }] }
status: { phase: Running, podIP: 10.128.0.5 }
`;
const policy = (name, port) => `
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: ${name}, namespace: shop }
spec:
  podSelector: { matchLabels: { app: web } }
  policyTypes: [Ingress]
  ingress: [{ from: [{ podSelector: {} }], ports: [{ port: ${port} }] }]
`;

const received = [];
const statuses = new Map<string, number>();
const receiver = createServer((request, response) => void receive(request, response));

async function receive(request, response) {
  const { url: path, headers } = request;
  const body = await text(request);
  let [status, answer, shown] = [statuses.get(path) ?? 204, '', undefined];
  try {
    if (path.startsWith('/services/')) [status, answer, shown] = [200, 'ok', slackShows(JSON.parse(body))];
    if (path.startsWith('/workflows/')) [status, shown] = [202, teamsShows(JSON.parse(body))];
  } catch (error) {
    [status, answer] = [400, error.message];
  }
  received.push({ path, headers, body, status, shown });
  response.writeHead(status, { location: '/elsewhere', ...(status === 429 && { 'retry-after': 3600 }) }).end(answer);
}

let server, admin, origin;
beforeAll(async () => {
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  origin = `http://127.0.0.1:${(receiver.address() as any).port}`;
  server = await startServer({
    env: {
      TIERLINE_WEBHOOK_SECRET: SECRET,
      TIERLINE_WEBHOOK_SECRET_BARE: BARE_SECRET,
      TIERLINE_PUBLIC_URL: 'https://tierline.example.com',
    },
  });
  admin = server.admin;
  for (const name of ['prod', 'staging']) await admin.post('/clusters', { name });
  await admin.json('cluster', 'import', 'prod', '-f', await tempDir({ 'cluster.yaml': INVENTORY }));
  await admin.post('/clusters/prod/tenants', { name: 'shop', namespaces: ['shop'] });
});
afterAll(async () => {
  await server?.stop();
  receiver.close();
});

const create = (name, more = {}) => admin.post('/webhooks', { name, url: `${origin}/${name}`, ...more });
const deliveries = async (name) => (await admin.get(`/webhooks/${name}/deliveries`)).items.reverse();
/** What reached a path, checked by the standard's own library. */
const noticesAt = (path) =>
  received
    .filter((each) => each.path === path)
    .map(({ body, headers }): any => new Webhook(SECRET).verify(body, headers));

it('tells of each turn that a change takes, once', async () => {
  await admin.json('webhook', 'create', 'all', '--url', `${origin}/all`);
  await create('merges', { types: ['change.merged'] });
  await create('staging', { clusters: ['staging'] });
  const author = await server.user('shop-dev', 'member', { tenant: 'shop' });
  const reviewer = await server.user('reviewer', 'reviewer');
  const heard = (count) => until(() => noticesAt('/all').length >= count, `notice ${count}`);
  const files = (port) => [{ name: 'web.yaml', content: policy('web', port) }];

  const { id } = await author.post('/clusters/prod/changes', { title: 'Close web', files: files(70_000) });
  await heard(1);
  await author.post(`/changes/${id}/revise`, { files: files(80) });
  await heard(2);
  await reviewer.post(`/changes/${id}/comment`, { comment: 'Looking' });
  await reviewer.post(`/changes/${id}/request-changes`, { comment: 'Which clients use it?' });
  await heard(3);
  await reviewer.post(`/changes/${id}/approve`, {});
  await heard(4);

  const types = ['change.blocked', 'change.needs-review', 'change.changes-requested', 'change.merged'];
  expect((await deliveries('all')).map(({ type }) => type)).toEqual(types);
  expect(noticesAt('/all')).toMatchObject([
    { data: { cluster: 'prod', change: id, title: 'Close web', author: 'shop-dev' } },
    { data: { needs: [{ kind: 'tenant', tenant: 'shop', count: 1 }] } },
    {},
    { type: 'change.merged', data: { approvers: ['reviewer'], emergency: false, revision: expect.any(Number) } },
  ]);
  expect(await deliveries('merges')).toMatchObject([{ type: 'change.merged' }]);
  expect(await deliveries('staging')).toEqual([]);
});

const attempted = (name, count = 1) =>
  until(async () => {
    const done = (await deliveries(name)).filter(({ attempts }) => attempts > 0);
    return done.length >= count && done.at(-1);
  }, `attempt ${count} at ${name}`);
const submit = (name, title = name) =>
  admin.post('/clusters/prod/changes', { title, files: [{ name: 'web.yaml', content: policy(name, 70_000) }] });

it('gives Slack and Teams a message with a link, and needs no signing secret for it', async () => {
  const [slack, teams] = ['/services/T1/B1/token', '/workflows/1/triggers/manual/paths/invoke?sig=token'];
  await runCli(['webhook', 'create', 'slack', '--format', 'slack', '--url', '-'], {
    env: admin.env,
    input: `${origin}${slack}\n`,
  });
  await create('teams', { format: 'teams', url: origin + teams, secretVariable: 'TIERLINE_WEBHOOK_SECRET_UNSET' });
  await create('unformatted', { url: `${origin}/services/T1/B2/token` });
  const title = '<!channel> *now* [here](https://example.com)';
  const { id } = await submit('chat', title);

  for (const [name, path] of Object.entries({ slack, teams })) {
    expect(await attempted(name)).toMatchObject({ status: 'delivered' });
    const { shown } = received.find((each) => each.path === path);
    expect(shown.lines.slice(0, 2)).toEqual([`Change ${id} in prod is blocked`, `“${title}”, by admin`]);
    expect(shown.links).toEqual([`https://tierline.example.com/changes/${id}`]);
  }
  expect((await attempted('unformatted')).failure).toMatch(/400 \(no_text\).*format slack/);
});

it('signs with a secret that has no prefix as it is, which the library takes once it is encoded', async () => {
  await create('bare', { secretVariable: 'TIERLINE_WEBHOOK_SECRET_BARE' });
  await admin.post('/webhooks/bare/pings');
  const { body, headers } = await until(() => received.find(({ path }) => path === '/bare'), 'the ping');
  expect(new Webhook(`whsec_${btoa(BARE_SECRET)}`).verify(body, headers)).toMatchObject({ type: 'ping' });
});

it('sends nothing after a 410 until a ping gets through, and nothing before the time of a Retry-After', async () => {
  const goneAt = async () => (await admin.get('/webhooks')).items.find(({ name }) => name === 'gone').goneAt;
  statuses.set('/gone', 410).set('/busy', 429);
  for (const name of ['gone', 'busy', 'witness']) await create(name);
  await submit('first');
  expect(await attempted('gone')).toMatchObject({ status: 'failed', attempts: 1 });
  expect(await goneAt()).toBeDefined();
  const { createdAt, nextAttemptAt } = await attempted('busy');
  expect(Date.parse(nextAttemptAt) - Date.parse(createdAt)).toBeGreaterThanOrEqual(3_600_000);

  await submit('second');
  await attempted('witness', 2);
  statuses.delete('/gone');
  await admin.post('/webhooks/gone/pings');
  await attempted('gone', 2);
  expect((await deliveries('gone')).map(({ type }) => type)).toEqual(['change.blocked', 'ping']);
  expect(await goneAt()).toBeUndefined();
  expect((await deliveries('busy')).map(({ attempts }) => attempts)).toEqual([1, 0]);
});

it('retries under the same id, through a crash, and follows no redirect', async () => {
  await create('flaky');
  statuses.set('/flaky', 307);
  await admin.json('webhook', 'ping', 'flaky');
  await until(async () => (await deliveries('flaky'))[0].attempts > 0, 'a failed attempt');
  expect(await deliveries('flaky')).toMatchObject([{ status: 'pending', failure: expect.stringContaining('307') }]);

  await server.kill();
  statuses.delete('/flaky');
  await server.start();
  await until(async () => (await deliveries('flaky'))[0].status === 'delivered', 'the retry', 150_000);

  const attempts = received.filter(({ path }) => path === '/flaky');
  expect(new Set(attempts.map(({ headers }) => headers['webhook-id'])).size).toBe(1);
  expect(attempts.at(-1).status).toBe(204);
  expect(noticesAt('/elsewhere')).toEqual([]);
});

it.each([
  [{ url: 'file:///tmp/notices' }, 'invalid-request'],
  [{ url: 'https://user:password@hooks.example.com/' }, 'invalid-request'],
  [{ url: '--upload-file' }, 'invalid-request'],
  [{ secretVariable: 'DATABASE_URL' }, 'invalid-request'],
  [{ secretVariable: 'TIERLINE_WEBHOOK_SECRET_UNSET' }, 'no-webhook-secret'],
  [{ clusters: ['missing'] }, 'unknown-cluster'],
])('refuses %j', async (more, code) => {
  const { body } = await admin.request('POST', '/webhooks', { body: { name: 'refused', url: origin, ...more } });
  expect(body.code).toBe(code);
});

it("keeps the secret and the address's path out of the API, the log and the events", async () => {
  const created = await create('private', { url: `${origin}/hidden-path` });
  await admin.post('/webhooks/private/pings');
  await until(() => noticesAt('/hidden-path').length > 0, 'the ping');
  const answers = JSON.stringify([created, await admin.get('/webhooks'), await deliveries('private')]);
  await admin.json('webhook', 'delete', 'private');

  await server.kill('SIGTERM');
  const storage = await Storage.open(server.storage);
  const events = await storage.db.event.findMany().finally(() => storage.close());
  const shown = answers + server.log() + events.map(({ data }) => data).join();
  expect(shown).toContain(origin);
  for (const secret of [SECRET, 'hidden-path']) expect(shown).not.toContain(secret);
});
