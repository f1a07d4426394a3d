import { afterAll, beforeAll, expect, it } from 'vitest';
import { startServer, tempDir } from '../support/index.ts';
import { newCluster, policy, STARTING_POLICIES } from './fixture.ts';

let server;
beforeAll(async () => (server = await startServer()));
afterAll(() => server?.stop());

const apart = { name: 'apart', expect: 'never', from: { namespace: 'blog' }, to: { namespace: 'shop' } };
const closed = policy('shop/closed', undefined);

it('blocks a change that lets in a pod that does not run yet, once the guarantee is for any pod', async () => {
  const { name, admin, shopDev, submit } = await newCluster(server, { policies: [closed] });
  const file = `${await tempDir({ 'g.json': JSON.stringify({ guarantees: [apart] }) })}/g.json`;
  const later = (id) => submit(shopDev, [policy(id, 'db', { from: ['blog/export', 5432] })]);

  await admin.json('guarantee', 'add', '--cluster', name, '-f', file);
  expect((await later('shop/one')).status).toBe('in-review');

  const { items } = await admin.json('guarantee', 'add', '--cluster', name, '-f', file, '--any-pod');
  expect(items).toMatchObject([{ status: 'holds', guarantee: { anyPod: true } }]);
  const { status, findings } = await later('shop/two');
  expect(status).toBe('blocked');
  expect(findings).toContainEqual(
    expect.objectContaining({ rule: 'guarantee-broken', message: expect.stringContaining('a pod that could exist') }),
  );
});

it("gives an example, and a member none of another's labels in it", async () => {
  const peer = { pods: { namespaceSelector: {}, podSelector: { matchLabels: { app: 'secret-job' } } } };
  const [passing] = STARTING_POLICIES;
  const spec = { ...passing.spec, priority: 50, ingress: [{ action: 'Allow', from: [peer] }] };
  const { name, path, admin, shopDev } = await newCluster(server, {
    policies: [closed, { ...passing, metadata: { name: 'jobs' }, spec }],
  });
  await shopDev.post(`${path}/guarantees?tenant=shop`, { ...apart, anyPod: true });

  const [seen] = (await shopDev.get(`${path}/guarantees`)).items;
  expect(seen).toMatchObject({ status: 'broken', pairs: 0, example: { to: { namespace: 'shop' } } });
  expect(seen.example.from).toEqual({});
  expect(JSON.stringify([seen, await shopDev.get(`${path}/findings`)])).not.toMatch(/secret|blog-label/);

  const shown = await admin.cli('guarantee', 'show', 'apart', '--cluster', name, '--tenant', 'shop');
  expect(shown).toMatchObject({ code: 1, stdout: expect.stringContaining('a pod with app=secret-job in blog -> ') });
});
