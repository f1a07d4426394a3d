import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { listen, LIVE_SETTINGS } from '../live/support/stand-in.ts';
import { MARKS, marked } from '../live/support/objects.ts';
import { movableClock } from '../requests/clock.ts';
import { INVENTORY, pod, policy, refusal, twoRules } from '../review/fixture.ts';
import { startServer } from '../support/index.ts';
import { reaches, reportingCluster } from './fleet.ts';

let server, admin, clock;
beforeAll(async () => {
  clock = await movableClock();
  server = await startServer({ env: { ...LIVE_SETTINGS, ...clock.env } });
  ({ admin } = server);
});
afterAll(() => server?.stop());

const WEB = 'NetworkPolicy/shop/web';
const CLOSED = policy('shop/closed', undefined);
const fromBlog = policy('shop/web', 'web', { from: ['blog', 80] });
const cluster = (...policies) => reportingCluster(server, { policies });
const promote = (who, id, to) => to.act(who, id, 'promote', { to: to.name });
const refused = (who, id, to) => refusal(who, `/changes/${id}/promote`, { to: to.name });
const order = (...clusters) =>
  admin.put(`/orders/from-${clusters[0].name}`, {
    stages: clusters.map(({ name }) => ({ cluster: name, withoutAgent: true })),
  });
const portsIn = async ({ path }) => {
  const { items } = await admin.get(`${path}/policy-history?policy=${WEB}`);
  return items[0].yaml.match(/(?<=port: )\d+/g).map(Number);
};

describe('by hand', () => {
  it("merges the edit into the target's own, once, and leaves a clash for a rebase", async () => {
    const [dev, prod] = [await cluster(twoRules(80, 9100)), await cluster(twoRules(80, 9200))];
    const { id } = await dev.merge(admin, [twoRules(81, 9100)]);
    const promoted = await prod.reviewer.json('change', 'promote', String(id), '--to', prod.name, '--wait');
    expect(promoted).toMatchObject({ cluster: prod.name, status: 'in-review', approvals: [] });
    expect(promoted.promotedFrom).toEqual({ change: id, cluster: dev.name });
    expect(await refusal(admin, `/changes/${promoted.id}/approve`)).toBe('self-approval');
    await prod.act(prod.shopDev, promoted.id, 'approve');
    expect(await portsIn(prod)).toEqual([81, 9200]);
    expect((await promote(admin, id, prod)).id).toBe(promoted.id);
    expect(await refused(admin, promoted.id, dev)).toBe('same-cluster');

    const second = await dev.merge(admin, [twoRules(81, 9101)]);
    const racing = await Promise.all([1, 2, 3].map(() => promote(admin, second.id, prod)));
    expect(new Set(racing.map((it) => it.id)).size).toBe(1);
    expect(racing[0]).toMatchObject({ status: 'blocked', conflicts: [WEB] });
    const rebased = await prod.act(admin, racing[0].id, 'rebase', { keep: { [WEB]: 'mine' } });
    expect(rebased).toMatchObject({ status: 'in-review', overwrites: [WEB] });

    const revert = await dev.act(admin, second.id, 'revert');
    await dev.act(dev.reviewer, revert.id, 'approve');
    expect((await admin.get(`/changes/${rebased.id}/promotion`)).source.revertedBy).toBe(revert.id);
    await prod.act(admin, rebased.id, 'withdraw');
    expect(await refused(admin, second.id, prod)).toBe('source-reverted');

    const differing = await admin.cli('promotion', 'diff', dev.name, prod.name);
    expect(differing.stdout).toMatch(/NetworkPolicy\/shop\/web +A +B\n$/);
  });

  it('carries on what a cluster on the way already had, and refuses what cannot go', async () => {
    const db = policy('shop/db', 'db');
    const [dev, stage, prod] = [
      await cluster(),
      await cluster(db),
      await cluster(marked(policy('blog/site', 'site'), MARKS.helm)),
    ];
    const { id } = await dev.merge(admin, [fromBlog, db]);
    const inStage = await promote(admin, id, stage);
    expect(inStage.policies).toEqual([WEB]);
    expect(await refused(admin, inStage.id, prod)).toBe('not-merged');
    await stage.act(stage.reviewer, inStage.id, 'approve');
    expect((await promote(admin, inStage.id, prod)).policies).toEqual(['NetworkPolicy/shop/db', WEB]);

    const deletion = await dev.merge(admin, [], { delete: ['NetworkPolicy/shop/db'] });
    expect(await refused(admin, deletion.id, prod)).toBe('nothing-to-change');
    expect((await promote(admin, deletion.id, stage)).edits).toMatchObject([{ action: 'delete' }]);

    const expiresAt = clock.inHours(100);
    const temporary = await dev.merge(admin, [policy('blog/site', 'site', { from: ['shop', 80] })], { expiresAt });
    expect(await refused(admin, temporary.id, prod)).toBe('not-managed');
    expect((await promote(admin, temporary.id, stage)).expiresAt).toBe(expiresAt);
  });

  it('takes the right in both clusters, and tells a tenant nothing of the rest', async () => {
    const [dev, prod] = [await cluster(CLOSED), await cluster(CLOSED, policy('blog/secret', 'site'))];
    const { id } = await dev.merge(dev.shopDev, [fromBlog]);
    const { user } = await dev.shopDev.get('/me');
    expect(await refused(dev.shopDev, id, prod)).toBe('unknown-cluster');
    expect(await refused(prod.shopDev, id, prod)).toBe('unknown-change');
    await server.user(user, 'member', { tenant: 'blog', cluster: prod.name });
    expect(await refused(dev.shopDev, id, prod)).toBe('not-your-policy');
    expect((await dev.shopDev.get('/policy-differences')).items).toEqual([]);
    await server.user(user, 'member', { tenant: 'shop', cluster: prod.name });
    expect((await dev.shopDev.get(`/changes/${id}/promotion`)).targets).toEqual([prod.name]);
    const promoted = await promote(dev.shopDev, id, prod);
    expect((await dev.shopDev.get('/promotions?search=SHOP')).items).toMatchObject([{ change: id, status: 'by-hand' }]);

    const said = (who, ...paths) => Promise.all(paths.map((path) => who.get(path))).then(JSON.stringify);
    const everywhere = ['/promotions', '/orders', '/policy-differences', '/audit'];
    await order(dev, prod);
    expect(await said(dev.shopLead, `/changes/${id}/promotion`, ...everywhere)).not.toContain(`"${prod.name}"`);
    const inProd = await said(
      prod.shopLead,
      `/changes/${promoted.id}`,
      `/changes/${promoted.id}/promotion`,
      ...everywhere,
    );
    expect(inProd).not.toContain(`"${dev.name}"`);
    const ofProd = await server.user('of-prod', 'reviewer', { cluster: prod.name });
    expect(await refused(ofProd, id, prod)).toBe('unknown-change');
    expect(await said(ofProd, `/changes/${promoted.id}/promotion`, ...everywhere)).not.toContain(`"${dev.name}"`);
    expect((await dev.blogDev.get('/promotions')).items).toEqual([]);
    expect(await refusal(dev.shopLead, `/policy-differences?clusters=${prod.name}`, {}, 'GET')).toBe('unknown-cluster');
  });
});

describe('in an order', () => {
  it('goes through three clusters, and is stopped at the second by a guarantee that only that one has', async () => {
    const [dev, prod] = [await cluster(CLOSED), await cluster(CLOSED)];
    const inventory = [...INVENTORY, pod('blog/comments', '10.128.0.9')];
    const stage = await reportingCluster(server, { policies: [CLOSED], inventory });
    const ends = { from: { namespace: 'blog' }, to: { namespace: 'shop' } };
    await admin.post(`${stage.path}/guarantees`, { name: 'apart', expect: 'never', ...ends });
    const early = await dev.merge(admin, [policy('blog/early', 'nobody')]);
    const before = [CLOSED, policy('blog/early', 'nobody')];
    const notice = await listen(admin, { name: 'promotions', types: ['promotion.stopped', 'promotion.completed'] });
    await admin.json('order', 'set', 'main', `${dev.name}:2h`, stage.name, prod.name);

    const { id } = await dev.merge(dev.shopDev, [fromBlog]);
    expect((await reaches(admin, id, 'on-its-way ahead ahead')).detail).toContain('No agent has reported');
    await dev.report(...before, fromBlog);
    await reaches(admin, id, 'soaking ahead ahead');

    // Drift stops it, and its soak starts again.
    await clock.moveTo(clock.inHours(1));
    await dev.report(...before);
    await reaches(admin, id, 'drifted ahead ahead', 'stopped');
    expect((await notice('promotion.stopped')).data).toMatchObject({ cluster: dev.name, change: id, cause: 'drifted' });
    expect(await refusal(admin, `/changes/${id}/promotion/resume`)).toBe('still-stopped');
    await dev.report(...before, fromBlog);
    await admin.json('promotion', 'resume', String(id));
    const [{ soaksUntil }] = (await reaches(admin, id, 'soaking ahead ahead')).steps;
    expect(soaksUntil > clock.inHours(1.9)).toBe(true);
    await clock.moveTo(soaksUntil);

    const stopped = await reaches(admin, id, 'in-force blocked ahead', 'stopped');
    const inStage = await admin.get(`/changes/${stopped.steps[1].change}`);
    const [error] = inStage.findings.filter(({ severity }) => severity === 'error');
    expect(error.message).toContain('apart');
    expect(stopped.detail).toContain(error.message);
    expect((await stage.shopDev.get('/promotions')).items).toMatchObject([{ steps: [{ cluster: stage.name }] }]);
    const { here, there, incomplete } = (await admin.get(`/changes/${inStage.id}/promotion`)).source.comparison;
    expect(here.opened).toEqual([{ from: 'blog/comments', to: 'shop/web', ports: { TCP: '80' } }]);
    expect(here.findings).toContainEqual(error);
    expect([there.opened, incomplete]).toEqual([[], false]);
    const shown = await admin.cli('change', 'show', String(inStage.id));
    expect(shown.stdout).toMatch(new RegExp(`Here, and not in ${dev.name}[^]*Opens blog/comments -> shop/web`));
    expect(await admin.cli('promotion', 'show', String(id))).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`Stopped in ${stage.name}: the change is blocked.`),
    });
    expect((await admin.get(`${prod.path}/changes`)).items).toEqual([]);

    await stage.act(stage.reviewer, inStage.id, 'waive', { fingerprint: error.fingerprint, reason: 'Agreed' });
    await stage.act(stage.reviewer, inStage.id, 'approve');
    await stage.report(CLOSED, fromBlog);
    const { change: inProd } = (await reaches(admin, id, 'in-force in-force in-review')).steps[2];
    await prod.rest(inProd);
    await prod.report(CLOSED);
    await prod.act(prod.shopDev, inProd, 'approve');
    await prod.report(CLOSED, fromBlog);
    await reaches(admin, id, 'in-force in-force in-force', 'completed');
    expect((await notice('promotion.completed')).data).toEqual({ cluster: prod.name, promotion: id });
    expect((await admin.get(`/changes/${early.id}/promotion`)).promotion).toBeUndefined();
    const { items } = await admin.get(`/policy-differences?clusters=${dev.name},${stage.name},${prod.name}`);
    expect(items.map((it) => it.policy)).toEqual(['NetworkPolicy/blog/early']);
  });

  it('keeps changes to one policy in their order, through a rejection and a cancellation', async () => {
    const [dev, prod] = [await cluster(twoRules(80, 9100)), await cluster(twoRules(80, 9100))];
    await order(dev, prod);
    const first = await dev.merge(admin, [twoRules(81, 9100)]);
    const second = await dev.merge(admin, [twoRules(81, 9101)]);
    expect((await reaches(admin, second.id, 'queued ahead')).detail).toContain(`waits for change ${first.id}`);
    expect(await refused(admin, second.id, prod)).toBe('would-overtake');

    const opened = (await reaches(admin, first.id, 'delivered in-review')).steps[1].change;
    await prod.act(prod.reviewer, opened, 'reject');
    await reaches(admin, first.id, 'delivered rejected', 'stopped');
    expect(await refusal(dev.shopDev, `/changes/${first.id}/promotion/resume`)).toBe('not-in-order');
    await prod.shopDev.post(`/changes/${opened}/promotion/resume`);
    const again = (await reaches(admin, first.id, 'delivered in-review', 'under-way')).steps[1].change;
    expect(again).toBeGreaterThan(opened);
    await reaches(admin, second.id, 'queued ahead');

    await prod.act(admin, again, 'withdraw');
    await admin.post(`/changes/${first.id}/promotion/cancel`, { reason: 'Only for dev' });
    const { change } = (await reaches(admin, second.id, 'delivered in-review')).steps[1];
    await prod.rest(change);
    await prod.act(prod.reviewer, change, 'approve');
    expect(await portsIn(prod)).toEqual([80, 9101]);

    const page = await admin.get(`/promotions?cluster=${dev.name}&limit=1`);
    const next = await admin.get(`/promotions?cluster=${dev.name}&limit=1&cursor=${page.nextCursor}`);
    expect([page.items[0].change, next.items[0].detail, next.nextCursor]).toEqual([
      second.id,
      'Cancelled by admin: Only for dev.',
      undefined,
    ]);
  });

  it('takes back what was promoted ahead of the order by hand, merged or open', async () => {
    const [dev, stage, prod, edge] = [await cluster(), await cluster(), await cluster(), await cluster()];
    await order(dev, stage, prod, edge);
    const { id } = await dev.merge(admin, [fromBlog]);
    await reaches(admin, id, 'delivered in-review ahead ahead');
    const hurried = await promote(admin, id, prod);
    await prod.act(prod.reviewer, hurried.id, 'approve');
    await promote(admin, id, edge);

    const revert = await dev.act(admin, id, 'revert');
    await dev.act(dev.reviewer, revert.id, 'approve');
    await reaches(admin, id, 'reverted withdrawn delivered withdrawn', 'stopped');
    const { change } = (await reaches(admin, revert.id, 'delivered delivered in-review ahead')).steps[2];
    expect((await prod.rest(change)).reverts).toBe(hurried.id);
  });

  it('sends a revert as far as the change went, passes a cluster that has the edit, and leaves a grant', async () => {
    const db = policy('shop/db', 'db');
    const [dev, stage, prod] = [await cluster(), await cluster(db), await cluster()];
    await order(dev, stage, prod);
    const approve = async (where, id) => where.act(where.reviewer, (await where.rest(id)).id, 'approve');
    const { id } = await dev.merge(admin, [fromBlog]);
    const inStage = (await reaches(admin, id, 'delivered in-review ahead')).steps[1].change;
    await approve(stage, inStage);
    await reaches(admin, id, 'delivered delivered in-review');

    const revert = await approve(dev, (await dev.act(admin, id, 'revert')).id);
    await reaches(admin, id, 'reverted delivered withdrawn', 'stopped');
    const { change } = (await reaches(admin, revert.id, 'delivered in-review ahead')).steps[1];
    expect((await approve(stage, change)).reverts).toBe(inStage);
    await reaches(admin, revert.id, 'delivered delivered', 'completed');

    const known = await dev.merge(admin, [db]);
    expect((await reaches(admin, known.id, 'delivered delivered in-review')).steps[1].change).toBeUndefined();
    const grant = await dev.merge(admin, [policy('blog/site', 'site')], { expiresAt: clock.inHours(100) });
    expect((await admin.get(`/changes/${grant.id}/promotion`)).promotion).toBeUndefined();

    const deletion = () => refusal(admin, `${stage.path}?confirm=${stage.name}`, undefined, 'DELETE');
    expect(await deletion()).toBe('cluster-in-order');
    await admin.delete(`/orders/from-${dev.name}`);
    await reaches(admin, known.id, 'delivered delivered in-review', 'left-order');
    expect(await deletion()).toBe('not refused: 200');
  });

  it("leaves an access and a policy's owner in their own cluster", async () => {
    const charted = marked(policy('blog/site', 'site'), MARKS.helm);
    const [dev, prod] = [await cluster(CLOSED, charted), await cluster(CLOSED, charted)];
    await order(dev, prod);
    const flow = { from: 'blog/site', to: 'shop/web', port: 80, reason: 'Comments' };
    const { request } = await dev.blogDev.post(`${dev.path}/access-requests`, flow);
    const access = await dev.act(dev.reviewer, (await dev.rest(request.change)).id, 'approve');
    const takeOver = await dev.merge(admin, [], { takeOver: ['NetworkPolicy/blog/site'] });
    for (const { id } of [access, takeOver]) {
      expect(await refused(admin, id, prod)).toBe('not-promotable');
      expect(await admin.get(`/changes/${id}/promotion`)).toEqual({ targets: [] });
    }
  });
});
