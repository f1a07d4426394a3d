import { afterAll, beforeAll, expect, it } from 'vitest';
import { Caller, runCli, startServer, until } from '../support/index.ts';

// Written out, not imported, so that a slip in the server's table does not pass unnoticed.
const EVERYONE = ['admin', 'reviewer', 'member', 'viewer', 'pipeline', 'agent', 'collector'];
const RULES = {
  public: EVERYONE,
  'signed-in': EVERYONE,
  read: ['admin', 'reviewer', 'member', 'viewer', 'pipeline'],
  'read-all': ['admin', 'reviewer', 'viewer'],
  export: ['admin', 'reviewer', 'viewer', 'pipeline'],
  propose: ['admin', 'reviewer', 'member', 'pipeline'],
  review: ['admin', 'reviewer', 'member'],
  oversee: ['admin', 'reviewer'],
  report: ['admin', 'agent'],
  collect: ['admin', 'agent', 'collector'],
  administer: ['admin'],
};

const CLUSTER_ROLES = ['reviewer', 'viewer', 'pipeline'];

let server, routes;
const bound: Record<string, Caller> = {};
const callers: Record<string, Caller> = {};

beforeAll(async () => {
  server = await startServer();
  for (const name of ['own', 'other']) await server.admin.post('/clusters', { name });
  await server.admin.post('/clusters/own/tenants', { name: 'shop', namespaces: ['shop'] });
  const reach = { member: { tenant: 'shop' }, agent: { cluster: 'own' }, collector: { cluster: 'own' } };
  for (const role of EVERYONE) callers[role] = await server.user(`walking-${role}`, role, reach[role]);
  for (const role of CLUSTER_ROLES) bound[role] = await server.user(`own-${role}`, role, { cluster: 'own' });
  await fillOther();

  const { paths } = await (await fetch(`${server.url}/api/openapi.json`)).json();
  routes = Object.entries<object>(paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([method, operation]) => ({
      name: `${method.toUpperCase()} ${path}`,
      method: method.toUpperCase(),
      path,
      ...operation['x-access'],
    })),
  );
});
afterAll(() => server?.stop());

/** Gives the cluster `other` a change, a request and a grant, each with the number 1. */
async function fillOther() {
  const { admin } = server;
  const pod = (name) =>
    `{apiVersion: v1, kind: Pod, metadata: {name: ${name}, namespace: vault, labels: {app: ${name}}}}`;
  const deny = `{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: deny, namespace: vault},
    spec: {podSelector: {}, policyTypes: [Ingress]}}`;
  const input = ['{apiVersion: v1, kind: Namespace, metadata: {name: vault}}', pod('a'), pod('b'), deny].join(
    '\n---\n',
  );
  await runCli(['cluster', 'import', 'other', '-f', '-', '--adopt'], { env: admin.env, input });
  await admin.post('/clusters/other/access-requests', {
    from: 'vault/a',
    to: 'vault/b',
    protocol: 'TCP',
    port: 80,
    reason: 'Test',
  });
  await until(async () => (await admin.get('/changes/1')).status === 'in-review');
  await callers.reviewer.post('/changes/1/approve', {});
  await until(async () => (await admin.request('GET', '/grants/1')).status === 200);
}

/** Every name but the cluster's is one that nothing has, so a command that is let through finds nothing to change. */
async function visit({ name, method, path }, token: string | undefined, cluster = 'own', number = '999999') {
  const filled = path.replace('{cluster}', cluster).replaceAll(/\{\w+\}/g, number);
  const response = await fetch(server.url + filled, {
    method,
    redirect: 'manual',
    headers: { 'x-requested-with': 'tierline', ...(token && { authorization: `Bearer ${token}` }) },
  });
  const isProblem = response.headers.get('content-type')?.startsWith('application/problem+json');
  const { code } = isProblem ? await response.json() : { code: await response.body?.cancel() };
  return { name, status: response.status, code };
}

it('states a known rule for every route', () => {
  expect(routes.length).toBeGreaterThan(20);
  for (const { name, rule, roles } of routes) {
    expect({ name, rule }).toEqual({ name, rule: expect.toBeOneOf(Object.keys(RULES)) });
    expect({ name, roles: new Set(roles) }).toEqual({ name, roles: new Set(RULES[rule]) });
  }
});

it('opens nothing to the public but signing in', () => {
  const open = routes.filter(({ rule }) => rule === 'public').map(({ name }) => name);
  expect(open.filter((name) => !/^GET \/api\/v1\/sign-in\b|^POST \/api\/v1\/session$/.test(name))).toEqual([]);
});

it.each([
  ['no token', undefined, 'not-signed-in'],
  ['a wrong token', 'tl_wrong', 'unknown-token'],
])('gives nothing to a stranger with %s', async (_, token, code) => {
  for (const route of routes.filter(({ rule }) => rule !== 'public')) {
    expect(await visit(route, token)).toEqual({ name: route.name, status: 401, code });
  }
});

it.each(EVERYONE)('lets the %s role through exactly where the rule says', async (role) => {
  const wrong = [];
  for (const route of routes) {
    const { status, code } = await visit(route, callers[role].token);
    const refused = status === 403 && code === 'forbidden';
    const broken = status >= 500 || status === 401 || code === 'unknown-route' || code === 'unknown-cluster';
    if (broken || refused === route.roles.includes(role)) wrong.push(`${route.name}: ${status} ${code}`);
  }
  expect(wrong).toEqual([]);
});

it.each(['member', 'agent', 'collector'])(
  "hides another's cluster from the %s role, as if it did not exist",
  async (role) => {
    const onCluster = routes.filter(({ path, roles }) => path.includes('{cluster}') && roles.includes(role));
    expect(onCluster).not.toEqual([]);
    for (const route of onCluster) {
      for (const cluster of ['other', 'missing']) {
        const answer = await visit(route, callers[role].token, cluster);
        expect(answer).toEqual({ name: route.name, status: 404, code: 'unknown-cluster' });
      }
    }
  },
);

const NARROWED = /^GET \/api\/v1\/(clusters|updates|audit.*|orders|promotions|policy-differences)$/;
const NUMBERED = { changes: 'unknown-change', 'access-requests': 'unknown-request', grants: 'unknown-grant' };

function answerAboutOther({ name, path, roles }, role) {
  const unknown = path.includes('{cluster}') ? 'unknown-cluster' : NUMBERED[path.split('/')[3]];
  if (!roles.includes(role)) return { name, status: 403, code: 'forbidden' };
  if (unknown) return { name, status: 404, code: unknown };
  return NARROWED.test(name) ? { name, status: 200 } : { name, status: 403, code: 'needs-every-cluster' };
}

it.each(CLUSTER_ROLES)('gives a %s of one cluster nothing of another, on any route', async (role) => {
  for (const route of routes.filter(({ rule }) => rule !== 'public' && rule !== 'signed-in'))
    expect(await visit(route, bound[role].token, 'other', '1')).toEqual(answerAboutOther(route, role));

  for (const { name, path } of routes.filter((it) => NARROWED.test(it.name) && !it.path.endsWith('/updates'))) {
    const { body } = await bound[role].request('GET', path.replace('/api/v1', ''));
    expect(`${name}: ${JSON.stringify(body)}`).not.toMatch(/\bother\b|vault|walking-admin|ChangeSubmitted/);
  }
  expect((await bound[role].get('/clusters')).items).toMatchObject([{ name: 'own' }]);
  expect((await bound[role].get('/audit')).items).toContainEqual(expect.objectContaining({ type: 'TenantCreated' }));
  expect((await bound[role].request('GET', '/audit?cluster=other')).body.code).toBe('unknown-cluster');
});

it('lets a reviewer of one cluster do there all that any reviewer may', async () => {
  for (const route of routes.filter(({ path }) => path.includes('{cluster}')))
    expect(await visit(route, bound.reviewer.token)).toEqual(await visit(route, callers.reviewer.token));
});

it('takes one cluster from a token for good, and leaves it the others', async () => {
  const issue = async (clusters) =>
    new Caller(server, (await server.admin.post('/tokens', { user: 'both', role: 'reviewer', clusters })).token);
  const [both, own, other] = [await issue(['own', 'other']), await issue(['own']), await issue(['other'])];
  for (const path of ['/changes/1', '/access-requests/1', '/grants/1']) await both.get(path);
  expect((await own.get('/tokens')).items).toMatchObject([{ clusters: ['own'] }]);
  expect((await both.get('/tokens')).items).toHaveLength(3);

  await server.admin.delete('/users/both/roles/reviewer?cluster=other');
  await issue(['other']);
  expect((await both.get('/me')).clusters).toEqual(['own']);
  expect((await other.request('GET', '/me')).status).toBe(401);
  await server.admin.delete('/users/both/roles/reviewer');
  expect((await both.request('GET', '/me')).status).toBe(401);
});

it('names every cluster in a path {cluster}, which is how the gate finds it', () => {
  expect(routes.filter(({ path }) => /\/clusters\/\{(?!cluster\})/.test(path))).toEqual([]);
});
