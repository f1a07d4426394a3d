import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startServer, until } from '../support/index.ts';
import {
  adminPolicy,
  files,
  INVENTORY,
  namespace,
  newCluster,
  node,
  pod,
  policy,
  refusal,
  replica,
} from './fixture.ts';

let server;
const METRICS_TOKEN = 'a-token-for-the-metrics';
beforeAll(async () => (server = await startServer({ env: { TIERLINE_METRICS_TOKEN: METRICS_TOKEN } })));
afterAll(() => server?.stop());

const TWO = { review: { tenantApprovals: 2, platformApprovals: 2 } };
const CLOSED = policy('shop/closed', undefined);
const moved = (inventory, address) =>
  inventory.map((it) => (it.metadata.name === 'web-0' ? pod('shop/web', address, 'restarted') : it));
const canaries = (...tracks) => tracks.map((track, i) => replica('shop/api', i, { track }));
const fromCanary: any = policy('shop/canary', 'db', { from: ['shop', 5432] });
fromCanary.spec.ingress[0].from[0].podSelector = { matchLabels: { track: 'canary' } };
const lastActivity = ({ activity }) => `${activity.at(-1).kind}: ${activity.at(-1).text}`;

it('letting an export out needs the platform, although the baseline would stop only some of its pods', async () => {
  const cluster = await newCluster(server, { settings: { review: { autoMerge: true } } });
  const { submit, act, admin, shopDev, shopLead } = cluster;
  const pci = { pods: { namespaceSelector: {}, podSelector: { matchLabels: { tier: 'pci' } } } };
  const { id: baseline } = await submit(admin, [
    {
      apiVersion: 'policy.networking.k8s.io/v1alpha1',
      kind: 'BaselineAdminNetworkPolicy',
      metadata: { name: 'default' },
      spec: {
        subject: pci,
        egress: [{ name: 'pci-stays-inside', action: 'Deny', to: [{ networks: ['203.0.113.0/24'] }] }],
      },
    },
  ]);
  expect((await act(admin, baseline, 'emergency-merge', { reason: 'To start from' })).status).toBe('merged');

  const { id, counts } = await submit(shopDev, [policy('shop/export', 'export', { to: ['203.0.113.0/24', 443] })]);
  expect(counts).toEqual({ opened: 0, closed: 0 });
  expect((await admin.get(`/changes/${id}`)).impact.potential.opened).toMatchObject([
    { before: { rule: 'pci-stays-inside' }, from: { podSelector: { matchLabels: { app: 'export', tier: 'pci' } } } },
  ]);
  expect(await act(shopLead, id, 'approve')).toMatchObject({
    status: 'in-review',
    needs: [
      { kind: 'tenant', missing: 0 },
      { kind: 'outside', later: true, missing: 1 },
    ],
  });
});

describe('an approval', () => {
  it('of a cluster-wide change outlasts a build pod, a new node and a new workload', async () => {
    const policies = [policy('shop/from-blog', 'web', { from: ['blog', 80] })];
    const { submit, act, rest, reimport, admin, reviewer, user } = await newCluster(server, {
      policies,
      settings: TWO,
    });
    const { id, digest, counts, findings } = await submit(admin, [adminPolicy('no-blog', 60, 'shop', 'Deny', 'blog')]);
    expect(findings.map(({ rule }) => rule)).toContain('overridden-by-admin');
    await act(reviewer, id, 'approve', { digest });

    for (const more of [[pod('blog/build', '10.128.0.9')], [], [node('one', 1), pod('shop/cart', '10.128.0.10')]]) {
      await reimport([...INVENTORY, ...more]);
      const change = await rest(id);
      expect(change).toMatchObject({ digest, approvals: [{}] });
      expect(change.counts.closed > counts.closed).toBe(more.length > 0);
    }
    expect((await act(await user('second', 'reviewer'), id, 'approve', { digest })).status).toBe('merged');
  });

  const backups = (...roles) => roles.map((role, i) => node(`node-${i}`, i + 1, { role }));
  const toBackup: any = adminPolicy('backup', 60, 'shop', 'Allow', 'blog');
  toBackup.spec = {
    ...toBackup.spec,
    ingress: undefined,
    egress: [{ name: 'backup', action: 'Allow', to: [{ nodes: { matchLabels: { role: 'backup' } } }] }],
  };

  it.each([
    ['one canary pod', fromCanary, canaries('canary', 'stable'), canaries('canary', 'canary')],
    ['one node', toBackup, backups('backup', 'worker'), backups('backup', 'backup')],
  ])('for %s lapses when the label spreads', async (_, edit, few, all) => {
    const policies = [CLOSED, policy('shop/quiet', 'db', { to: ['shop', 80] })];
    const cluster = await newCluster(server, { inventory: [...INVENTORY, ...few], policies, settings: TWO });
    const { submit, act, rest, reimport, admin, reviewer } = cluster;
    const { id, digest } = await submit(admin, [edit]);
    await act(reviewer, id, 'approve', { digest });

    await reimport([...INVENTORY, ...all]);
    const widened = await rest(id);
    expect(widened.approvals).toEqual([]);
    expect(lastActivity(widened)).toMatch(/^approvals-dismissed: .*relabelling/);
    expect(await refusal(reviewer, `/changes/${id}/approve`, { digest })).toBe('stale-review');
  });

  it('is refused if a rollout has spread the label, step by step, since the change was read', async () => {
    const [canary, stable, successor] = canaries('canary', 'stable', 'canary');
    const { submit, rest, reimport, shopDev, shopLead } = await newCluster(server, {
      inventory: [...INVENTORY, canary, stable],
      policies: [CLOSED],
    });
    const { id, digest } = await submit(shopDev, [fromCanary]);
    await reimport([...INVENTORY, canary, stable, successor]);
    expect((await rest(id)).digest).toBe(digest);
    await reimport([...INVENTORY, canary, successor]);
    await rest(id);
    expect(await refusal(shopLead, `/changes/${id}/approve`, { digest })).toBe('stale-review');
  });

  it('outlasts the only pod that a selector matches', async () => {
    const { submit, act, rest, reimport, shopDev, shopLead } = await newCluster(server, {
      inventory: [...INVENTORY, pod('blog/build', '10.128.0.9')],
      policies: [CLOSED],
      settings: TWO,
    });
    const { id, digest } = await submit(shopDev, [policy('shop/in', 'web', { from: ['blog/build', 80] })]);
    await act(shopLead, id, 'approve', { digest });
    await reimport(INVENTORY);
    expect(await rest(id)).toMatchObject({ digest, approvals: [{}], findings: [{ rule: 'unmatched-selector' }] });
  });

  it('knows the workloads that came between the evaluation and itself', async () => {
    const inventory = [...INVENTORY, ...canaries('canary')];
    const { submit, act, rest, reimport, admin, reviewer } = await newCluster(server, {
      inventory,
      policies: [CLOSED],
      settings: TWO,
    });
    const { id } = await submit(admin, [fromCanary]);
    await reimport([...inventory, replica('shop/cart', 5, { track: 'stable' })]);
    await act(reviewer, id, 'approve', { digest: (await rest(id)).digest });
    await reimport([...inventory, replica('shop/cart', 5, { track: 'canary' })]);
    expect(lastActivity(await rest(id))).toMatch(/^approvals-dismissed: .*relabelling/);
  });

  it('lapses when an admin rule changes what it would do, or when others must approve', async () => {
    const { submit, act, rest, admin, shopDev, shopLead, path } = await newCluster(server, {
      policies: [CLOSED],
      settings: TWO,
    });
    const { id } = await submit(shopDev, [policy('shop/in', 'web', { from: ['blog', 80] })]);
    await act(shopLead, id, 'approve');
    await admin.patch(`${path}/settings`, { review: { tenantApprovals: 3 } });
    expect(lastActivity(await rest(id))).toMatch(/^approvals-dismissed: .*the approvals that it needs/);

    await act(shopLead, id, 'approve');
    const denial = await submit(admin, [adminPolicy('no-blog', 60, 'shop', 'Deny', 'blog')]);
    await act(admin, denial.id, 'emergency-merge', { reason: 'An intruder' });
    expect(lastActivity(await rest(id))).toMatch(/^approvals-dismissed: .*for any pod/);
  });
});

it('a change does not merge on findings from before a tenant was created', async () => {
  const settings = { ...TWO, checks: { severities: { 'escapable-label': 'error' } } };
  const inventory = [...INVENTORY, namespace('lab'), pod('lab/bench', '10.128.0.9')];
  const { submit, act, rest, admin, reviewer, user, path } = await newCluster(server, { inventory, settings });
  const second = await user('second', 'reviewer');
  const denial: any = adminPolicy('lab', 60, 'lab', 'Deny', 'blog');
  denial.spec.subject = {
    pods: { namespaceSelector: denial.spec.subject.namespaces, podSelector: { matchLabels: { app: 'bench' } } },
  };
  const { id, digest } = await submit(admin, [denial]);
  await act(reviewer, id, 'approve', { digest });

  await admin.post(`${path}/tenants`, { name: 'lab', namespaces: ['lab'] });
  // Refused, if the evaluation is quicker than this.
  await second.request('POST', `/changes/${id}/approve`, { body: { digest } });
  expect(await rest(id)).toMatchObject({ status: 'blocked', approvals: [] });
  expect((await admin.post(`${path}/dry-run`, { files: files(denial) })).blocked).toBe(true);
});

it('an emergency merge does not skip a guarantee that was stated after the change was read', async () => {
  const { submit, rest, admin, shopDev, path } = await newCluster(server, { policies: [CLOSED] });
  const protect = (app) =>
    admin.post(`${path}/guarantees`, {
      name: `no-blog-to-${app}`,
      expect: 'never',
      from: { namespace: 'blog' },
      to: { namespace: 'shop', podSelector: { matchLabels: { app } } },
    });
  await protect('web');
  const { id, digest } = await submit(shopDev, [policy('shop/in', undefined, { from: ['blog', 80] })]);
  await protect('db');
  await rest(id);
  expect(await refusal(admin, `/changes/${id}/emergency-merge`, { digest, reason: 'Down' })).toBe('stale-review');
});

describe('a pod that restarts', () => {
  async function eventsOfChanges({ admin, name, path }) {
    await until(async () => (await admin.get(`${path}/revisions`)).items.every(({ assessing }) => !assessing));
    const { items } = await admin.get(`/audit?cluster=${name}&limit=1000`);
    return items.filter(({ type }) => /^(Change|Evaluation)/.test(type)).length;
  }

  /** How often each job has evaluated a change, once none is under way. */
  function evaluations() {
    return until(async () => {
      const answer = await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${METRICS_TOKEN}` } });
      const lines = (await answer.text()).split('\n').filter((line) => line.includes('job="evaluate'));
      const isIdle = lines.every((line) => !line.startsWith('tierline_queue_jobs') || line.endsWith(' 0'));
      return isIdle && lines.filter((line) => line.startsWith('tierline_job_seconds_count'));
    });
  }

  it('makes no change stale, and costs it no evaluation and no event', async () => {
    const cluster = await newCluster(server);
    const { submit, reimport, admin, shopDev } = cluster;
    const { id, digest } = await submit(shopDev, [CLOSED]);
    const before = [await eventsOfChanges(cluster), await evaluations()];
    expect(before[1]).not.toEqual([]);
    for (const address of ['10.128.0.50', '10.128.3.7']) {
      const { revision } = await reimport(moved(INVENTORY, address));
      expect(await admin.get(`/changes/${id}`)).toMatchObject({ stale: false, evaluatedAt: revision, digest });
    }
    expect([await eventsOfChanges(cluster), await evaluations()]).toEqual(before);
  });

  it('is noticed where a rule goes by its address', async () => {
    const { submit, rest, reimport, admin } = await newCluster(server, { policies: [CLOSED] });
    const { id, impact } = await submit(admin, [policy('shop/db', 'db', { from: ['10.128.3.0/24', 5432] })]);
    const fromWeb = ({ opened }) => opened.some(({ from }) => from === 'shop/web');
    expect(fromWeb(impact)).toBe(false);
    await reimport(moved(INVENTORY, '10.128.3.7'));
    expect(fromWeb((await rest(id)).impact)).toBe(true);
  });

  it('is like a merge elsewhere, in that an outcome which stays makes no event', async () => {
    const cluster = await newCluster(server);
    const { submit, act, rest, reviewer, shopDev, blogDev } = cluster;
    const { id } = await submit(shopDev, [policy('shop/in', 'db', { from: ['shop/web', 5432] })]);
    const other = await submit(blogDev, [policy('blog/in', 'site', { from: ['shop/web', 80] })]);
    const before = await eventsOfChanges(cluster);
    const { mergedAs } = await act(reviewer, other.id, 'approve');
    expect((await rest(id)).evaluatedAt).toBe(mergedAs);
    // The approval and the merge.
    expect(await eventsOfChanges(cluster)).toBe(before + 2);
  });
});

it('a change is evaluated when it is revised, although its basis is the one that it was last rechecked on', async () => {
  const { submit, merge, rest, act, shopDev, blogDev } = await newCluster(server);
  const opening = (port) => policy('shop/in', 'db', { from: ['shop/web', port] });
  const { id } = await submit(shopDev, [opening(5432)]);
  await merge(blogDev, [policy('blog/in', 'site', { from: ['shop/web', 80] })]);
  await rest(id);
  expect(await act(shopDev, id, 'revise', { files: files(opening(5433)) })).toMatchObject({
    version: 2,
    status: 'in-review',
  });
});

it('a revision gives the same listings and findings before and after the server restarts', async () => {
  const inventory = [...INVENTORY, ...canaries('canary', 'stable')];
  const { merge, submit, admin, shopDev, path } = await newCluster(server, { inventory, policies: [CLOSED] });
  const draft = { files: files(adminPolicy('no-blog', 60, 'shop', 'Allow', 'blog')) };
  const views = ['endpoints', 'matrix', 'matrix/count', 'matrix/heat-map', 'findings', 'board'];
  const answers = () =>
    Promise.all([...views.map((view) => admin.get(`${path}/${view}`)), admin.post(`${path}/dry-run`, draft)]);
  const listsPods = ([{ items }]) => items.filter(({ id }) => id.startsWith('shop/api')).length > 1;

  // These tell a workload's pods apart and cut the outside. The models that follow are derived from theirs.
  await merge(shopDev, [fromCanary, policy('shop/partner', 'web', { from: ['203.0.113.0/24', 443] })]);
  expect(listsPods(await answers())).toBe(true);
  await merge(shopDev, [], { files: [], delete: ['NetworkPolicy/shop/canary', 'NetworkPolicy/shop/partner'] });
  await submit(shopDev, [fromCanary]);
  const before = await answers();
  expect(listsPods(before)).toBe(false);

  await server.restart();
  expect(await answers()).toEqual(before);
});
