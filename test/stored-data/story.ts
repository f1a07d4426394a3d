// The short lives of a few clusters, which leave every type of event in the log.
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { readObjects } from '#manifests';
import { Hosting } from '../git/hosting.ts';
import { Remote } from '../git/remote.ts';
import { adminPolicy, files, INVENTORY, newCluster, pod, policy, STARTING_POLICIES } from '../review/fixture.ts';
import { type TestServer, until } from '../support/index.ts';
import { CHAPTERS, errorOf, inSeconds, type Logged } from './chapters.ts';
import { runOutOfTime } from './failures.ts';

type Cluster = Awaited<ReturnType<typeof newCluster>>;

const opening = (name: string, port: number) => policy(`shop/${name}`, 'web', { from: ['monitoring', port] });

/** It ends with no Git target and no webhook, so that a server restored from it calls nobody. */
export async function tellStory(server: TestServer, credentialsFile: string) {
  const cluster = await newCluster(server, { settings: { review: { autoExpire: false } } });
  const logged: Logged = (type) =>
    until(async () => (await server.admin.get(`/audit?type=${type}`)).items.some((it) => it.type === type), type);
  const tellFirst = async () => {
    await review(cluster, logged);
    await makeExceptions(cluster);
    await requestAccess(cluster);
    await observe(server, cluster, logged);
    await exportToGit(cluster, logged, credentialsFile);
    await administer(cluster, logged);
  };
  await Promise.all([tellFirst(), ...CHAPTERS.map((tell) => tell(server, logged))]);
  await runOutOfTime(server, logged);
  return cluster;
}

async function review({ submit, merge, act, shopDev, shopLead, reviewer }: Cluster, logged: Logged) {
  await submit(reviewer, [policy('blog/left-open', 'site', { from: ['monitoring', 9100] })]);
  const { id } = await submit(shopDev, [opening('scrape', 9100)], { title: 'Let monitoring in ✓' });
  await act(shopLead, id, 'comment', { comment: 'Which port?' });
  await act(shopLead, id, 'request-changes', { comment: 'It is 9090.' });
  await act(shopDev, id, 'revise', { files: files(opening('scrape', 9090)) });
  await act(shopLead, id, 'approve');
  await act(reviewer, (await shopDev.post(`/changes/${id}/revert`, {})).id, 'reject', { reason: 'It is needed.' });
  await act(shopDev, (await submit(shopDev, [opening('mistake', 22)])).id, 'withdraw');
  await merge(shopDev, [opening('for-now', 8080)], { expiresAt: inSeconds(10) });
  await logged('ChangeExpired');
}

async function makeExceptions({ path, submit, act, admin, reviewer }: Cluster) {
  await admin.patch(`${path}/settings`, { review: { platformApprovals: 2 } });
  const tooClose = (priority: number) => adminPolicy('close', priority, 'shop', 'Deny', 'blog');
  const change = await submit(admin, [tooClose(41)]);
  await act(reviewer, change.id, 'waive', { fingerprint: errorOf(change).fingerprint, reason: 'No room' });
  await act(reviewer, change.id, 'approve');
  await act(admin, change.id, 'revise', { files: files(tooClose(39)) });
  await act(admin, change.id, 'emergency-merge', { reason: 'An outage' });
  await act(reviewer, change.id, 'emergency-review', { comment: 'Justified' });
}

async function requestAccess({ path, blogDev, reviewer }: Cluster) {
  const ask = { from: 'blog/site', to: 'shop/db', port: 5432, reason: 'Reports' };
  const { request } = await blogDev.post(`${path}/access-requests`, ask);
  await reviewer.post(`/access-requests/${request.id}/close`, { outcome: 'declined' });
}

async function observe(server: TestServer, { path, name }: Cluster, logged: Logged) {
  const agent = await server.user('agent', 'agent', { cluster: name });
  const zones = { total: 1, succeeded: 0, carriedOver: 0, waiting: [], failed: [{ zone: 'a', message: 'No room' }] };
  await agent.post(`${path}/agent/reports`, {
    kind: 'whole',
    staleAfter: 3600,
    warnings: [],
    inventory: readObjects([...INVENTORY, pod('blog/cache', '10.128.0.5')], 'story').inventory,
    policies: [
      ...[...STARTING_POLICIES, policy('kube-system/of-another-operator', 'dns')].map((manifest) => ({ manifest })),
      { manifest: adminPolicy('close', 39, 'shop', 'Deny', 'blog'), zones },
    ],
  });
  await logged('EnforcementFailed');
}

async function exportToGit({ path, admin }: Cluster, logged: Logged, credentialsFile: string) {
  const hosting = await new Hosting(await Remote.create(), 'password').start();
  onTestFinished(() => hosting.stop());
  await hosting.remote.commit('Start', { 'README.md': '' });
  await admin.patch(`${path}/settings`, { git: { url: hosting.url, pullRequests: 'github' } });
  await logged('ExportFailed');
  await writeFile(credentialsFile, hosting.origin.replace('//', '//tierline:password@'));
  await logged('ExportRequested');
  await hosting.merge(hosting.requests[0]!);
  await logged('RevisionExported');
  const edited = (await hosting.remote.files()).find((file) => file.includes('scrape'))!;
  await hosting.remote.commit('By hand', { [edited]: null });
  await logged('ExportInspected');
  await admin.patch(`${path}/settings`, { git: null });
}

async function administer({ path, name, admin, submit, act, shopDev, blogDev }: Cluster, logged: Logged) {
  const receiver = createServer((_, response) => response.end());
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void receiver.close());
  await admin.post('/webhooks', { name: 'chat', url: `http://127.0.0.1:${(receiver.address() as AddressInfo).port}` });
  await admin.post('/webhooks/chat/pings', {});
  await logged('WebhookAttempted');
  await admin.delete('/webhooks/chat');

  const never = { expect: 'never', from: { namespace: 'blog' }, to: { namespace: 'shop' } };
  for (const each of ['kept', 'dropped']) await admin.post(`${path}/guarantees`, { name: each, ...never });
  await admin.delete(`${path}/guarantees/dropped`);

  // A namespace that changes hands changes who must approve.
  const { id } = await submit(blogDev, [policy('blog/handed-over', 'site', { from: ['shop', 80] })]);
  await admin.patch(`${path}/tenants/blog`, { removeMembers: [`blog-dev-${name}`] });
  await admin.delete(`${path}/tenants/blog`);
  await admin.patch(`${path}/tenants/shop`, { addNamespaces: ['blog'] });
  await act(shopDev, id, 'approve');

  const token = await admin.post('/tokens', { user: 'viewer', role: 'viewer' });
  await admin.delete(`/tokens/${token.id}`);
  await admin.delete('/users/viewer/roles/viewer');
  await admin.delete('/users/viewer');
}
