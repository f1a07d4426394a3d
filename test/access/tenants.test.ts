import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { files, INVENTORY, namespace, newCluster, pod, policy, refusal } from '../review/fixture.ts';
import { startServer } from '../support/index.ts';
import { report, summaries } from '../undo/support.ts';

let server;

beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server?.stop());

const TEAMS = { label: 'team', groups: ['team-{value}'] };
const withCart = (team, address = '10.128.0.9') => [
  ...INVENTORY,
  namespace('cart', { team }),
  pod('cart/api', address),
];

describe('tenants by label', () => {
  it("moves a relabelled namespace with the agent's report, and its grant and open change to the new owner", async () => {
    const cluster = await newCluster(server, { inventory: withCart('shop') });
    const { name, path, admin, shopDev, shopLead, blogDev, submit, act, rest } = cluster;
    expect(await admin.put(`${path}/tenant-rules/teams`, TEAMS)).toMatchObject({
      created: [],
      moves: [{ namespace: 'cart', to: 'shop' }],
    });
    const guarantee = { name: 'private', expect: 'never', from: { namespace: 'blog' }, to: { namespace: 'cart' } };
    await shopDev.post(`${path}/guarantees?tenant=shop`, guarantee);
    const expiresAt = new Date(Date.now() + 86_400_000).toISOString();
    await cluster.merge(shopDev, [policy('cart/for-a-day', 'api', { from: ['shop/web', 80] })], { expiresAt });
    await admin.patch(`${path}/settings`, { review: { tenantApprovals: 2 } });
    const { id } = await submit(shopDev, [policy('cart/closed', 'api')]);
    expect((await act(shopLead, id, 'approve')).needs).toMatchObject([{ tenant: 'shop', missing: 1 }]);

    const agent = await server.user(`agent-${name}`, 'agent', { cluster: name });
    const moves = () => summaries(admin, name, 'TenantNamespacesMoved');
    await agent.post(`${path}/agent/reports`, report([], withCart('shop', '10.128.0.10')));
    expect(await moves()).toEqual(['Tenant shop gained cart']);
    await agent.post(`${path}/agent/reports`, report([], withCart('blog')));
    expect((await blogDev.get('/me')).memberships).toMatchObject([{ namespaces: ['blog', 'cart'] }]);
    expect(await moves()).toEqual(['Tenant shop lost cart', 'Tenant blog gained cart', 'Tenant shop gained cart']);
    expect(await rest(id)).toMatchObject({ approvals: [], needs: [{ tenant: 'blog', missing: 2 }] });
    expect(await refusal(shopLead, `/changes/${id}/approve`)).not.toContain('not refused');
    expect((await shopDev.get(`${path}/guarantees`)).items).toEqual([]);
    expect((await blogDev.get(`${path}/grants`)).items).toMatchObject([{ until: expiresAt }]);
    expect((await shopLead.get(`${path}/grants`)).items).toEqual([]);

    expect((await cluster.reimport(withCart('shop'))).moves).toEqual([{ namespace: 'cart', from: 'blog', to: 'shop' }]);
    expect((await shopDev.get(`${path}/guarantees`)).items).toMatchObject([{ name: 'private' }]);
  });

  it('previews an import, reports conflicts to the platform alone, and follows the settings', async () => {
    const { name, path, admin, shopDev, reimport } = await newCluster(server);
    await admin.post(`${path}/tenants`, { name: 'carts', patterns: ['car*'] });
    await admin.json('tenant', 'edit', 'shop', '--cluster', name, '--selector', 'team=shop');
    const conflicts = async () => (await admin.get(`${path}/tenant-conflicts`)).items;
    const contested = [{ namespace: 'cart', cause: 'several-tenants', tenants: ['carts', 'shop'] }];

    const preview = await admin.post(`${path}/import`, { files: files(...withCart('shop')), dryRun: true });
    expect([preview.conflicts, await conflicts()]).toMatchObject([contested, []]);
    await reimport(withCart('shop'));
    expect(await conflicts()).toMatchObject(contested);
    expect((await summaries(shopDev, name)).join()).not.toContain('carts');

    await admin.delete(`${path}/tenants/carts`);
    expect((await admin.get(`${path}/tenants?search=CAR`)).items).toMatchObject([{ namespaces: ['cart', 'shop'] }]);
    await admin.patch(`${path}/settings`, { checks: { systemNamespaces: ['cart'] } });
    expect(await conflicts()).toMatchObject([{ cause: 'platform-namespace' }]);
    expect((await shopDev.get('/me')).memberships).toMatchObject([{ namespaces: ['shop'] }]);
  });

  it("keeps a group's members apart from those added by name", async () => {
    const { name, path, admin, user } = await newCluster(server, { inventory: withCart('carts') });
    const [ana, who] = [await user('ana', 'member', 'shop'), `ana-${name}`];
    const tenants = async () => (await ana.get('/me')).memberships.map(({ tenant }) => tenant);
    await admin.patch(`/users/${who}/groups`, { add: ['team-carts'] });
    await admin.put(`${path}/tenant-rules/teams`, TEAMS);
    expect(await tenants()).toEqual(['carts', 'shop']);
    expect(await refusal(admin, `${path}/tenants/carts`, { removeMembers: [who] }, 'PATCH')).toBe('member-by-group');
    await user('ana', 'member', 'carts');
    await admin.patch(`/users/${who}/groups`, { remove: ['team-carts'] });
    expect(await tenants()).toEqual(['shop']);
    expect(await admin.delete(`${path}/tenant-rules/teams`)).toMatchObject({ deleted: ['carts'] });
  });
});

describe('the configuration file', () => {
  const send = (content, more = {}) =>
    server.admin.request('POST', '/configuration', { body: { file: { name: 'fleet.yaml', content }, ...more } });
  const apply = async (content, more = {}) => {
    const { status, body } = await send(content, more);
    expect({ status, body }).toMatchObject({ status: 200 });
    return body;
  };
  const titles = ({ steps }) => steps.map((it) => `${it.action} ${it.kind} ${it.name} ${it.clusters.join()}`.trim());
  const exported = async (query = '') => (await server.admin.get(`/configuration${query}`)).content;
  const FLEET = `
clusters: [dev, prod]
gates:
  - review: { requireDigest: true }
  - clusters: [prod]
    review: { platformApprovals: 2 }
    checks: { systemNamespaces: [], lifelines: { dns: null } }
approvalRules:
  - { name: pci, group: security, into: { matchLabels: { pci: 'true' } } }
  - { name: neighbours, clusters: [prod], otherTenants: true }
tenantRules:
  - { name: teams, label: team, groups: ['team-{value}'] }
tenants:
  - { name: '007', namespaces: [monitoring], selector: { matchLabels: { tier: 'on' } } }
guarantees:
  - { name: apart, clusters: [prod], expect: never, from: { namespace: blog }, to: { namespace: cart }, ports: { TCP: 80 } }
`;

  it('sets up several clusters as previewed, and exports what changes nothing', async () => {
    const preview = await apply(FLEET, { dryRun: true });
    expect(titles(preview)).toEqual(
      expect.arrayContaining([
        'add cluster dev',
        'add approval rule pci dev,prod',
        'add tenant rule teams dev,prod',
        'add guarantee apart prod',
      ]),
    );
    expect(await refusal(server.admin, '/clusters/dev', {}, 'GET')).toBe('unknown-cluster');
    expect(await apply(FLEET, { digest: preview.digest })).toEqual({ ...preview, applied: true });
    expect((await server.admin.get('/clusters/prod')).settings.review).toMatchObject({
      requireDigest: true,
      platformApprovals: 2,
    });

    // The guarantee lapses with its namespace, and the file must not bring it back.
    for (const objects of [withCart('carts'), INVENTORY])
      await server.admin.post('/clusters/prod/import', { files: files(...objects) });
    const head = async () => (await server.admin.get('/audit?actor=admin&limit=1')).items;
    const [last, all] = [await head(), await exported()];
    expect(all.match(/name: '007'/g)).toHaveLength(1);
    for (const content of [FLEET, all, await exported('?cluster=prod')])
      expect(await apply(content, { prune: true })).toMatchObject({ steps: [], effects: [], kept: [] });
    expect(await head()).toEqual(last);
  });

  it('removes only when told to, and keeps the tenants that a rule takes over', async () => {
    const inventory = [...withCart('shop'), namespace('empty')];
    const { name, path, admin, shopDev } = await newCluster(server, { inventory });
    const guarantee = { name: 'private', expect: 'never', from: { namespace: 'blog' }, to: { namespace: 'cart' } };
    await admin.patch(`${path}/tenants/shop`, { addNamespaces: ['cart'] });
    await shopDev.post(`${path}/guarantees?tenant=shop`, guarantee);
    const content = `{clusters: [${name}], tenants: [], tenantRules: [{name: teams, label: team}]}`;
    expect(await apply(content, { dryRun: true })).toMatchObject({
      steps: [{ kind: 'tenant rule' }],
      kept: [{ name: 'blog' }, { name: 'shop' }],
    });
    const { effects } = await apply(content, { prune: true });
    expect(effects).toMatchObject([{ moves: [{ from: 'blog' }, { namespace: 'shop' }], lapsed: [] }]);
    expect((await admin.get(`${path}/tenants`)).items).toMatchObject([{ name: 'shop', namespaces: ['cart'] }]);
    expect((await admin.get(`${path}/guarantees`)).items).toMatchObject([{ name: 'private', tenant: 'shop' }]);

    const without = await apply(`{clusters: [${name}], tenants: [], tenantRules: []}`, { prune: true });
    expect(without.effects).toMatchObject([{ deleted: ['shop'], lapsed: [{ name: 'private' }] }]);
  });

  it('swaps two namespaces, but not once the preview has moved', async () => {
    const { name, path, admin, reimport } = await newCluster(server);
    const content = `
clusters: [${name}]
tenants: [{ name: shop, namespaces: [blog], patterns: ['car*'] }, { name: blog, namespaces: [shop] }]`;
    const stale = await apply(content, { dryRun: true });
    await reimport(withCart('none'));
    expect((await send(content, { digest: stale.digest })).body.code).toBe('stale-preview');
    const { digest } = await apply(content, { dryRun: true });
    await reimport(withCart('none', '10.128.0.10'));
    await apply(content, { digest });
    expect(await admin.get(`${path}/tenants/shop`)).toMatchObject({
      namespaces: ['blog', 'cart'],
      members: { length: 2 },
    });
  });

  it("keeps people's roles, groups and the order of clusters, but never takes its own admin's role", async () => {
    const people = (roles, groups) => `
clusters: [east, west]
tenants: [{ name: shop, namespaces: [shop], members: [newcomer], groups: [shoppers] }]
orders: [{ name: fleet, stages: [{ cluster: east, soak: 1h }, { cluster: west }] }]
users: [{ name: kim, roles: [${roles}], groups: [${groups}] }]`;
    const members = async () => (await server.admin.get('/clusters/west/tenants/shop')).members;
    expect(titles(await apply(people('reviewer', 'shoppers')))).toEqual(
      expect.arrayContaining(['add user kim', 'add user newcomer', 'add order fleet']),
    );
    expect(await members()).toEqual(['newcomer', 'kim']);
    const kim = await server.user('kim', 'reviewer');
    expect((await apply(people('reviewer@east', ''))).steps).toMatchObject([
      { name: 'kim', fields: [{ before: '[reviewer]', after: '[reviewer@east]' }, { field: 'groups' }] },
    ]);
    expect([await members(), await refusal(kim, '/me', {}, 'GET')]).toEqual([['newcomer'], 'token-revoked']);
    expect((await apply(await exported(), { prune: true })).steps).toEqual([]);

    expect((await send(people('viewer', ''), { prune: true })).body.code).toBe('self-demotion');
    expect((await send(people('viewer@north', ''))).body.problems).toMatchObject([{ line: 5, field: 'users[0]' }]);
    expect(await exported()).toContain('roles: [reviewer@east]');
  });

  it.each([
    ['- { name: b, namespace: [x] }', 'tenants[1].namespace', 'no such field'],
    ['- { name: a }', 'tenants[1].name', 'already states a'],
    ['- { name: b, clusters: [other] }', 'tenants[1].clusters', 'not among'],
    ['- { name: b, selector: {} }', 'tenants[1].selector', 'every namespace'],
    ['- { name: b, namespaces: [x] }', 'tenants[1]', 'belongs to tenant a'],
  ])('names the line of %s, and applies nothing', async (line, field, cause) => {
    const { body } = await send(`clusters: [fresh]\ntenants:\n  - { name: a, namespaces: [x] }\n  ${line}\n`);
    expect(body.problems).toEqual([
      { file: 'fleet.yaml', line: 4, field, message: expect.stringContaining(cause), remedy: expect.any(String) },
    ]);
    expect(await refusal(server.admin, '/clusters/fresh', {}, 'GET')).toBe('unknown-cluster');
  });
});
