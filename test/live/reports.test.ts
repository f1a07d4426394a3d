import { beforeAll, describe, expect, it } from 'vitest';
import { differenceOf, readObjects } from '#manifests';
import { until } from '../support/index.ts';
import { adminDeny, allow, node, pod } from './support/objects.ts';
import { inventory, listen, metricsOf, serverForAgents, standIn } from './support/stand-in.ts';

const world = serverForAgents();
let server, admin;
beforeAll(() => void ({ server, admin } = world));
const clusterNamed = (name: string) => standIn(world, name);

it('logs nothing for a heartbeat or a repeated whole, and asks for the whole after a gap', async () => {
  const cluster = await clusterNamed('quiet');
  const logged = async () =>
    (await admin.get('/audit?cluster=quiet')).items.filter(({ actor }) => actor === 'quiet-agent').length;
  const receipt = await cluster.whole(allow('shop', 'web', 'lab'));
  expect(await logged()).toBe(2);
  expect(await cluster.send()).toEqual(receipt);
  expect(await cluster.whole(allow('shop', 'web', 'lab'))).toEqual(receipt);
  expect(await logged()).toBe(2);

  const nameless = { inventory: { pods: { put: [{ name: 'p' }], delete: [] } } };
  expect((await cluster.attempt(nameless)).body.code).toBe('invalid-difference');
  await admin.put(`${cluster.path}/inventory`, {
    inventory: { ...inventory, workloads: inventory.workloads.slice(1) },
  });
  expect((await cluster.attempt()).body.code).toBe('report-gap');
  await cluster.whole();
  expect((await admin.get(cluster.path)).counts.workloads).toBe(3);
  expect((await admin.get(`${cluster.path}/drift`)).total).toBe(0);
});

it('follows a change and its deletion, through the marks of a GitOps tool', async () => {
  const cluster = await clusterNamed('deleting');
  await cluster.whole();
  const policy = allow('shop', 'web', 'lab');
  const created = await cluster.merge([policy]);
  const labels = { 'app.kubernetes.io/instance': 'policies', 'kustomize.toolkit.fluxcd.io/name': 'policies' };
  await cluster.send({ policies: [{ manifest: { ...policy, metadata: { ...policy.metadata, labels } } }] });
  expect((await created()).state).toBe('present');

  const deleted = await cluster.merge([], ['NetworkPolicy/shop/web']);
  expect((await created()).state).toBe('superseded');
  expect((await deleted()).enforcement.state).toBe('not-applied');
  expect((await admin.get(`${cluster.path}/drift`)).total).toBe(0);
  await cluster.send({ deleted: ['NetworkPolicy/shop/web'] });
  expect(await deleted()).toMatchObject({ state: 'present', enforcement: { policies: [{ state: 'removed' }] } });

  await cluster.send({ staleAfter: 1 });
  await until(async () => (await deleted()).state === 'stale', 'the picture to go stale');
  expect((await deleted()).detail).toContain('The picture is stale: the agent has been silent since');
});

it('announces one failure for a change, however many zones fail', async () => {
  const cluster = await clusterNamed('failing');
  await cluster.whole();
  const notice = await listen(admin, { name: 'failures', types: ['change.failed'] });

  const manifest = adminDeny('no-lab');
  const delivery = await cluster.merge([manifest]);
  for (const names of [['a'], ['a', 'b']]) {
    const failed = names.map((zone) => ({ zone, message: 'no room' }));
    await cluster.send({
      policies: [{ manifest, zones: { total: 2, succeeded: 0, carriedOver: 0, waiting: [], failed } }],
    });
  }
  expect(await delivery()).toMatchObject({ state: 'failed', detail: expect.stringContaining('zone a and 1 more') });
  expect((await admin.get('/webhooks/failures/deliveries')).items).toHaveLength(1);
  expect(await notice('change.failed')).toMatchObject({
    type: 'change.failed',
    data: { cluster: 'failing', policy: 'AdminNetworkPolicy/no-lab', failure: expect.stringContaining('no room') },
  });
});

it('shows a tenant only its own drift, lets it adopt only that, and counts all of it in a metric', async () => {
  const cluster = await clusterNamed('shared');
  await cluster.whole(allow('shop', 'web', 'shop'), allow('lab', 'notebook', 'lab'), adminDeny('by-hand'));
  await admin.json('tenant', 'create', 'shop', '--cluster', 'shared', '--namespace', 'shop');
  const dev = await server.user('shop-dev', 'member', { tenant: 'shop' });

  const drift = await dev.get(`${cluster.path}/drift`);
  expect(drift).toMatchObject({ total: 1, items: [{ policy: 'NetworkPolicy/shop/web' }] });
  expect(JSON.stringify(drift)).not.toMatch(/NetworkPolicy\/lab|by-hand/);
  const body = { policies: ['NetworkPolicy/lab/notebook'] };
  expect((await dev.request('POST', `${cluster.path}/drift/adopt`, { body })).body.code).toBe('no-drift');
  expect((await dev.post(`${cluster.path}/drift/adopt`, {})).policies).toEqual(['NetworkPolicy/shop/web']);

  expect(await metricsOf(server)).toContain('tierline_drifted_policies{cluster="shared",kind="unknown"} 3');
});

it("holds an operator's policy once across a later adoption, and drops it when it goes", async () => {
  const cluster = await clusterNamed('operated');
  const policy = allow('kube-system', 'dns', 'shop');
  const held = async () => (await admin.get(`${cluster.path}/policies`)).items.map(({ id, managed }) => [id, managed]);
  const { revision } = await cluster.whole(policy);
  const assessed = await until(
    async () => (await admin.get(`${cluster.path}/revisions/${revision}`)).impact,
    'its impact',
  );
  expect(assessed.closed).toContainEqual(expect.objectContaining({ from: 'lab/notebook', to: 'kube-system/dns' }));

  await admin.put(`${cluster.path}/inventory`, { inventory, adopt: [policy] });
  await cluster.whole(policy);
  expect(await held()).toEqual([['NetworkPolicy/kube-system/dns', false]]);
  await cluster.send({ deleted: ['NetworkPolicy/kube-system/dns'] });
  expect(await held()).toEqual([]);
  expect((await admin.get(`${cluster.path}/drift`)).total).toBe(0);
});

it("takes no policy in a tenant's namespace for an operator's", async () => {
  const cluster = await clusterNamed('owned');
  const policy = allow('kube-system', 'dns', 'shop');
  const drifted = async () => (await admin.get(`${cluster.path}/drift`)).items.map(({ policy: id }) => id);
  await cluster.whole(policy);
  expect(await drifted()).toEqual([]);

  await admin.post(`${cluster.path}/tenants`, { name: 'platform', namespaces: ['kube-system'] });
  expect((await cluster.attempt()).body.code).toBe('report-gap');
  await cluster.whole(policy);
  expect(await drifted()).toEqual(['NetworkPolicy/kube-system/dns']);
  expect((await admin.get(`${cluster.path}/policies`)).items).toEqual([]);
});

it("knows an operator's policy that is reported ahead of its namespace", async () => {
  const cluster = await clusterNamed('installing');
  await cluster.whole();
  const { revision } = await cluster.send({ policies: [{ manifest: allow('openshift-logging', 'loki', 'shop') }] });
  expect((await admin.get(`${cluster.path}/drift`)).total).toBe(0);
  expect((await admin.get(`${cluster.path}/policies`)).items).toMatchObject([{ managed: false }]);
  const assessed = () => admin.get(`${cluster.path}/revisions/${revision}`);
  expect((await until(async () => (await assessed()).impact, 'its impact')).total).toEqual({ opened: 0, closed: 0 });
});

describe('pods that restart', () => {
  const running = (app, suffix, podIP) => ({ ...pod(app === 'web' ? 'shop' : 'lab', app, suffix), status: { podIP } });
  const fromBlock = allow('shop', 'web', 'lab');
  Object.assign(fromBlock.spec.ingress[0], { from: [{ ipBlock: { cidr: '10.128.1.0/24' } }] });

  /** A cluster whose notebook the test moves about. */
  async function moving(name) {
    const cluster = await clusterNamed(name);
    const inventoryWith = (...pods) => readObjects([running('web', 'a', '10.128.0.5'), ...pods], 'test').inventory;
    let last = inventoryWith(running('notebook', 0, '10.128.0.6'));
    const { revision } = await cluster.send({ kind: 'whole', inventory: last, base: undefined, deleted: undefined });
    const report = (...pods) => {
      const before = last;
      last = inventoryWith(...pods);
      return cluster.send({ inventory: differenceOf(before, last) });
    };
    const trace = (from, more = '') =>
      admin.request('GET', `${cluster.path}/trace?from=${from}&to=shop/web&protocol=TCP&port=8080${more}`);
    const restart = (suffix, address) => report(running('notebook', suffix, address));
    return { ...cluster, revision, report, restart, trace };
  }

  it('make no revision, and are answered for where they run now', async () => {
    const cluster = await moving('restarting');
    await cluster.merge([allow('shop', 'web', 'lab')]);
    const { revision } = await admin.get(cluster.path);
    const open = await cluster.submit([allow('lab', 'notebook', 'shop')]);
    await cluster.reaches(open, 'in-review');
    const logged = async () => (await admin.get('/audit?cluster=restarting')).items;
    const before = await logged();

    for (const i of [1, 2, 3]) expect((await cluster.restart(i, `10.128.0.${10 + i}`)).revision).toBe(revision);
    expect((await cluster.trace('lab/notebook-5d9c-3')).body.verdict).toBe('allow');
    expect((await cluster.trace('10.128.0.13')).body.verdict).toBe('allow');
    expect((await cluster.trace('10.128.0.6')).body.verdict).toBe('deny');
    expect((await cluster.trace('lab/notebook-5d9c-0', `&revision=${revision - 1}`)).status).toBe(200);
    expect(await admin.get(`/changes/${open}`)).toMatchObject({ stale: false });
    expect(await logged()).toEqual(before);

    await cluster.approve(open);
    expect((await cluster.trace('lab/notebook-5d9c-3')).body.verdict).toBe('allow');
  });

  it('are taken along by the next new workload, whose revision is worked out when it is opened', async () => {
    const cluster = await moving('growing');
    await cluster.restart(1, '10.128.0.11');
    const { revision } = await cluster.report(running('notebook', 1, '10.128.0.11'), running('job', 0, '10.128.0.20'));
    expect(revision).toBe(cluster.revision + 1);
    const assessed = await until(async () => {
      const it = await admin.get(`${cluster.path}/revisions/${revision}`);
      return !it.assessing && it;
    }, 'the assessment');
    expect(assessed.flags).toEqual([]);
    expect(assessed.impact.opened).toContainEqual(expect.objectContaining({ from: 'lab/job', to: 'shop/web' }));
    expect((await cluster.trace('lab/notebook-5d9c-1', `&revision=${revision}`)).status).toBe(200);
  });

  it('are put on record for a change that goes by their addresses, and for its policy from then on', async () => {
    const cluster = await moving('addressed');
    await cluster.restart(1, '10.128.1.6');
    const id = await cluster.submit([fromBlock]);
    const closesNotebook = async () => {
      const change = await until(async () => {
        const it = await admin.get(`/changes/${id}`);
        return it.status !== 'evaluating' && !it.stale && it;
      }, 'a fresh evaluation');
      return change.impact.closed.find(({ from }) => from === 'lab/notebook').ports.TCP;
    };
    expect(await closesNotebook()).toBe('1-8079,8081-65535');
    await cluster.restart(2, '10.128.0.7');
    expect(await closesNotebook()).toBe('1-65535');
    await cluster.approve(id);

    await cluster.restart(3, '10.128.1.7');
    expect((await cluster.trace('lab/notebook')).body.verdict).toBe('allow');
    const flagged = async () => (await admin.get(`${cluster.path}/revisions?flagged=true`)).items[0];
    expect((await until(flagged, 'a flagged revision')).flags).toEqual(['opens-connections']);
  });
});

describe('a pod that moves to another node', () => {
  const nodes = ['a', 'b'].map((name, i) => ({
    ...node(name),
    status: { addresses: [{ type: 'InternalIP', address: `192.0.2.${i + 1}` }] },
  }));
  const on = (nodeName, namespace, app, suffix, podIP) => {
    const { spec, ...rest } = pod(namespace, app, suffix);
    return { ...rest, spec: { ...spec, nodeName }, status: { podIP } };
  };
  const notebook = on('a', 'lab', 'notebook', 0, '10.128.0.6');
  const isolating = allow('shop', 'web', 'lab');
  const cutNodes = ({ closed }) => closed.flatMap(({ from }) => (from.startsWith('node:') ? from : []));

  /** A cluster whose web pod starts on node a. */
  async function hosting(name) {
    const cluster = await clusterNamed(name);
    const inventoryWith = (...pods) => readObjects([...nodes, ...pods], 'test').inventory;
    let last = inventoryWith(notebook, on('a', 'shop', 'web', 0, '10.128.0.5'));
    await cluster.send({ kind: 'whole', inventory: last, base: undefined, deleted: undefined });
    const report = (...pods) => {
      const before = last;
      last = inventoryWith(...pods);
      return cluster.send({ inventory: differenceOf(before, last) });
    };
    const move = (other = notebook) => report(other, on('b', 'shop', 'web', 1, '10.128.0.15'));
    const blame = (from, to, more = '', caller = admin) =>
      caller.get(`${cluster.path}/blame?from=${from}&to=${to}&protocol=TCP&port=9090${more}`);
    return { ...cluster, move, blame };
  }

  it('is cut off from the node that it has left, in a dry run and in a review', async () => {
    const cluster = await hosting('reviewed');
    const { revision } = await cluster.move();
    const files = [{ name: 'a.json', content: JSON.stringify(isolating) }];
    expect(cutNodes((await admin.post(`${cluster.path}/dry-run`, { files })).impact)).toEqual(['node:a']);

    await cluster.reaches(await cluster.submit([allow('lab', 'notebook', 'shop')]), 'in-review');
    expect((await admin.get(cluster.path)).revision).toBe(revision);

    const id = await cluster.submit([isolating]);
    await cluster.reaches(id, 'in-review');
    expect(cutNodes((await admin.get(`/changes/${id}`)).impact)).toEqual(['node:a']);
    expect(cutNodes(await admin.get(`/changes/${id}/impact?to=shop`))).toEqual(['node:a']);
  });

  it('is where it runs for the impact of drift, and for its record', async () => {
    const cluster = await hosting('drifting');
    await cluster.move();
    await cluster.send({ policies: [{ manifest: isolating }] });
    expect(cutNodes((await admin.get(`${cluster.path}/drift`)).impact)).toEqual(['node:a']);
    const [summary] = await cluster.audit('DriftBegan', 1);
    expect(summary).toContain('node:a');
    expect(summary).not.toContain('node:b');
  });

  it('is where it ran then in the report for an earlier time, and no part of a comparison', async () => {
    const cluster = await hosting('reported');
    await cluster.merge([isolating]);
    const hostAt = async (time: Date) => {
      const { connections } = await admin.get(`${cluster.path}/report?namespace=shop&at=${time.toISOString()}`);
      return connections.flatMap(({ from }) => (from.startsWith('node:') ? from : []));
    };
    const before = new Date();
    const { revision } = await cluster.move();
    const after = new Date();
    expect(await hostAt(before)).toEqual(['node:a']);
    const compared = await admin.get(`${cluster.path}/impact?before=${revision}`);
    expect(compared.total).toEqual({ opened: 0, closed: 0 });

    await cluster.merge([adminDeny('later', { to: 'lab', from: 'shop' })]);
    expect(await hostAt(after)).toEqual(['node:b']);
  });

  it("is blamed on the merge that decided for its workload, and its new node's access on no revision", async () => {
    const cluster = await hosting('blamed');
    await cluster.merge([isolating]);
    const { revision: merged } = await admin.get(cluster.path);
    await cluster.merge([allow('lab', 'notebook', 'shop')]);
    const { revision } = await cluster.move();

    const flip = { revision: { number: merged }, was: 'allow', after: { verdict: 'deny' } };
    for (const to of ['shop/web-5d9c-1', '10.128.0.15']) {
      expect((await cluster.blame('lab/notebook', to)).flip).toMatchObject(flip);
      const goingOn = await cluster.blame('lab/notebook', to, `&revision=${merged}&latest=${revision}`);
      expect(goingOn.flip).toMatchObject(flip);
    }
    const hosted = await cluster.blame('node:b', 'shop/web');
    expect(hosted).toMatchObject({ trace: { verdict: 'allow' }, podsMoved: true });
    expect(hosted.flip ?? hosted.continueAt).toBeUndefined();
    const flow = ['--from', 'node:b', '--to', 'shop/web', '--port', '9090'];
    expect((await admin.cli('blame', '--cluster', 'blamed', ...flow)).stdout).toContain('Pods have moved');
  });

  it("is blamed without telling a tenant whose pod has another's new address", async () => {
    const cluster = await hosting('discreet');
    await cluster.merge([allow('shop', 'web', 'shop'), allow('lab', 'notebook', 'lab')]);
    await cluster.move(on('b', 'lab', 'notebook', 1, '10.128.0.16'));
    await admin.post(`${cluster.path}/tenants`, { name: 'discreet', namespaces: ['shop'] });
    const dev = await server.user('discreet-dev', 'member', { tenant: 'discreet' });

    const blamed = await cluster.blame('10.128.0.16', 'shop/web', '', dev);
    expect(blamed.flip).toMatchObject({ was: 'allow', after: { from: '10.128.0.16', verdict: 'deny' } });
    expect(JSON.stringify([blamed.trace.source, blamed.flip.after])).not.toContain('notebook');
  });
});
