import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compile } from '../model.ts';
import { anp, namespace, np, object, pod, stateOf, workload } from '../testing/manifests.ts';
import { policies, RUNS, state } from '../testing/random-cluster.ts';
import { widenedByRelabelling } from './relabelling.ts';

let hosts = 10;
const web = (name, labels) => pod(`shop/${name}`, `10.128.0.${hosts++}`, { owner: 'web', labels });
const node = (name, labels) =>
  object(
    'v1',
    'Node',
    name,
    `status: {addresses: [{type: InternalIP, address: 192.0.2.${hosts++}}]}`,
    `labels: {${labels}}`,
  );

const SHARED = [
  pod('shop/db', '10.128.0.5'),
  np('shop/closed', 'podSelector: {matchLabels: {app: db}}, policyTypes: [Ingress, Egress]'),
];
const OPENING = [
  np(
    'shop/db',
    `podSelector: {matchLabels: {app: db}},
     ingress: [{from: [{podSelector: {matchLabels: {track: canary}}}, {namespaceSelector: {matchLabels: {trusted: "yes"}}}]}]`,
  ),
  anp('backup', 1, 'shop', 'egress: [{action: Allow, to: [{nodes: {matchLabels: {backup: "yes"}}}]}]'),
];

function widened(then, now) {
  const [earlier, later] = [then, now].map((documents) => stateOf([...SHARED, ...documents], 'kubernetes'));
  return widenedByRelabelling(earlier.inventory, compile(later), { put: stateOf(OPENING).policies });
}

describe('an edit', () => {
  const [stable, canary] = [web('a', 'track: stable'), web('b', 'track: canary')];
  const tool = pod('tools/scan', '10.128.1.5');

  it.each([
    ['a canary label is put on every replica', [stable, canary], [web('a', 'track: canary'), canary]],
    [
      'a rollout makes every replica a canary',
      [stable, canary],
      [web('c', 'track: canary'), web('d', 'track: canary')],
    ],
    ['a workload starts with another label than its template had', [workload('shop/web', 'StatefulSet')], [canary]],
    [
      'a node gets the label of another',
      [node('one', 'backup: "yes"'), node('two', '')],
      ['one', 'two'].map((it) => node(it, 'backup: "yes"')),
    ],
    ['a namespace gets a label', [tool, namespace('tools', '')], [tool, namespace('tools', 'trusted: "yes"')]],
  ])('is widened when %s', (_, then, now) => {
    expect(widened(then, now)).toBe(true);
  });

  it.each([
    ['pods restart', [stable, canary], [web('c', 'track: canary, hash: x'), web('d', 'track: stable, hash: x')]],
    ['replicas are added', [stable, canary], [stable, canary, web('c', 'track: canary')]],
    ['a build pod starts', [stable], [stable, pod('shop/build', '10.128.0.7', { labels: 'track: canary' })]],
    ['a node joins', [node('one', '')], [node('one', ''), node('two', 'backup: "yes"')]],
    ['a namespace is made', [stable], [stable, tool, namespace('tools', 'trusted: "yes"')]],
    ['the canary label is taken away', [stable, canary], [stable, web('b', 'track: stable')]],
  ])('is not widened when %s', (_, then, now) => {
    expect(widened(then, now)).toBe(false);
  });

  it('is never widened when every owned pod is replaced by its like', () => {
    fc.assert(
      fc.property(state, policies(2), (cluster, put) => {
        const pods = cluster.inventory.pods.map((it) => (it.owner ? { ...it, name: `new-${it.name}` } : it));
        const model = compile({ ...cluster, inventory: { ...cluster.inventory, pods: pods.toReversed() } });
        expect(widenedByRelabelling(cluster.inventory, model, { put })).toBe(false);
      }),
      RUNS,
    );
  });
});
