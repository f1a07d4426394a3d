// The parts of the story that each have a cluster of their own, so that they can be told at once.
import { readObjects } from '#manifests';
import { reaches, reportingCluster } from '../promotion/fleet.ts';
import { closed, guard, newWorld } from '../requests/world.ts';
import { adminPolicy, INVENTORY, namespace, newCluster, pod, policy, STARTING_POLICIES } from '../review/fixture.ts';
import type { TestServer } from '../support/index.ts';

export type Logged = (type: string) => Promise<unknown>;

export const inSeconds = (seconds: number) => new Date(Date.now() + seconds * 1000).toISOString();
export const errorOf = ({ findings }) => findings.find(({ severity }) => severity === 'error');

const fromBlog = (name: string, port: number) => policy(`shop/${name}`, 'web', { from: ['blog', port] });
const APART = { name: 'apart', expect: 'never', from: { namespace: 'blog' }, to: { namespace: 'shop' } };

async function grants(server: TestServer, logged: Logged) {
  const { reviewer, shopDev, grant, merge } = await newWorld(server);
  const { id } = await grant(shopDev, 'shop/web', '203.0.113.0/24', 443, inSeconds(86_400));
  for (const outcome of ['declined', 'granted']) {
    await shopDev.post(`/grants/${id}/extend`, { until: null });
    await reviewer.post(`/grants/${id}/answer-extension`, { outcome });
  }
  await merge(shopDev, [policy('shop/for-a-moment', 'nobody')], { expiresAt: inSeconds(45) });
  await logged('GrantEndingSoon');
  await logged('GrantEnded');
}

async function carriedGrant(server: TestServer) {
  const { shopDev, grant, merge } = await newWorld(server);
  await merge(shopDev, [closed('shop', 'Ingress')]);
  await grant(shopDev, 'shop/web', 'shop/db', 5433);
  await merge(shopDev, [closed('shop', 'Egress')]);
}

async function sharedException(server: TestServer) {
  const { admin, reviewer, shopDev, ask, merge } = await newWorld(server);
  const except = async (port: number, rules: object) => {
    const { request } = await ask(shopDev, 'monitoring/prometheus', 'shop/db', port);
    await merge(admin, [rules]);
    await reviewer.post(`/access-requests/${request.id}/close`, { outcome: 'granted' });
    return request.id;
  };
  const wide = guard(9090);
  wide.spec.ingress[0].ports.push({ portNumber: { protocol: 'TCP', port: 9091 } });
  const denying = (port: number) => ({
    ...wide,
    metadata: { name: 'above' },
    spec: { ...wide.spec, priority: 20, ingress: [{ ...guard(port).spec.ingress[0], action: 'Deny' }] },
  });
  await merge(admin, [denying(9091)]);
  const first = await except(9090, wide);
  await except(9091, denying(1));
  await admin.post(`/grants/${first}/revoke`, {});
}

async function tenancy(server: TestServer) {
  const { path, name, admin, shopDev, submit, reimport } = await newCluster(server);
  const withCart = (team: string) => [...INVENTORY, namespace('cart', { team }), pod('cart/api', '10.128.0.9')];
  await admin.patch(`/users/blog-dev-${name}/groups`, { add: ['team-carts'] });
  await admin.put(`${path}/tenant-rules/teams`, { label: 'team', groups: ['team-{value}'] });
  await reimport(withCart('shop'));
  await shopDev.post(`${path}/guarantees?tenant=shop`, { ...APART, to: { namespace: 'cart' } });
  for (const team of ['carts', 'Not_Legal', 'shop']) await reimport(withCart(team));
  await admin.patch(`${path}/tenants/blog`, { addPatterns: ['blog-*'], addGroups: ['writers'] });
  await admin.post(`${path}/approval-rules`, { name: 'carts', group: 'security', into: { matchLabels: { a: 'b' } } });
  await submit(shopDev, [policy('cart/closed', 'api')]);
  await admin.post(`${path}/tenants/shop/rename`, { name: 'store' });
  await admin.delete(`${path}/tenant-rules/teams`);
}

async function lapses(server: TestServer, logged: Logged) {
  const { path, name, admin, reviewer, user, submit, act } = await newCluster(server);
  const tooClose = (priority: number) => adminPolicy('close', priority, 'shop', 'Deny', 'blog');
  const change = await submit(admin, [tooClose(41)]);
  await act(reviewer, change.id, 'waive', { fingerprint: errorOf(change).fingerprint, reason: 'No room' });
  await act(await user('leaver', 'reviewer'), change.id, 'request-changes', { comment: 'Not yet' });
  await admin.delete(`/users/leaver-${name}`);
  await act(reviewer, change.id, 'approve');
  await logged('ObjectionsLapsed');

  const waived = await submit(admin, [adminPolicy('closer', 42, 'blog', 'Deny', 'shop')]);
  await act(reviewer, waived.id, 'waive', { fingerprint: errorOf(waived).fingerprint, reason: 'No room' });
  await admin.patch(`${path}/settings`, { checks: { severities: { 'priority-gap': 'off' } } });
  await logged('WaiversLapsed');
}

async function liveCluster(server: TestServer, logged: Logged) {
  const policies = [policy('shop/closed', undefined), policy('spare/closed', undefined)];
  const inventory = [...INVENTORY, namespace('spare')];
  const { path, admin, shopDev, report } = await reportingCluster(server, { policies, inventory });
  await shopDev.post(`${path}/guarantees?tenant=shop`, APART);
  await report(...policies, fromBlog('by-hand', 80));
  await logged('GuaranteeBreached');
  await admin.post(`${path}/tenants/shop/rename`, { name: 'store' });
  await logged('BreachesRenamed');
  await report(...policies);
  await logged('GuaranteeRestored');
  await admin.post(`${path}/agent/reports`, {
    kind: 'whole',
    staleAfter: 86_400,
    warnings: [],
    inventory: readObjects([...INVENTORY, namespace('default'), namespace('kube-public')], 'story').inventory,
    policies: [...STARTING_POLICIES, policies[0]].map((manifest) => ({ manifest })),
  });
  await logged('PoliciesHeldBack');
}

async function deletion(server: TestServer) {
  const { path, name, admin } = await newCluster(server);
  await admin.delete(`${path}?confirm=${name}`);
  await admin.post(`${path}/restore`);
}

async function promotion(server: TestServer, logged: Logged) {
  const known = policy('shop/db', 'db');
  const [dev, prod] = [await reportingCluster(server), await newCluster(server, { policies: [known] })];
  const { admin } = server;
  const order = (first: object) =>
    admin.put('/orders/main', { stages: [first, { cluster: prod.name, withoutAgent: true }] });
  await order({ cluster: dev.name, withoutAgent: true });
  await dev.merge(admin, [known]);
  await logged('PromotionFoundInPlace');

  const { id } = await dev.merge(admin, [fromBlog('web', 80)]);
  const opened = (await reaches(admin, id, 'delivered in-review')).steps[1].change;
  await prod.act(prod.reviewer, opened, 'reject');
  await reaches(admin, id, 'delivered rejected', 'stopped');
  await admin.post(`/changes/${opened}/promotion/resume`);
  await reaches(admin, id, 'delivered in-review', 'under-way');
  await dev.act(dev.reviewer, (await dev.act(admin, id, 'revert')).id, 'approve');
  await logged('PromotionReverted');

  await admin.json('order', 'set', 'main', `${dev.name}:2h`, prod.name);
  const soaked = policy('blog/soaked', 'nobody');
  await dev.merge(admin, [soaked]);
  await dev.report(known, soaked);
  await logged('SoakBegan');
  await admin.delete('/orders/main');
}

export const CHAPTERS = [grants, carriedGrant, sharedException, tenancy, lapses, liveCluster, deletion, promotion];
