import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Caller, runCli, startServer, tempDir, until } from '../support/index.ts';

let server, admin;
beforeAll(async () => {
  server = await startServer();
  admin = server.admin;
  for (const name of ['prod', 'staging']) await admin.post('/clusters', { name });
  await admin.post('/clusters/prod/tenants', { name: 'shop', namespaces: ['shop'] });
  await admin.post('/clusters/prod/tenants', { name: 'payments', namespaces: ['payments'] });
});
afterAll(() => server?.stop());

const codeOf = async (caller, method = 'GET', path = '/me', body?: object) =>
  (await caller.request(method, path, { body })).body.code;

describe('a token', () => {
  it('is made with the CLI, and its secret is in no list or log', async () => {
    const { token } = await admin.json('token', 'create', '--user', 'shop-dev', '--role', 'member', '--tenant', 'shop');
    expect(await new Caller(server, token).json('whoami')).toMatchObject({
      user: 'shop-dev',
      role: 'member',
      memberships: [{ cluster: 'prod', tenant: 'shop', namespaces: ['shop'] }],
    });
    const { stdout } = await admin.cli('token', 'list');
    expect(stdout).toMatch(/shop-dev +member +active +\d{4}-\d\d-\d\d +admin/);
    expect(stdout + server.log()).not.toContain(token);
    expect(server.log()).not.toContain(admin.token);
  });

  it.each([
    [{ role: 'member' }, 'invalid-request'],
    [{ role: 'agent' }, 'invalid-request'],
    [{ role: 'viewer', tenants: ['shop'] }, 'invalid-request'],
    [{ role: 'admin', cluster: 'prod' }, 'invalid-request'],
    [{ role: 'admin', user: 'Admin' }, 'invalid-request'],
    [{ role: 'admin', user: 'system' }, 'invalid-request'],
    [{ role: 'agent', cluster: 'missing' }, 'unknown-cluster'],
    [{ role: 'member', tenants: ['shop', 'missing'] }, 'unknown-tenant'],
  ])('is refused for %j, and leaves no user behind', async (request, code) => {
    expect(await codeOf(admin, 'POST', '/tokens', { user: 'nobody', ...request })).toBe(code);
    expect((await admin.get('/users')).items.map(({ name }) => name)).not.toContain('nobody');
  });

  it("needs the cluster when a tenant's name is in several", async () => {
    for (const cluster of ['prod', 'staging']) {
      await admin.post(`/clusters/${cluster}/tenants`, { name: 'search', namespaces: ['search'] });
    }
    const request = { user: 'search-dev', role: 'member', tenants: ['search'] };
    expect(await codeOf(admin, 'POST', '/tokens', request)).toBe('ambiguous-tenant');
    const member = await server.user('search-dev', 'member', { tenant: 'search', cluster: 'staging' });
    expect((await member.get('/me')).memberships).toMatchObject([{ cluster: 'staging' }]);
  });

  it('expires', async () => {
    const { token } = await admin.post('/tokens', { user: 'brief', role: 'viewer', expiresIn: '1s' });
    expect(await until(() => codeOf(new Caller(server, token)), 'the token to expire')).toBe('token-expired');
  });

  it('stops working the moment it is revoked', async () => {
    const viewer = await server.user('revoked', 'viewer');
    const { id } = (await viewer.get('/me')).token;
    await admin.delete(`/tokens/${id}`);
    expect(await codeOf(viewer)).toBe('token-revoked');
    expect((await admin.get('/tokens?user=revoked')).items).toEqual([]);
    expect((await admin.get('/tokens?user=revoked&all=true')).items).toMatchObject([{ id, status: 'revoked' }]);
  });

  it("can neither see nor revoke another user's, nor its own user's in another role", async () => {
    const viewer = await server.user('two-roles', 'viewer');
    const reviewer = await server.user('two-roles', 'reviewer');
    expect((await viewer.get('/tokens')).items).toMatchObject([{ user: 'two-roles', role: 'viewer' }]);
    expect((await viewer.get('/tokens?user=admin')).items).toEqual([]);
    for (const owner of [admin, reviewer]) {
      expect(await codeOf(viewer, 'DELETE', `/tokens/${(await owner.get('/me')).token.id}`)).toBe('unknown-token-id');
    }
    expect(await codeOf(viewer, 'POST', '/me/tokens')).toBe('needs-single-sign-on');
  });

  it('remembers everyone who saw a secret on the way to it', async () => {
    const deputy = await server.user('deputy', 'admin');
    const again = new Caller(server, (await deputy.post('/tokens', { user: 'deputy', role: 'admin' })).token);
    const { issuers } = await again.post('/tokens', { user: 'puppet', role: 'reviewer' });
    expect(issuers).toEqual(['admin', 'deputy']);
  });
});

describe('a user', () => {
  it("loses a role's tokens for good, and keeps the others", async () => {
    const viewer = await server.user('demoted', 'viewer');
    const reviewer = await server.user('demoted', 'reviewer');
    expect((await admin.cli('user', 'revoke-role', 'demoted', 'reviewer')).code).toBe(0);
    await server.user('demoted', 'reviewer');
    expect(await codeOf(reviewer)).toBe('token-revoked');
    expect((await viewer.get('/me')).role).toBe('viewer');
  });

  it('leaves their tenants when removed', async () => {
    const member = await server.user('leaver', 'member', { tenant: 'payments' });
    expect((await admin.cli('user', 'remove', 'leaver')).code).toBe(0);
    expect(await codeOf(member)).toBe('token-revoked');
    expect((await admin.get('/clusters/prod/tenants/payments')).members).toEqual([]);
  });

  it('cannot give up their own admin role', async () => {
    expect(await codeOf(admin, 'DELETE', '/users/admin')).toBe('self-demotion');
    expect(await codeOf(admin, 'DELETE', '/users/admin/roles/admin')).toBe('self-demotion');
  });
});

describe('a tenant', () => {
  it('is created, edited and deleted with the CLI, and its members follow at once', async () => {
    const tenant = (...args) => admin.json('tenant', ...args, '--cluster', 'prod');
    const created = await tenant('create', 'media', '--namespace', 'video', '--namespace', 'audio');
    expect(created).toEqual({ cluster: 'prod', name: 'media', namespaces: ['audio', 'video'], members: [] });
    const member = await server.user('media-dev', 'member', { tenant: 'media' });

    await tenant('edit', 'media', '--add-namespace', 'photos', '--remove-namespace', 'audio');
    expect((await member.get('/me')).memberships[0].namespaces).toEqual(['photos', 'video']);
    await tenant('delete', 'media');
    expect(await codeOf(member, 'GET', '/clusters/prod/tenants')).toBe('unknown-cluster');
  });

  it('is hidden from the members of another', async () => {
    const member = await server.user('shop-dev', 'member', { tenant: 'shop' });
    expect((await member.get('/clusters/prod/tenants')).items).toMatchObject([{ name: 'shop' }]);
    expect(await codeOf(member, 'GET', '/clusters/prod/tenants/payments')).toBe('unknown-tenant');
  });

  it('is the only owner of a namespace, however many race for it', async () => {
    const answers = await Promise.all(
      Array.from({ length: 8 }, (_, n) =>
        admin.request('POST', '/clusters/staging/tenants', { body: { name: `team-${n}`, namespaces: ['wanted'] } }),
      ),
    );
    expect(answers.filter(({ status }) => status === 201)).toHaveLength(1);
    expect(answers.filter(({ body }) => body.code === 'namespace-taken')).toHaveLength(7);
  });

  it.each([
    [{ addNamespaces: ['payments'] }, 'namespace-taken'],
    [{ addNamespaces: ['new'], addMembers: ['missing'] }, 'unknown-user'],
    [{ addNamespaces: ['new'], removeMembers: ['mistyped'] }, 'not-in-tenant'],
  ])('is left as it was by the edit %j', async (edit, code) => {
    expect(await codeOf(admin, 'PATCH', '/clusters/prod/tenants/shop', edit)).toBe(code);
    expect((await admin.get('/clusters/prod/tenants/shop')).namespaces).toEqual(['shop']);
  });
});

describe('the CLI', () => {
  it('saves a login for its owner alone, sends it to no other server, and forgets it', async () => {
    const env = { XDG_CONFIG_HOME: await tempDir() };
    const file = join(env.XDG_CONFIG_HOME, 'tierline/credentials.json');
    const { token } = await server.user('at-home', 'viewer');
    expect((await runCli(['login', server.url], { env, input: 'tl_wrong\n' })).code).toBe(2);
    expect((await runCli(['login', `${server.url}/`], { env, input: `${token}\n` })).code).toBe(0);
    expect((await stat(file)).mode & 0o777).toBe(0o600);
    expect((await runCli(['whoami'], { env })).stdout).toContain('at-home');

    const elsewhere = await runCli(['whoami'], { env: { ...env, TIERLINE_SERVER: `${server.url}/elsewhere` } });
    expect(elsewhere.stderr).toContain('There is no token for');

    expect((await runCli(['logout', '--revoke'], { env })).code).toBe(0);
    await expect(readFile(file)).rejects.toThrow('ENOENT');
    expect(await codeOf(new Caller(server, token))).toBe('token-revoked');
  });

  it('shows a refusal with its code and cause, and exits with 2', async () => {
    const { code, stdout, stderr } = await admin.cli('token', 'create', '--user', 'a', '--role', 'member');
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toMatch(/^error: invalid-request: .*\n {2}tenants: A member needs a tenant \(--tenant\)\n/);
  });
});
