import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compile, familyOf, labelOf, type State } from '#engine/internal';
import { NAMESPACE_NAME_LABEL } from '#manifests';
import { Naive } from '../../engine/testing/naive.ts';
import { RUNS, state } from '../../engine/testing/random-cluster.ts';
import { checkGuarantees } from '../index.ts';
import { Guarantee } from '../schema.ts';
import { anp, checking, CLUSTER, from, labelled, modelOf, named, namespace, NODES } from '../testing/cluster.ts';
import { np, pod, spaces } from '../testing/cluster.ts';

const { review } = checking('guarantee-broken');
const apart = { name: 'apart', expect: 'never', from: {}, to: {}, differentIn: 'env' };
const prove = (policies, guarantee = {}, options?) =>
  checkGuarantees(modelOf(policies, options), [{ ...apart, ...guarantee }])[0];
const inside = (home) => np('inside', { ingress: [{ from: [{ podSelector: {} }] }] }, home);
const closed = [inside('shop'), inside('bank')];
const labelledBut = (...values) =>
  spaces({
    matchExpressions: [
      { key: 'env', operator: 'Exists' },
      ...(values.length > 0 ? [{ key: 'env', operator: 'NotIn', values }] : []),
    ],
  });

it('leaves out flows within a value, and namespaces without the label', () => {
  expect(prove([])).toMatchObject({ status: 'broken', pairs: 4 });
  expect(prove(closed).status).toBe('holds');
  expect(prove([], { differentIn: 'tier' })).toMatchObject({
    status: 'empty',
    reason: expect.stringContaining('tier'),
  });
});

it('blocks a change that opens across values, and no other', () => {
  const admits = (peer) => np('admits', { ingress: [{ from: [{ namespaceSelector: named(peer) }] }] }, 'bank');
  expect(review(closed, [...closed, admits('metrics')], { guarantees: [apart] })).toEqual([]);
  expect(review(closed, [...closed, admits('shop')], { guarantees: [apart] })).toMatchObject([
    { severity: 'error', policy: 'NetworkPolicy/bank/admits', example: { to: 'bank/ledger' } },
  ]);
});

it('is broken by a relabelling that parts two connected namespaces', () => {
  const cluster = (env) => [...CLUSTER, namespace('till', { env }), pod('till/api', '10.128.0.40')];
  const policies = [...closed, np('shop', { ingress: [{ from: [{ namespaceSelector: named('shop') }] }] }, 'till')];
  const options = { guarantees: [apart], cluster: cluster('staging'), clusterAfter: cluster('prod') };
  expect(review(policies, policies, options)).toMatchObject([{ example: { to: 'till/api' } }]);
});

it('for any pod, thinks of two values that nothing names yet', () => {
  const wall = (env, i) =>
    anp(env, 40 + 2 * i, { subject: spaces(labelled({ env })), ingress: [from('Deny', labelledBut(env))] });
  const walls = ['staging', 'prod'].map(wall);
  const rest = (peers) => anp('rest', 50, { subject: labelledBut('staging', 'prod'), ingress: [from('Deny', peers)] });
  const known = spaces({ matchExpressions: [{ key: 'env', operator: 'In', values: ['staging', 'prod'] }] });
  const { status, example } = prove([...walls, rest(known)], { anyPod: true });
  expect(status).toBe('broken');
  expect(
    new Set([example.from, example.to].map((end) => end.namespaceLabels.env)).add('staging').add('prod').size,
  ).toBe(4);
  expect(prove([...walls, rest(labelledBut())], { anyPod: true }, { cluster: NODES }).status).toBe('holds');
});

it('needs pods at both ends', () => {
  expect(Guarantee.safeParse({ ...apart, to: { nodes: {} } }).error.issues[0].path).toEqual(['differentIn']);
});

describe('on random clusters', { timeout: 600_000 }, () => {
  const keys = fc.constantFrom('app', 'constructor', NAMESPACE_NAME_LABEL);
  const values = fc.array(fc.constantFrom('a', 'a', 'b', 'b', 'c', undefined), { minLength: 4, maxLength: 4 });
  const cases = fc.tuple(state, keys, values).map(([drawn, key, drawnValues]): [State, string] => {
    const namespaces = drawn.inventory.namespaces.map(({ name, labels }, i) => ({
      name,
      labels: { ...(drawnValues[i] && { [key]: drawnValues[i] }), ...labels },
    }));
    return [{ ...drawn, inventory: { ...drawn.inventory, namespaces } }, key];
  });
  const ports = { TCP: '80' };

  it('agrees with the naive evaluator on every pair of pods', () => {
    const seen = new Set();
    fc.assert(
      fc.property(cases, fc.constantFrom('always', 'never'), ([cluster, key], expected) => {
        const naive = new Naive(cluster);
        const valueOf = (it) =>
          labelOf(cluster.inventory.namespaces.find(({ name }) => name === it.namespace).labels, key);
        const pods = cluster.inventory.pods.filter((it) => !it.hostNetwork && !it.finished && valueOf(it));
        const outcomes = pods.flatMap((source) =>
          pods
            .filter((destination) => valueOf(destination) !== valueOf(source))
            .map((destination) =>
              source.addresses.flatMap((address) => [
                ...naive.outcomes({
                  from: { pod: source, address },
                  to: {
                    pod: destination,
                    address: destination.addresses.find((it) => familyOf(it) === familyOf(address)),
                  },
                  protocol: 'TCP',
                  port: 80,
                }),
              ]),
            ),
        );
        const against = expected === 'never';
        const status = Object.entries({
          empty: outcomes.length === 0,
          broken: outcomes.some((ofPair) => ofPair.every((it) => it === against)),
          uncertain: outcomes.some((ofPair) => ofPair.includes(against)),
          holds: true,
        }).find(([, applies]) => applies)![0];
        seen.add(status);
        const guarantee = { ...apart, expect: expected, differentIn: key, ports };
        expect(checkGuarantees(compile(cluster), [guarantee])[0].status).toBe(status);
      }),
      { ...RUNS, numRuns: 3 * RUNS.numRuns },
    );
    expect(seen.size).toBe(4);
  });

  it('for any pod, agrees with one guarantee for each pair of values', () => {
    const seen = new Set();
    fc.assert(
      fc.property(cases, fc.nat(7), ([drawn, key], gap) => {
        const named =
          key === NAMESPACE_NAME_LABEL ? drawn.inventory.namespaces.map(({ name }) => name) : ['a', 'b', 'c'];
        // Random policies alone never keep all values apart. These do, unless one of them is left out.
        const among = (operator, listed) => spaces({ matchExpressions: [{ key, operator, values: listed }] });
        const walls = [
          ...named.map((value) => ({
            subject: among('In', [value]),
            ingress: [from('Deny', among('NotIn', [value]))],
          })),
          { subject: among('NotIn', named), ingress: [from('Deny', among('In', named))] },
          { subject: among('NotIn', named), ingress: [from('Deny', among('NotIn', named))] },
        ].flatMap((spec, i) => (i === gap ? [] : anp(`wall-${i}`, 60 + i, spec)));
        const cluster = { ...drawn, policies: [...drawn.policies.slice(0, 3), ...walls] };
        const ends = [...named, 'x', 'y'].map((value) => ({ namespaceSelector: labelled({ [key]: value }) }));
        const stated = { name: 'g', expect: 'never', ports, anyPod: true };
        const pairwise = ends.flatMap((one) =>
          ends.flatMap((other) => (one === other ? [] : { ...stated, from: one, to: other })),
        );
        const [whole, ...parts] = checkGuarantees(compile(cluster), [
          { ...apart, ...stated, differentIn: key },
          ...pairwise,
        ]);
        const holds = parts.every(({ status }) => status === 'holds' || status === 'empty');
        seen.add(holds);
        expect(whole.status === 'holds').toBe(holds);
      }),
      { ...RUNS, numRuns: RUNS.numRuns / 2 },
    );
    expect(seen.size).toBe(2);
  });
});
