import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { files, namespace } from '../review/fixture.ts';
import { Caller, startServer } from '../support/index.ts';
import { Browser } from './browser.ts';
import { visitProvider } from './provider.ts';

const CLIENT_SECRET = 'the-client-secret-for-tests';
const GROUPS = {
  netops: ['reviewer', 'viewer'],
  'shop-team': 'prod/shop',
  'pay-team': ['prod/payments', 'gone/old'],
  '/dev-leads': ['reviewer@dev', 'viewer'],
};

const accounts = new Map<string, object>();
const listener = createServer();
let server, issuer;

beforeAll(async () => {
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  issuer = `http://127.0.0.1:${(listener.address() as any).port}`;
  server = await startServer({
    env: {
      TIERLINE_OIDC_ISSUER: issuer,
      TIERLINE_OIDC_CLIENT_ID: 'tierline',
      TIERLINE_OIDC_CLIENT_SECRET: CLIENT_SECRET,
      TIERLINE_OIDC_GROUPS: JSON.stringify(GROUPS),
    },
  });
  const redirect = `${server.url}/api/v1/sign-in/oidc/callback`;
  const provider = new Provider(issuer, {
    clients: [{ client_id: 'tierline', client_secret: CLIENT_SECRET, redirect_uris: [redirect] }],
    pkce: { required: () => true },
    claims: { email: ['email', 'email_verified'], profile: ['groups'] },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts.get(sub) }) }),
  });
  listener.on('request', provider.callback());

  await server.admin.post('/clusters', { name: 'prod' });
  for (const name of ['shop', 'payments'])
    await server.admin.post('/clusters/prod/tenants', { name, namespaces: [name] });
});
afterAll(async () => {
  await server?.stop();
  listener.close();
});

async function signOn(subject: string, claims: object, query = '') {
  accounts.set(subject, { email: `${subject}@example.com`, email_verified: true, ...claims });
  const browser = new Browser(server);
  const landing = (await browser.fetch(await visitProvider(server, issuer, browser, subject, query))).headers.get(
    'location',
  );
  return { browser, landing, me: (await browser.api('GET', '/me')).body };
}

it('offers single sign-on', async () => {
  expect(await server.stranger.get('/sign-in')).toEqual({ singleSignOn: true });
});

it('gives the strongest role of the groups, and returns to the page asked for', async () => {
  const claims = { groups: ['netops', 'unmapped', 'constructor'], email: 'Reviewer@Example.com' };
  const { landing, me } = await signOn('reviewer', claims, '?next=/changes/7');
  expect(landing).toBe('/changes/7');
  expect(me).toMatchObject({ user: 'reviewer@example.com', role: 'reviewer', token: { issuers: [] } });
});

it("follows a member's groups from tenant to tenant, and out of the door", async () => {
  const first = await signOn('mover', { groups: ['shop-team'] });
  expect(first.me).toMatchObject({ role: 'member', memberships: [{ tenant: 'shop' }] });
  const cli = new Caller(server, (await first.browser.api('POST', '/me/tokens')).body.token);

  await signOn('mover', { groups: 'pay-team' });
  expect((await cli.get('/me')).memberships).toMatchObject([{ tenant: 'payments' }]);

  expect((await signOn('mover', { groups: [] })).landing).toBe('/sign-in?error=no-role');
  expect((await cli.request('GET', '/me')).status).toBe(401);
  expect((await first.browser.api('GET', '/me')).status).toBe(401);
});

it("records a person's groups when they change, and says who is in one", async () => {
  const inGroup = async (group) => (await server.admin.get(`/users?group=${group}`)).items.map(({ name }) => name);
  await signOn('joiner', { groups: ['/netops', '/it/security', 'nul\0'] });
  await server.user('by-token', 'reviewer');
  await server.admin.request('PATCH', '/users/by-token/groups', { body: { add: ['it/security'] } });
  expect(await inGroup('it/security')).toEqual(['by-token', 'joiner@example.com']);
  expect(await inGroup('security')).toEqual([]);
  await signOn('joiner', { groups: ['netops'] });
  expect(await inGroup('it/security')).toEqual(['by-token']);
});

it("gives a rule's tenant the people of its group, whenever they signed in", async () => {
  const label = (...teams) =>
    server.admin.post('/clusters/prod/import', { files: files(...teams.map((team) => namespace(team, { team }))) });
  const tenantsOf = async ({ browser }) => (await browser.api('GET', '/me')).body.memberships.map((it) => it.tenant);
  await server.admin.request('PUT', '/clusters/prod/tenant-rules/teams', {
    body: { label: 'team', groups: ['team-{value}'] },
  });
  await label('maps');
  expect((await signOn('outsider', { groups: ['team-search'] })).landing).toBe('/sign-in?error=no-role');
  const early = await signOn('early', { groups: ['team-maps', 'team-search'] });
  expect(await tenantsOf(early)).toEqual(['maps']);
  await label('maps', 'search');
  expect(await tenantsOf(early)).toEqual(['maps', 'search']);
  await signOn('early', { groups: ['team-search'] });
  expect(await tenantsOf(early)).toEqual(['search']);
  expect((await signOn('early', { groups: [] })).landing).toBe('/sign-in?error=no-role');
  expect((await server.admin.get('/clusters/prod/tenants/search')).members).toEqual([]);
});

it('gives a role for one cluster, which no token of theirs exceeds, and their other role on request', async () => {
  const { browser, me } = await signOn('lead', { groups: ['dev-leads'] });
  expect(me).toMatchObject({ role: 'reviewer', clusters: ['dev'], otherRoles: ['viewer'] });
  const cli = new Caller(server, (await browser.api('POST', '/me/tokens')).body.token);
  expect((await cli.request('GET', '/clusters/prod')).status).toBe(404);

  const asViewer = await signOn('lead', { groups: ['dev-leads'] }, '?role=viewer');
  expect((await asViewer.browser.api('GET', '/clusters/prod')).status).toBe(200);
  expect((await signOn('lead', { groups: ['dev-leads'] }, '?role=admin')).me.role).toBe('reviewer');
  await signOn('lead', { groups: ['netops'] });
  expect((await cli.request('GET', '/me')).status).toBe(401);
});

it('lets a person issue only short tokens, which issue no more', async () => {
  const { browser } = await signOn('scripter', { groups: ['netops'] });
  expect((await browser.api('POST', '/me/tokens', { expiresIn: 'never' })).body.code).toBe('lifetime-too-long');
  const cli = new Caller(server, (await browser.api('POST', '/me/tokens')).body.token);
  expect((await cli.request('POST', '/me/tokens')).body.code).toBe('needs-single-sign-on');
  await browser.api('DELETE', '/session');
  expect((await cli.get('/tokens')).items).toMatchObject([{ source: 'issued' }]);
});

it.each([
  ['no mapped group', { groups: ['unmapped'] }, 'no-role'],
  ['an unverified address', { email_verified: false }, 'no-user-name'],
  ['no address', { email: undefined }, 'no-user-name'],
  ["the first admin's name", { email: 'admin' }, 'name-taken'],
  ["another account's name", { email: 'owner@example.com' }, 'name-taken'],
])('turns away an account with %s', async (_, claims, code) => {
  await signOn('owner', { groups: ['netops'] });
  const { landing, me } = await signOn('outsider', { groups: ['netops'], ...claims });
  expect(landing).toBe(`/sign-in?error=${code}`);
  expect(me.status).toBe(401);
  expect((await server.admin.get('/users')).items.map(({ name }) => name)).not.toContain('outsider@example.com');
});

it('finishes a sign-in only in the browser that began it', async () => {
  accounts.set('starter', { email: 'starter@example.com', groups: ['netops'] });
  const wayBack = await visitProvider(server, issuer, new Browser(server), 'starter');
  const other = new Browser(server);
  expect((await other.fetch(wayBack)).headers.get('location')).toBe('/sign-in?error=sign-in-expired');
  await other.fetch('/api/v1/sign-in/oidc');
  expect((await other.fetch(wayBack)).headers.get('location')).toBe('/sign-in?error=provider-failed');
  expect(other.cookies.has('tierline_session')).toBe(false);
  expect(server.log()).not.toContain(new URL(wayBack).searchParams.get('code'));
});

it.each(['//example.com', '/\\example.com', 'https://example.com', '/\t/example.com'])(
  'never returns to %j',
  async (next) => {
    const { status } = await server.stranger.request('GET', `/sign-in/oidc?next=${encodeURIComponent(next)}`);
    expect(status).toBe(400);
  },
);

it('leads a group to its tenant under a new name, until another tenant takes the old one', async () => {
  const tenantsOf = async (groups) => (await signOn('follower', { groups })).me.memberships.map(({ tenant }) => tenant);
  await server.admin.post('/clusters/prod/tenants/shop/rename', { name: 'store' });
  expect(await tenantsOf(['shop-team'])).toEqual(['store']);
  expect(await tenantsOf(['pay-team'])).toEqual(['payments']);
  await server.admin.post('/clusters/prod/tenants', { name: 'shop', namespaces: ['new-shop'] });
  expect(await tenantsOf(['shop-team'])).toEqual(['shop']);
});
