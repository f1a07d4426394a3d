import fc from 'fast-check';
import { expect, it } from 'vitest';
import { NOTICE_TYPES } from '#domain';
import { load, matrix, trace } from '../../libs/analysis/library.ts';
import { until } from '../support/index.ts';
import { adminDeny, allow } from './support/objects.ts';
import { listen, metricsOf, serverForAgents, standIn, WORKLOADS } from './support/stand-in.ts';

const world = serverForAgents();

const GUARDED = allow('shop', 'web', 'shop');
const APART = { name: 'apart', expect: 'never', from: { namespace: 'lab' }, to: { namespace: 'shop' } };
const FLOW = ['--from', 'lab/notebook', '--to', 'shop/web', '--port', '8080'];
const TRACE = 'trace?from=lab/notebook&to=shop/web&port=8080';

const policy = (namespace: string, name: string, spec: object) => ({
  apiVersion: 'networking.k8s.io/v1',
  kind: 'NetworkPolicy',
  metadata: { namespace, name },
  spec: { podSelector: {}, ...spec },
});
const ALLOW_ALL = policy('shop', 'debug', { ingress: [{}] });
const codes = (answer) => (answer.caveats ?? []).map(({ code }) => code);

async function guarded(name: string) {
  const cluster = await standIn(world, name);
  await cluster.adopt(GUARDED);
  await world.admin.post(`${cluster.path}/guarantees`, APART);
  await cluster.whole(GUARDED);
  return cluster;
}

it('says in every answer what a hand-made policy does, and gives the live answer when asked', async () => {
  const { admin } = world;
  const cluster = await guarded('by-hand');
  await admin.post(`${cluster.path}/tenants`, { name: 'shop', namespaces: ['shop'] });
  const routes = [
    TRACE,
    'matrix',
    'matrix/count',
    'matrix/heat-map',
    'matrix/pairs?from=lab&to=shop',
    'explanation?endpoint=shop/web',
    'report?namespace=shop',
    'findings',
    'ovn',
    'overview',
    'board',
    'tenants/shop/team',
  ];
  const noted = async () => {
    const answers = await Promise.all(routes.map((route) => admin.get(`${cluster.path}/${route}`)));
    return routes.filter((_, i) => JSON.stringify(answers[i].caveats ?? []).includes('NetworkPolicy/shop/debug'));
  };
  expect(await noted()).toEqual([]);
  await cluster.whole(GUARDED, ALLOW_ALL);
  expect(await noted()).toEqual(routes);
  const { at } = await admin.get(`${cluster.path}/report?namespace=shop`);
  const [then] = (await admin.get(`${cluster.path}/report?namespace=shop&at=${at}`)).caveats;
  expect(then.message).toContain('at that time the live ones differed: NetworkPolicy/shop/debug is in the cluster');
  for (const route of ['matrix?to=lab', 'trace?from=shop/web&to=lab/notebook&port=80', 'priorities']) {
    expect(codes(await admin.get(`${cluster.path}/${route}`))).not.toContain('live-differs');
  }

  const on = ['--cluster', 'by-hand'];
  const merged = await admin.cli('trace', ...on, ...FLOW);
  expect(merged.stdout).toMatch(
    /^DENY .*, as merged\nALLOW +live\. .*NetworkPolicy\/shop\/debug is in the cluster but/,
  );
  const live = await admin.json('trace', ...on, ...FLOW, '--live');
  expect(live).toMatchObject({ verdict: 'allow', ingress: { policy: 'NetworkPolicy/shop/debug' } });
  expect(live.live).toBeUndefined();
  expect((await admin.cli('blame', ...on, ...FLOW)).stdout).toMatch(/ALLOW +live/);

  const listed = await admin.cli('guarantee', 'list', ...on);
  expect(listed).toMatchObject({ code: 1, stdout: expect.stringContaining('live: broken (1 pair); as merged: holds') });
  expect((await admin.json('guarantee', 'list', ...on, '--live')).items).toMatchObject([{ status: 'broken' }]);

  const id = await cluster.submit([], ['NetworkPolicy/shop/web']);
  const { impact } = await until(async () => {
    const change = await admin.get(`/changes/${id}`);
    return change.status !== 'evaluating' && change;
  });
  expect(codes(impact)).toContain('live-differs');
  expect(impact.total.opened).toBeGreaterThan(0);
  expect((await admin.json('change', 'show', `${id}`, '--live')).total).toEqual({ opened: 0, closed: 0 });
});

it('tells of a change that is not applied, of a silent agent, and of what it cannot model', async () => {
  const { admin } = world;
  const cluster = await standIn(world, 'lagging');
  const traced = (more = '') => admin.get(`${cluster.path}/${TRACE}${more}`);
  const refusal = async (more: string) => (await admin.request('GET', `${cluster.path}/${TRACE}${more}`)).body.code;
  expect(await refusal('&live=true')).toBe('no-live-picture');

  const { revision } = await cluster.whole();
  const deny = adminDeny('no-lab');
  await cluster.merge([deny]);
  expect(await traced()).toMatchObject({ verdict: 'deny', live: { verdict: 'allow' } });
  expect((await traced()).caveats[0].message).toContain('AdminNetworkPolicy/no-lab has a merged change that is not');
  expect((await traced(`&revision=${revision}`)).live).toBeUndefined();
  expect(await refusal(`&revision=${revision}&live=true`)).toBe('not-current');

  const failed = { total: 1, succeeded: 0, carriedOver: 0, waiting: [], failed: [{ zone: 'a', message: 'no room' }] };
  const odd = policy('shop', 'odd', { ingress: [{ fromTomorrow: true }] });
  await cluster.send({ policies: [{ manifest: deny, zones: failed }, { manifest: odd }], staleAfter: 1 });
  await until(async () => codes(await traced()).includes('agent-silent'), 'the agent to fall silent');
  for (const more of ['', '&live=true']) {
    expect(codes(await traced(more))).toEqual(['agent-silent', 'live-unreadable', 'setup-failed']);
  }
});

it('notes on a change and its dry run a missing policy that hides its effect at the other end', async () => {
  const { admin } = world;
  const cluster = await standIn(world, 'hidden');
  await cluster.adopt(GUARDED, policy('lab', 'closed', { policyTypes: ['Egress'] }));
  await cluster.whole(GUARDED);
  const impactOf = async (from: string) => {
    const files = [{ name: 'web.json', content: JSON.stringify(allow('shop', 'web', from)) }];
    return (await admin.post(`${cluster.path}/dry-run`, { files })).impact;
  };
  expect(await impactOf('lab')).toMatchObject({ total: { opened: 0 }, caveats: [{ code: 'live-differs' }] });
  expect(codes(await impactOf('kube-system'))).toEqual([]);
  const id = await cluster.submit([allow('shop', 'web', 'lab')]);
  await cluster.reaches(id, 'in-review');
  expect(codes((await admin.get(`/changes/${id}`)).impact)).toEqual(['live-differs']);
});

it('names the missing policy behind a breach, and ends the breach with its cluster', async () => {
  const cluster = await guarded('lacking');
  await cluster.whole();
  expect(await cluster.audit('GuaranteeBreached', 1)).toEqual([
    expect.stringContaining('because of NetworkPolicy/shop/web'),
  ]);
  await world.admin.delete(`${cluster.path}?confirm=lacking`);
  expect(await cluster.audit('GuaranteeRestored', 1)).toHaveLength(1);
});

it('refuses the next page of a live matrix once the live policies have moved', async () => {
  const cluster = await guarded('paging');
  const page = (more = '') => world.admin.request('GET', `${cluster.path}/matrix?live=true&limit=1${more}`);
  const cursor = `&cursor=${(await page()).body.nextCursor}`;
  expect((await page(cursor)).status).toBe(200);
  await cluster.whole(GUARDED, ALLOW_ALL);
  expect((await page(cursor)).body.code).toBe('live-moved');
});

it('records, counts and announces drift and the breach that it makes, from beginning to end', async () => {
  const cluster = await guarded('breached');
  const notice = await listen(world.admin, { name: 'breaches', types: [...NOTICE_TYPES], clusters: ['breached'] });
  await cluster.whole(GUARDED, ALLOW_ALL);

  expect((await notice('drift.began')).data).toMatchObject({
    total: 1,
    policies: [{ policy: 'NetworkPolicy/shop/debug', kind: 'unknown' }],
    breaks: [{ name: 'apart' }],
  });
  expect((await notice('guarantee.breached')).data).toMatchObject({
    guarantee: 'apart',
    holdsAsMerged: true,
    flow: { from: 'lab/notebook', to: 'shop/web' },
    policies: ['NetworkPolicy/shop/debug'],
  });
  expect(await metricsOf(world.server)).toContain('tierline_guarantee_breaches{cluster="breached",status="broken"} 1');

  await cluster.whole(GUARDED);
  await Promise.all([notice('drift.ended'), notice('guarantee.restored')]);
  expect(await metricsOf(world.server)).toContain('tierline_guarantee_breaches{cluster="breached",status="broken"} 0');
  const [began, ended] = await cluster.audit('DriftBegan,DriftEnded', 2);
  const [, at] = /^NetworkPolicy\/shop\/debug appeared in the cluster at (\S+), without review/.exec(began)!;
  expect(began).toMatch(/That opened \d+ connections \(such as .*lab\/notebook -> shop\/web/);
  expect(ended).toMatch(new RegExp(`shop/debug, which began at ${at}, ended at \\S+: the cluster is as merged again`));
});

it('puts every step of drift on record, however short, and each connection down to the step that opened it', async () => {
  const cluster = await standIn(world, 'steps');
  const closed = [policy('lab', 'closed', { policyTypes: ['Egress'] }), policy('shop', 'closed', {})];
  const toShop = [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'shop' } } }];
  const out = policy('lab', 'out', { policyTypes: ['Egress'], egress: [{ to: toShop }] });
  await cluster.adopt(...closed);
  await cluster.whole(...closed, out);
  await cluster.whole(...closed, out, allow('shop', 'web', 'lab'));
  await cluster.whole(...closed, out, allow('shop', 'web', 'lab', 9090));
  await cluster.whole(...closed, out);
  await cluster.merge([out]);

  expect(await cluster.audit('DriftBegan,DriftEnded', 5)).toEqual([
    expect.stringMatching(/^NetworkPolicy\/lab\/out appeared .* opened 0 connections and/),
    expect.stringMatching(
      /^NetworkPolicy\/shop\/web appeared .* opened 1 connection \(lab\/notebook -> shop\/web TCP 8080\)/,
    ),
    expect.stringMatching(/^NetworkPolicy\/shop\/web drifted further .* opened 1 .*TCP 9090\) and closed 1 .*TCP 8080/),
    expect.stringMatching(/^The drift of NetworkPolicy\/shop\/web, .* as merged again/),
    expect.stringMatching(/^The drift of NetworkPolicy\/lab\/out, .* was merged or adopted/),
  ]);
});

it('counts a merged policy as missing only once an agent has looked, even at a cluster with no policy', async () => {
  const cluster = await standIn(world, 'emptied');
  await cluster.adopt(GUARDED);
  const { revision } = await cluster.whole();
  expect(await cluster.audit('DriftBegan', 1)).toEqual([expect.stringContaining('shop/web went missing')]);
  expect((await world.admin.get(cluster.path)).revision).toBe(revision);
});

it("gives a tenant the live verdict of its own flow, and nothing of another's policy", async () => {
  const cluster = await standIn(world, 'secret');
  await cluster.whole(policy('lab', 'secret-name', { policyTypes: ['Egress'] }), ALLOW_ALL);
  for (const name of ['shop', 'lab']) await world.admin.post(`${cluster.path}/tenants`, { name, namespaces: [name] });
  const dev = await world.server.user('dev', 'member', { tenant: 'shop', cluster: 'secret' });
  await dev.post(`${cluster.path}/guarantees?tenant=shop`, APART);

  const routes = [TRACE, 'matrix', 'explanation?endpoint=shop/web', 'guarantees', 'overview', 'board', 'findings'];
  const live = routes.map((route) => `${route}${route.includes('?') ? '&' : '?'}live=true`);
  const answers = await Promise.all([...routes, ...live].map((route) => dev.get(`${cluster.path}/${route}`)));
  expect(answers[0]).toMatchObject({ verdict: 'allow', live: { verdict: 'deny' } });
  expect(answers[0].caveats[0].message).toContain('a policy outside your namespaces is not as merged');
  await cluster.audit('DriftBegan', 2);
  expect(await cluster.audit('DriftBegan', 1, dev)).toEqual([expect.stringContaining('NetworkPolicy/shop/debug')]);
  expect(JSON.stringify([answers, await dev.get('/audit')])).not.toContain('secret-name');
});

it('answers --live as the files of the live policies do, and notes every answer that differs', async () => {
  const { admin } = world;
  const cluster = await standIn(world, 'random');
  const merged = [GUARDED, adminDeny('no-dns', { to: 'lab', from: 'shop' })];
  await cluster.adopt(...merged);
  const [ends, namespace] = [['shop/web', 'lab/notebook'], fc.constantFrom('shop', 'lab')];
  const flows = ends.flatMap((from, i) =>
    [8080, 9090].map((port) => ({ from, to: ends[1 - i], protocol: 'TCP' as const, port })),
  );
  const policies = fc
    .tuple(
      fc.tuple(namespace, fc.constantFrom(8080, 9090)).map(([from, port]) => allow('shop', 'web', from, port)),
      namespace.map((from) => allow('lab', 'notebook', from)),
      fc.record({ to: namespace, from: namespace }).map((sides) => adminDeny('no-dns', sides)),
      namespace.map((name) => policy(name, 'egress', { policyTypes: ['Egress'] })),
    )
    .chain((all) => fc.subarray<object>(all));
  const offline = async (some) => {
    const state = await load([...WORKLOADS, ...some]);
    const verdicts = await Promise.all(flows.map(async (flow) => (await trace(state, flow)).verdict));
    return { verdicts, connections: (await matrix(state)).connections };
  };
  const asMerged = await offline(merged);

  const property = fc.asyncProperty(policies, async (live) => {
    await cluster.whole(...live);
    const expected = await offline(live);
    const { items } = await admin.post(`${cluster.path}/traces`, { flows });
    expect(items.map(({ verdict }) => verdict)).toEqual(asMerged.verdicts);
    expect(items.map((it) => it.live?.verdict ?? it.verdict)).toEqual(expected.verdicts);
    expect((await admin.get(`${cluster.path}/matrix?live=true`)).items).toEqual(expected.connections);
    const differs = JSON.stringify(expected.connections) !== JSON.stringify(asMerged.connections);
    const noted = codes(await admin.get(`${cluster.path}/matrix`)).includes('live-differs');
    expect({ differs, noted }).not.toEqual({ differs: true, noted: false });
  });
  await fc.assert(property, { seed: 12, numRuns: 25 });
});
