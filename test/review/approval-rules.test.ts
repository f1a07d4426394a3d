import { afterAll, beforeAll, expect, it } from 'vitest';
import { startServer, until } from '../support/index.ts';
import { files, newCluster, policy, refusal } from './fixture.ts';

let server;
beforeAll(async () => (server = await startServer()));
afterAll(() => server?.stop());

const GUARDED = { name: 'card-data', group: 'security', into: { matchLabels: { secret: 'blog-label' } } };
const CLOSED = ['shop', 'blog'].map((name) => {
  const { spec, ...rest } = policy(`${name}/closed`, undefined);
  return { ...rest, spec: { ...spec, policyTypes: ['Ingress', 'Egress'] } };
});
const tomorrow = () => new Date(Date.now() + 86_400_000).toISOString();
const ruleNeeds = ({ needs }) => needs.filter(({ rule }) => rule);

async function join(who, group = 'security', act = 'add') {
  await server.admin.patch(`/users/${(await who.get('/me')).user}/groups`, { [act]: [group] });
  return who;
}

it('stops two members of a team from opening their card data, until the security group agrees', async () => {
  const settings = { review: { autoMerge: true } };
  const { name, path, submit, act, rest, user, admin, blogDev, shopDev, reviewer } = await newCluster(server, {
    policies: CLOSED,
    settings,
  });
  const added = await admin.cli(
    'approval-rule',
    'add',
    'card-data',
    '--cluster',
    name,
    '--into',
    'secret',
    '--group',
    'security',
  );
  expect(added.stderr).toContain('Too few known users in group security');
  const twice = await admin.cli('approval-rule', 'add', 'two', '--cluster', name, '--into', 'pci', '--into', 'secret');
  expect(twice.stderr).toContain('It is given twice');

  const open = policy('blog/open', undefined);
  const { id } = await submit(blogDev, [
    { ...open, spec: { ...open.spec, ingress: [{ from: [{ namespaceSelector: {} }] }] } },
  ]);
  await act(await user('blog-lead', 'member', 'blog'), id, 'approve');
  const waiting = await act(admin, id, 'approve');
  expect(waiting.status).toBe('in-review');
  expect(ruleNeeds(waiting)).toMatchObject([
    { group: 'security', missing: 1, tooFew: true, openings: [{ to: 'blog' }] },
  ]);
  expect((await blogDev.cli('change', 'show', String(id))).stdout).toContain(
    '1 approval from group security (rule card-data)',
  );

  expect((await reviewer.get(`${path}/changes?waiting=me`)).items).toEqual([]);

  // A member of another tenant may answer for the group, and sees no more of the change for that.
  expect(await refusal(shopDev, `/changes/${id}`, {}, 'GET')).toBe('unknown-change');
  await join(shopDev);
  expect((await shopDev.get(`${path}/changes?waiting=me`)).items).toMatchObject([{ id, view: 'part', policies: [] }]);
  expect((await act(shopDev, id, 'approve')).status).toBe('merged');

  const inside = await submit(blogDev, [policy('blog/inside', 'site', { to: ['blog', 80] })]);
  expect(inside.status).toBe('in-review');
  await admin.delete(`${path}/approval-rules/card-data`);
  await until(async () => (await rest(inside.id)).status === 'merged');
});

it("drops an approval when its group is left, and tells no tenant another's labels", async () => {
  const settings = { approvalRules: [{ ...GUARDED, count: 2 }] };
  const { path, submit, act, user, admin, shopDev, reviewer } = await newCluster(server, {
    policies: CLOSED,
    settings,
  });
  const guessing = async (matchLabels) => {
    const guess = policy('shop/out', 'web', { to: ['blog', 80] });
    Object.assign(guess.spec.egress[0].to[0].namespaceSelector.matchLabels, matchLabels);
    return (await shopDev.post(`${path}/dry-run`, { files: files(guess) })).needs;
  };
  expect(await guessing({ security: 'internal' })).toEqual(await guessing({ security: 'wrong' }));

  const { id } = await submit(shopDev, [policy('shop/out', 'web', { to: ['blog', 80] })]);
  expect(JSON.stringify([await shopDev.get(`/changes/${id}`), await shopDev.get(path)])).not.toContain('blog-label');
  await act(await join(reviewer), id, 'approve');
  await join(reviewer, 'security', 'remove');
  const after = await act(await join(await user('second', 'reviewer')), id, 'approve');
  expect(ruleNeeds(after)).toMatchObject([{ missing: 1 }]);
  expect(await act(admin, id, 'emergency-merge', { reason: 'Outage' })).toMatchObject({
    status: 'merged',
    emergency: { by: 'admin' },
  });
});

it('asks the tenant at the other end, for whom a reviewer cannot answer', async () => {
  const settings = { approvalRules: [{ name: 'consent', otherTenants: true }] };
  const { submit, act, shopDev, blogDev, reviewer } = await newCluster(server, { policies: CLOSED, settings });
  const { id } = await submit(shopDev, [policy('shop/out', 'private-label', { to: ['blog', 80] })]);
  expect((await act(reviewer, id, 'approve')).status).toBe('in-review');

  const seen = await blogDev.get(`/changes/${id}`);
  expect(ruleNeeds(seen)).toMatchObject([
    { yours: true, openings: [{ from: 'shop', to: 'blog', ports: { TCP: '80' } }] },
  ]);
  expect(seen.actions).toEqual(['approve', 'request-changes', 'comment']);
  expect(JSON.stringify([seen, await blogDev.get(`/changes/${id}/versions/1`)])).not.toContain('private-label');
  expect((await act(blogDev, id, 'approve')).status).toBe('merged');
});

it('holds an access request to a rule, and also its extension and a copy of its policy', async () => {
  const { path, submit, act, rest, user, admin, shopDev, blogDev, reviewer } = await newCluster(server, {
    policies: CLOSED,
  });
  const ask = { from: 'shop/web', to: 'blog/site', protocol: 'TCP', reason: 'Feeds', until: tomorrow() };
  const { request } = await shopDev.post(`${path}/access-requests`, { ...ask, port: 80 });
  expect((await act(reviewer, (await rest(request.change)).id, 'approve')).status).toBe('merged');
  await admin.post(`${path}/approval-rules`, GUARDED);

  const second = (await shopDev.post(`${path}/access-requests`, { ...ask, port: 81 })).request;
  expect((await act(reviewer, (await rest(second.change)).id, 'approve')).status).toBe('in-review');

  const copy = await submit(blogDev, [policy('blog/copy', 'site', { from: ['shop/web', 80] })]);
  expect(ruleNeeds(copy)).toMatchObject([{ group: 'security', afterGrants: true }]);

  const grant = `/grants/${request.id}`;
  await shopDev.post(`${grant}/extend`, { until: null });
  expect((await reviewer.post(`${grant}/answer-extension`, { outcome: 'granted' })).until).toBeDefined();
  await admin.post(`${path}/tenants`, { name: 'audit', namespaces: ['audit'] });
  const officer = await user('officer', 'member', 'audit');
  expect((await officer.get(`${path}/grants`)).items).toEqual([]);
  expect((await (await join(officer)).get(`${path}/grants`)).items).toMatchObject([{ id: request.id }]);
  await officer.post(`${grant}/answer-extension`, { outcome: 'granted' });
  expect((await admin.get(grant)).until).toBeUndefined();
});
