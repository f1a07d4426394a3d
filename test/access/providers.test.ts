// Entra, Dex and Keycloak, as stand-ins written from their documentation and source.
import { generateKeyPairSync, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { Caller, startServer, until } from '../support/index.ts';
import { Browser } from './browser.ts';

// Entra names a group by its object id.
const NETOPS = '0b1f7a52-6c1e-4c57-9d0a-3f5b8e2c4a10';
const OVERAGE = { _claim_names: { groups: 'src1' }, _claim_sources: { src1: { endpoint: 'unused' } } };
const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });

let server, issuer, provider, asked;
const listener = createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url!, issuer);
  const json = (body, status = 200) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  if (pathname === '/authorize') {
    asked = Object.fromEntries(searchParams);
    const isRefused = asked.scope.split(' ').includes(provider.refusesScope);
    const answer = new URLSearchParams({
      state: asked.state,
      ...(isRefused ? { error: 'invalid_scope' } : { code: 'c' }),
    });
    response.writeHead(302, { location: `${asked.redirect_uri}?${answer}` }).end();
  } else if (pathname === '/token') json({ access_token: 'access', token_type: 'Bearer', id_token: idToken() });
  else if (pathname === '/oidc/userinfo') json({ sub: provider.claims(asked.scope).sub });
  else if (`${request.method} ${pathname}` === 'POST /v1.0/me/getMemberGroups')
    json({ value: provider.graph }, provider.graph && request.headers.authorization === 'Bearer access' ? 200 : 403);
  else {
    json({
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      userinfo_endpoint: `${issuer}/oidc/userinfo`,
      scopes_supported: ['openid', 'email', 'profile', 'groups'],
    });
  }
});

function idToken() {
  const now = Math.floor(Date.now() / 1000);
  const claims = {
    iss: issuer,
    aud: 'tierline',
    iat: now,
    exp: now + 60,
    nonce: asked.nonce,
    ...provider.claims(asked.scope),
  };
  const signed = [{ alg: 'RS256' }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${signed}.${sign('sha256', Buffer.from(signed), privateKey).toString('base64url')}`;
}

beforeAll(async () => {
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  issuer = `http://127.0.0.1:${(listener.address() as any).port}`;
  const env = {
    TIERLINE_OIDC_ISSUER: issuer,
    TIERLINE_OIDC_CLIENT_ID: 'tierline',
    TIERLINE_OIDC_GROUPS: JSON.stringify({ [NETOPS]: 'reviewer' }),
  };
  server = await startServer({ env });
});
afterAll(async () => {
  await server?.stop();
  listener.close();
});

async function signOn(standIn) {
  provider = standIn;
  const browser = new Browser(server);
  let landing = '/api/v1/sign-in/oidc';
  do landing = (await browser.fetch(landing)).headers.get('location')!;
  while (landing.startsWith('http'));
  return { browser, landing, me: (await browser.api('GET', '/me')).body };
}

const logged = (words) => until(async () => server.log().includes(words), words, 10_000);

const entra = (claims, graph?) => ({
  graph,
  refusesScope: 'groups',
  claims: () => ({ sub: 'entra', preferred_username: 'Reviewer@corp.example', ...claims }),
});

const dex = (name) => ({
  claims: (scope) => ({
    sub: `dex-${name}`,
    name,
    preferred_username: name,
    email: name,
    email_verified: false,
    ...(scope.includes('groups') && { groups: [NETOPS] }),
  }),
});

const keycloak = (sub, claims) => ({
  refusesScope: 'groups',
  claims: () => ({ sub, preferred_username: sub, email_verified: true, groups: [`/${NETOPS}`], ...claims }),
});

it('keeps the roles of someone whose groups Entra leaves out, and asks Graph for them', async () => {
  const { browser, me } = await signOn(entra({ groups: [NETOPS] }));
  expect(me).toMatchObject({ user: 'reviewer@corp.example', role: 'reviewer' });
  const cli = new Caller(server, (await browser.api('POST', '/me/tokens')).body.token);

  expect((await signOn(entra(OVERAGE))).landing).toBe('/sign-in?error=groups-left-out');
  await logged('Microsoft Graph did not list them (status 403)');
  expect(await cli.get('/me')).toMatchObject({ role: 'reviewer', groups: [NETOPS] });

  expect((await signOn(entra(OVERAGE, [NETOPS, 'another']))).me.groups).toEqual([NETOPS, 'another']);
  expect((await signOn(entra(OVERAGE, ['another']))).landing).toBe('/sign-in?error=no-role');
  expect((await cli.request('GET', '/me')).status).toBe(401);
});

it("takes the login name and groups of Dex's OpenShift connector, but no existing user's place", async () => {
  expect((await signOn(dex('developer'))).me).toMatchObject({ user: 'developer', role: 'reviewer' });
  expect((await signOn(dex('developer'))).me.user).toBe('developer');
  await server.user('deployer', 'pipeline');
  expect((await signOn(dex('deployer'))).landing).toBe('/sign-in?error=name-taken');
  expect((await signOn(dex('kube:admin'))).landing).toBe('/sign-in?error=no-user-name');
  await logged('kube:admin cannot be a user name');
});

it("reads Keycloak's group paths, and an address with an apostrophe, which stays the account's name", async () => {
  const expected = { user: "o'reviewer@example.com", role: 'reviewer' };
  expect((await signOn(keycloak('one', { email: "O'Reviewer@example.com" }))).me).toMatchObject(expected);
  expect((await signOn(keycloak('one', { email: 'renamed@example.com' }))).me).toMatchObject(expected);
});

it.each([
  [{ email: 'two@example.com', groups: [`/guests/${NETOPS}`] }, `two@example.com has a role here: guests/${NETOPS}`],
  [{ email: 'two@example.com', groups: undefined }, 'named no groups for two@example.com'],
  [{ email: 'two@example.com', email_verified: false }, 'two@example.com is marked as unverified'],
  [{ email: 'two@example.com', aud: 'another-client' }, '(audience)'],
])('logs why it turned away %j', async (claims, cause) => {
  expect((await signOn(keycloak('two', claims))).me.status).toBe(401);
  await logged(cause);
});
