import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compare, compile, familyOf } from '#engine/internal';
import { policyId } from '#manifests';
import { edit, inventory, RUNS, state } from '../../engine/testing/random-cluster.ts';
import { checkGuarantees, reviewChange } from '../index.ts';
import { Guarantee } from '../schema.ts';
import { anp, app, APPS, checking, CLUSTER, CONTROL_PLANE, from, labelled, modelOf } from '../testing/cluster.ts';
import { named, namespace, networks, NODES, np, SHOP, spaces, to } from '../testing/cluster.ts';

const { lint, review } = checking('guarantee-broken');
const apart = { name: 'apart', expect: 'never', from: { namespace: 'shop' }, to: { namespace: 'bank' }, anyPod: true };
const prove = (policies, guarantee = {}, options?) =>
  checkGuarantees(modelOf(policies, options), [{ ...apart, ...guarantee }])[0];
const letsIn = (name, podSelector, port = 5432) =>
  np(name, { ingress: [{ from: [{ namespaceSelector: named('shop'), podSelector }], ports: [{ port }] }] }, 'bank');
const closed = np('closed', {}, 'bank');
const forExport = letsIn('export', app('export'));

it('is broken by a pod that does not run yet, which is its example', () => {
  expect(prove([forExport], { anyPod: false }).status).toBe('holds');
  expect(prove([forExport])).toMatchObject({
    status: 'broken',
    pairs: 0,
    example: { from: { namespace: 'shop', labels: { app: 'export' } }, to: { namespace: 'bank' }, port: 5432 },
  });
  expect(lint([forExport], { guarantees: [apart] })).toMatchObject([
    {
      severity: 'error',
      policy: 'NetworkPolicy/bank/export',
      message: expect.stringContaining('a pod with app=export in shop -> a pod in bank, TCP 5432'),
    },
  ]);
});

it('holds if either side stops every such pod', () => {
  expect(prove([closed]).status).toBe('holds');
  expect(prove([forExport, np('quiet', { podSelector: app('export'), policyTypes: ['Egress'] })]).status).toBe('holds');
});

it('thinks of the next namespace', () => {
  const [staging, prod] = ['staging', 'prod'].map((env) => labelled({ env }));
  const ends = { from: { namespaceSelector: staging }, to: { namespaceSelector: prod } };
  expect(lint([closed], { guarantees: [{ ...apart, ...ends }] })[0].message).toContain('a new namespace with env=prod');
  const wall = anp('wall', 40, { subject: spaces(prod), ingress: [from('Deny', spaces(staging))] });
  expect(prove([wall], ends).status).toBe('holds');
});

it('needs no workloads, and is empty only if no pod could match', () => {
  expect(prove([closed], {}, { cluster: [] }).status).toBe('holds');
  expect(prove([], { from: { namespace: 'shop', podSelector: app('later') } }).status).toBe('broken');
  const never = { ...app('a'), matchExpressions: [{ key: 'app', operator: 'DoesNotExist' }] };
  expect(prove([], { from: { podSelector: never } }).status).toBe('empty');
});

it("takes addresses for today's nodes too, and for no imagined one", () => {
  const egress = [to('Allow', { nodes: labelled(CONTROL_PLANE) }), to('Deny', networks('0.0.0.0/0'))];
  const reaches = (cidr) =>
    prove([anp('out', 40, { egress })], {
      from: { namespace: 'shop', podSelector: app('new') },
      to: { cidrs: [cidr] },
    });
  expect(reaches('192.0.2.0/24')).toMatchObject({ status: 'broken', example: { to: { address: '192.0.2.1' } } });
  expect(['192.0.2.2/32', '203.0.113.0/24'].map((cidr) => reaches(cidr).status)).toEqual(['holds', 'holds']);
});

it('is uncertain where a tie decides', () => {
  const tied = ['Allow', 'Deny'].map((action) =>
    anp(action.toLowerCase(), 40, { subject: spaces(named('bank')), ingress: [from(action, SHOP)] }),
  );
  const later = { from: { namespace: 'shop', podSelector: app('later') } };
  expect(prove(tied, later)).toMatchObject({ status: 'uncertain', example: { from: { labels: { app: 'later' } } } });
});

it('never holds when the search runs out', () => {
  // Nine pigeons, as label keys, in eight holes: no pod escapes these policies, but only trying every way shows it.
  const holes = Array.from({ length: 8 }, (_, i) => `h${i}`);
  const keys = Array.from({ length: 9 }, (_, i) => `p${i}`);
  const selectors = keys.flatMap((key, i) => [
    { matchExpressions: [{ key, operator: 'NotIn', values: holes }] },
    ...keys.slice(0, i).flatMap((other) => holes.map((hole) => labelled({ [key]: hole, [other]: hole }))),
  ]);
  const policies = selectors.map((podSelector, i) => np(`p${i}`, { podSelector }, 'bank'));
  expect(prove(policies)).toMatchObject({ status: 'uncertain', reason: expect.stringContaining('too many rules') });
  expect(lint(policies, { guarantees: [apart] })).toMatchObject([{ severity: 'error' }]);
});

it('settles a thousand namespaces that each have policies', () => {
  const names = Array.from({ length: 1000 }, (_, i) => `team-${i}`);
  const cluster = [...CLUSTER, ...names.map((name) => namespace(name))];
  const policies = names.map((name) => np('own', { egress: [{ to: [{ podSelector: {} }] }] }, name));
  expect(prove([...policies, closed], { from: { namespaceSelector: {} } }, { cluster }).status).toBe('holds');
});

it('is refused for `always`', () => {
  expect(Guarantee.safeParse({ ...apart, expect: 'always' }).error.issues).toMatchObject([{ path: ['anyPod'] }]);
});

describe('in a review', () => {
  const options = { guarantees: [apart] };

  it('blocks a change that no pod of today shows, and then only one that breaks it further', () => {
    expect(review([closed], [closed, forExport], options)).toMatchObject([{ severity: 'error' }]);
    expect(review([forExport], [forExport, closed], options)).toEqual([]);
    expect(review([forExport], [forExport, letsIn('more', app('import'))], options)).toMatchObject([
      { policy: 'NetworkPolicy/bank/more', message: expect.stringContaining('app=import') },
    ]);
  });

  it('binds a waiver to the edit, not to its example', () => {
    const wider = letsIn('export', { matchExpressions: [{ key: 'app', operator: 'In', values: ['export', 'zip'] }] });
    const [[one], [other]] = [forExport, wider].map((policy) => review([closed], [closed, policy], options));
    expect(one.message).toBe(other.message);
    expect(one.fingerprint).not.toBe(other.fingerprint);
  });

  it('sees a relabelled namespace break it', () => {
    const peer = { namespaceSelector: labelled({ trusted: 'yes' }), podSelector: app('export') };
    const policies = [np('trusted', { ingress: [{ from: [peer] }] }, 'bank')];
    const clusterAfter = [namespace('shop', { trusted: 'yes' }), ...CLUSTER.filter((it) => it !== APPS[0])];
    expect(review(policies, policies, { ...options, clusterAfter })).toHaveLength(1);
  });

  it("tells a tenant no labels from another's policy", () => {
    const quiet = np('quiet', { policyTypes: ['Egress'] });
    const reader = { tenants: ['shop'], namespaces: new Set(['shop']), offered: new Set() };
    const [{ message }] = review([forExport, quiet], [forExport], { ...options, reader });
    expect(message).toContain('a pod in shop -> a pod in another namespace, TCP 5432');
  });
});

it("tells a tenant the same whatever another's labels and policies are", () => {
  const peer = { namespaceSelector: labelled({ secret: 'guess' }) };
  const guess = np('guess', { ingress: [{ from: [peer] }] }, 'bank');
  const tenant = { name: 'bank', namespaces: ['bank'] };
  const answerFor = (secret, policies) => {
    const cluster = [...NODES, namespace('shop', { secret }), namespace('bank')];
    return prove([guess, ...policies], { tenant }, { cluster });
  };
  expect(answerFor('guess', []).status).toBe('broken');
  expect(answerFor('other', [np('quiet', { policyTypes: ['Egress'] })])).toEqual(answerFor('guess', []));
});

describe('on random clusters', () => {
  const pods = [{}, { namespace: 'blue' }, { namespace: 'red', podSelector: app('a') }];
  const addresses = [{ cidrs: ['0.0.0.0/0', '::/0'] }, { cidrs: ['192.0.2.0/24'] }];
  const guarantee = fc
    .record({ from: fc.constantFrom(...pods, ...addresses), to: fc.constantFrom(...pods, ...addresses) })
    .filter((ends) => !(ends.from.cidrs && ends.to.cidrs))
    .map((ends) => ({ name: 'g', expect: 'never', ports: { TCP: '80' }, ...ends }));

  /** The same namespaces and hosts, with other pods. */
  function laterOn(cluster, other) {
    const families = new Set(cluster.inventory.nodes[0].addresses.map(familyOf));
    const others = other.pods
      .filter(({ hostNetwork }) => !hostNetwork)
      .map((it) => ({ ...it, name: `${it.name}x`, addresses: it.addresses.filter((a) => families.has(familyOf(a))) }));
    const hosts = cluster.inventory.pods.filter(({ hostNetwork }) => hostNetwork);
    return { ...cluster, inventory: { ...cluster.inventory, pods: [...hosts, ...others] } };
  }

  it('what holds for any pod is broken by no pods that come', { timeout: 600_000 }, () => {
    let held = 0;
    fc.assert(
      fc.property(state, inventory, guarantee, (cluster, other, stated) => {
        if (checkGuarantees(compile(cluster), [{ ...stated, anyPod: true }])[0].status !== 'holds') return;
        held++;
        expect(checkGuarantees(compile(laterOn(cluster, other)), [stated])[0].status).not.toBe('broken');
      }),
      RUNS,
    );
    expect(held).toBeGreaterThan(0);
  });

  it('a change that passes would pass with any pods that come', { timeout: 600_000 }, () => {
    const change = state.chain((cluster) => fc.tuple(fc.constant(cluster), edit(cluster.policies)));
    let blocked = 0;
    fc.assert(
      fc.property(change, inventory, guarantee, ([cluster, { put, delete: deleted }], other, stated) => {
        const gone = new Set([...deleted, ...put.map(policyId)]);
        const policies = [...cluster.policies.filter((it) => !gone.has(policyId(it))), ...put];
        const errors = (before, anyPod) =>
          reviewChange(compare(before, { ...before, policies }), { guarantees: [{ ...stated, anyPod }] })
            .filter(({ rule, severity }) => rule === 'guarantee-broken' && severity === 'error')
            .map(({ message }) => message);
        if (!errors(laterOn(cluster, other), false).some((message) => message.includes('is broken'))) return;
        blocked++;
        expect(errors(cluster, true)).toContainEqual(expect.stringContaining('a pod that could exist'));
      }),
      RUNS,
    );
    expect(blocked).toBeGreaterThan(0);
  });
});
