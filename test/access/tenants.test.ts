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
  it("moves a relabelled namespace with the agent's report, and its open change to the new owner", async () => {
    const cluster = await newCluster(server, { inventory: withCart('shop') });
    const { name, path, admin, shopDev, shopLead, blogDev, submit, act, rest } = cluster;
    await admin.patch(`${path}/settings`, { review: { tenantApprovals: 2 } });
    expect(await admin.put(`${path}/tenant-rules/teams`, TEAMS)).toMatchObject({
      created: [],
      moves: [{ namespace: 'cart', to: 'shop' }],
    });
    const guarantee = { name: 'private', expect: 'never', from: { namespace: 'blog' }, to: { namespace: 'cart' } };
    await shopDev.post(`${path}/guarantees?tenant=shop`, guarantee);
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
