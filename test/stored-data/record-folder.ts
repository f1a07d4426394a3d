// `npm run record-stored-data` runs this. It stops a server in the middle of its work, and keeps its data folder.
import { execFileSync } from 'node:child_process';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { PROGRAM_VERSION } from '#event-store';
import { readObjects } from '#manifests';
import { createStorage } from '../../libs/event-store/testing/storage.ts';
import { adminPolicy, files, INVENTORY, newCluster, policy, STARTING_POLICIES } from '../review/fixture.ts';
import { TestServer, until } from '../support/index.ts';
import { answersOf, writeRecord } from './answers.ts';

const opening = (name, port) => policy(`shop/${name}`, 'web', { from: ['blog', port] });
const tracked = (it) => ({ ...it, metadata: { ...it.metadata, labels: { 'app.kubernetes.io/instance': 'shop' } } });
const withUnknownField = (it) => ({ ...it, spec: { ...it.spec, unheardOf: true } });

const ADOPTED = ['to-edit', 'to-delete', 'contested', 'kept', 'drifted', 'missing', 'unreadable', 'not-applied'];

it('records a data folder with work under way', { timeout: 900_000 }, async () => {
  const server = new TestServer(await createStorage({ embedded: true }), {});
  onTestFinished(() => server.stop());
  // The program that is recorded makes its own database.
  await rm(server.dataDir, { recursive: true });
  await server.start();

  const adopted = Object.fromEntries(ADOPTED.map((name, index) => [name, opening(name, 8000 + index)]));
  const cluster = await newCluster(server, { policies: Object.values(adopted) });
  const { path, name, admin, reviewer, shopDev, blogDev, submit, merge, act, rest } = cluster;
  await merge(shopDev, [opening('merged-to-edit', 8100), opening('merged-to-delete', 8101)]);
  const overtaken = await submit(shopDev, [opening('not-applied', 8102)], { title: 'already in conflict' });
  await merge(shopDev, [opening('not-applied', 8103)]);
  await admin.patch(`${path}/settings`, { review: { platformApprovals: 2 } });
  const ends = { from: { namespace: 'monitoring' }, to: { namespace: 'shop' } };
  await admin.post(`${path}/guarantees`, { name: 'no-monitoring', expect: 'never', ...ends });

  const live = [
    ...STARTING_POLICIES,
    ...['to-edit', 'to-delete', 'contested', 'not-applied'].map((each) => adopted[each]),
    tracked(adopted.kept),
    opening('merged-to-edit', 8100),
    opening('merged-to-delete', 8101),
    opening('drifted', 22),
    opening('unknown', 23),
    withUnknownField(adopted.unreadable),
    policy('kube-system/of-another-operator', 'dns'),
  ].map((manifest) => ({ manifest }));
  const agent = await server.user('agent', 'agent', { cluster: name });
  const report = (body) => agent.post(`${path}/agent/reports`, { staleAfter: 3600, warnings: [], ...body });
  const { inventory } = readObjects(INVENTORY, 'story');
  const first = await report({ kind: 'whole', inventory, policies: live });
  // A new status alone is stored without the policy's manifest, under the hash that it had before.
  live[0] = { ...live[0], zones: { total: 1, succeeded: 1, carriedOver: 0, waiting: [], failed: [] } };
  const spare = { name: 'spare', labels: { 'kubernetes.io/metadata.name': 'spare' } };
  const { base } = await report({
    kind: 'difference',
    base: first.base,
    inventory: { namespaces: { put: [spare], delete: [] } },
    policies: [live[0]],
    deleted: [],
  });

  const half = await submit(admin, [adminPolicy('half', 60, 'blog', 'Deny', 'shop')], { title: 'half approved' });
  await act(reviewer, half.id, 'approve');
  const close = await submit(admin, [adminPolicy('close', 41, 'blog', 'Deny', 'kube-system')], { title: 'waived' });
  const { fingerprint } = close.findings.find(({ severity }) => severity === 'error');
  await act(reviewer, close.id, 'waive', { fingerprint, reason: 'No room' });
  await submit(shopDev, [opening('to-edit', 9000), opening('merged-to-edit', 9001)], { title: 'edits' });
  const deleting = (...names) => ({ files: [], delete: names.map((each) => `NetworkPolicy/shop/${each}`) });
  await submit(shopDev, [], { title: 'deletes', ...deleting('to-delete', 'merged-to-delete') });
  await submit(shopDev, [opening('contested', 9002)], { title: 'edits the contested' });
  await submit(shopDev, [], { title: 'deletes the contested', ...deleting('contested') });
  await blogDev.post(`${path}/access-requests`, { from: 'blog/site', to: 'shop/web', port: 443, reason: 'Reports' });
  expect((await rest(overtaken.id)).conflicts).toHaveLength(1);

  const adoption = { files: files(...INVENTORY, ...STARTING_POLICIES), adopt: true };
  await admin.post('/clusters', { name: 'just-adopted' });
  await admin.post('/clusters/just-adopted/import', adoption);

  const changes = (await admin.get(`${path}/changes`)).items.map(({ id }) => id);
  for (const id of changes) await rest(id);
  await until(async () => (await admin.get(`${path}/revisions`)).items.every(({ assessing }) => !assessing));
  const views = ['policies', 'bundle', 'tenants', 'guarantees', 'access-requests', 'drift', 'matrix'];
  const paths = [...views.map((view) => `${path}/${view}`), ...changes.map((id) => `/changes/${id}`)];
  const answers = await answersOf(admin, paths);
  await server.kill('SIGTERM');

  const folder = join(import.meta.dirname, PROGRAM_VERSION);
  const whole = {
    kind: 'whole',
    inventory: { ...inventory, namespaces: [...inventory.namespaces, spare] },
    policies: live,
  };
  await writeRecord(join(folder, 'folder.json'), { cluster: name, base, whole, adoption, answers });
  const archive = ['-cJf', join(folder, 'folder.tar.xz'), '--owner=0', '--group=0', '--sort=name'];
  execFileSync('tar', [...archive, '-C', server.dataDir, '.'], { env: { ...process.env, XZ_OPT: '-9e' } });
});
