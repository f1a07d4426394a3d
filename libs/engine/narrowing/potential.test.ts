import fc from 'fast-check';
import { expect, it } from 'vitest';
import { SUBJECT_END } from '../potential/dimensions.ts';
import { potentialOf } from '../potential/potential.ts';
import { matchesSelector } from '../selectors.ts';
import { portSetOf } from '../sets/ports.ts';
import { anp, banp, named, namespace, np, stateOf } from '../testing/manifests.ts';
import * as random from '../testing/random-cluster.ts';
import { potentialsIn, sumOfPotentials } from './potential.ts';

const NAME = 'kubernetes.io/metadata.name';
const CLUSTER = [namespace('shop', 'env: prod'), namespace('bank', 'zone: secret')];
const CLOSED = np('shop/closed', 'podSelector: {}, policyTypes: [Ingress]');

function potentials(present, put) {
  const [state, edit] = [stateOf([...CLUSTER, ...present]), { put: stateOf(put).policies }];
  return { whole: potentialOf(state, edit), own: sumOfPotentials(potentialsIn(state, edit, ['shop']))! };
}

it("lists a guess at another namespace's labels alike, whether it is right or wrong", () => {
  const [right, wrong] = ['secret', 'public'].map((zone) => {
    const peer = `{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: bank, zone: ${zone}}}}`;
    const { whole, own } = potentials([CLOSED], [np('shop/guess', `podSelector: {}, ingress: [{from: [${peer}]}]`)]);
    return [whole.opened.length, JSON.stringify(own).replaceAll(zone, 'GUESS')];
  });
  expect([right[0], wrong[0]]).toEqual([1, 0]);
  expect(right[1]).toContain('GUESS');
  expect(right[1]).toBe(wrong[1]);
});

it("gives its own namespace's labels in an example, and no other's", () => {
  const rule = `ingress: [{from: [{namespaceSelector: ${named('bank')}}]}]`;
  const { whole, own } = potentials([CLOSED], [np('shop/bank', `podSelector: {}, ${rule}`)]);
  expect(whole.opened[0].example!.from.namespaceLabels).toMatchObject({ zone: 'secret' });
  expect(own.opened[0].example).toMatchObject({ to: { namespaceLabels: { env: 'prod' } } });
  expect(JSON.stringify(own)).not.toContain('secret');
});

it('names an admin rule that takes a part, and does not say where', () => {
  const guard = anp(
    'guard',
    47,
    'shop',
    'ingress: [{name: no-vault, action: Deny, from: [{namespaces: {matchLabels: {zone: secret}}}]}]',
  );
  const { whole, own } = potentials(
    [CLOSED, guard],
    [np('shop/all', 'podSelector: {}, ingress: [{from: [{namespaceSelector: {}}]}]')],
  );
  expect(JSON.stringify(whole.opened[0].except)).toContain('secret');
  expect(own.opened[0].except).toEqual([
    {
      when: expect.any(String),
      tier: 'admin',
      outcome: 'deny',
      policy: 'AdminNetworkPolicy/guard',
      rule: 'no-vault',
      where: {},
    },
  ]);
  expect(JSON.stringify(own)).not.toMatch(/secret|47/);
});

it("tells what an admin rule denied as wide as the tenant's own rule, and marks it", () => {
  const baseline = banp(
    'shop',
    'egress: [{name: inside, action: Deny, to: [{networks: [203.0.113.64/26]}, {networks: [203.0.113.192/26]}]}]',
  );
  const rule = 'podSelector: {}, policyTypes: [Egress], egress: [{to: [{ipBlock: {cidr: 203.0.113.0/24}}]}]';
  const { whole, own } = potentials([baseline], [np('shop/out', rule)]);
  expect(whole.opened[0].to.addresses).toEqual(['203.0.113.64/26', '203.0.113.192/26']);
  expect(own.opened).toMatchObject([
    { to: { addresses: ['203.0.113.0/24'] }, before: { rule: 'inside' }, uncertain: true },
  ]);
  expect(JSON.stringify(own)).not.toMatch(/113\.(6|7|19|20)\d/);
});

it("names what an admin policy in the same edit does to the tenant's pods, and not its bounds", () => {
  const vault = '{namespaces: {matchLabels: {zone: secret}}}';
  const guard = anp(
    'guard',
    47,
    'shop',
    `egress: [{name: no-vault, action: Deny, to: [${vault}], ports: [{portNumber: {protocol: TCP, port: 5432}}]}]`,
  );
  const { own } = potentials([], [CLOSED, guard]);
  expect(own.closed.toSorted((a, b) => a.direction.localeCompare(b.direction))).toMatchObject([
    {
      direction: 'egress',
      from: { namespaceSelector: { matchLabels: { [NAME]: 'shop' } } },
      after: { rule: 'no-vault' },
      uncertain: true,
    },
    { direction: 'ingress', after: { policy: 'NetworkPolicy/shop/closed' } },
  ]);
  expect(JSON.stringify(own)).not.toMatch(/secret|47|5432/);
});

it("has nothing to say of another tenant's edit", () => {
  expect(potentials([CLOSED], [np('bank/closed', 'podSelector: {}')]).own).toBeUndefined();
});

/** Any edit, with one policy of blue's among it. */
const edits = random.state.chain((state) =>
  random.edit(state.policies).map(({ put, delete: deleted }) => {
    const edit = {
      put: [...put, ...stateOf([np('blue/one', 'podSelector: {matchLabels: {app: b}}')]).policies],
      delete: deleted,
    };
    return { state, edit, own: sumOfPotentials(potentialsIn(state, edit, ['blue']))! };
  }),
);

it('shows the tenant every entry of the whole potential on its side, at least as wide', () => {
  const pairOf = ({ direction, before, after }) =>
    [direction, before?.policy, before?.rule, after?.policy, after?.rule].join();
  const holds = ({ namespaceSelector, podSelector }, { namespaceLabels = {}, labels = {} }) =>
    matchesSelector(namespaceSelector, namespaceLabels) && matchesSelector(podSelector, labels);
  fc.assert(
    fc.property(edits, ({ state, edit, own }) => {
      const whole = potentialOf(state, edit);
      for (const half of ['opened', 'closed']) {
        for (const entry of whole[half].filter((it) => it.example?.[SUBJECT_END[it.direction]].namespace === 'blue')) {
          const { from, to, protocol, port } = entry.example;
          const covers = (it) =>
            pairOf(it) === pairOf(entry) &&
            portSetOf(it.ports).covers(portSetOf({ [protocol]: `${port}` })) &&
            (!from.namespace || holds(it.from, from)) &&
            (!to.namespace || holds(it.to, to));
          expect(own[half].some(covers)).toBe(true);
        }
      }
    }),
    random.RUNS,
  );
});

it("never quotes a label of an admin policy, another tenant's policy or another namespace", () => {
  // Wherever the tenant may not read them, the keys of labels get a mark.
  const marked = (value) => JSON.parse(JSON.stringify(value).replaceAll(/"(app|constructor)"/g, '"secret-$1"'));
  const hidden = (policy) => (policy.metadata.namespace === 'blue' ? policy : marked(policy));
  fc.assert(
    fc.property(edits, ({ state, edit }) => {
      const namespaces = state.inventory.namespaces.map((it) => (it.name === 'blue' ? it : marked(it)));
      const secretive = {
        ...state,
        inventory: { ...state.inventory, namespaces },
        policies: state.policies.map(hidden),
      };
      const told = potentialsIn(secretive, { ...edit, put: edit.put.map(hidden) }, ['blue']);
      expect(JSON.stringify(told)).not.toMatch(/secret|NetworkPolicy\/(red|green)\//);
    }),
    random.RUNS,
  );
});
