import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { connectionOf } from './connections/connections.ts';
import { matrixOf } from './connections/matrix.ts';
import { propose } from './impact/impact.ts';
import { compile } from './model.ts';
import { impactReadsPlacement, readsPlacement, shapeOf } from './shape.ts';
import { anp, modelOf, named, node, np, object, pod, stateOf } from './testing/manifests.ts';
import { RUNS, state } from './testing/random-cluster.ts';

const NODES = [node('one', '192.0.2.1', '10.128.0.0/24'), node('two', '192.0.2.2', '10.128.1.0/24')];
const web = (name, address, more = {}) => pod(`shop/${name}`, address, { owner: 'web', labels: 'app: web', ...more });
const shape = (...documents) => shapeOf(stateOf([...NODES, ...documents]).inventory);
const service = (spec) => object('v1', 'Service', 'shop/web', `spec: {${spec} ports: [{port: 80}]}`);
const slice = (address) =>
  object(
    'discovery.k8s.io/v1',
    'EndpointSlice',
    'shop/web-1',
    `addressType: IPv4, endpoints: [{addresses: [${address}]}], ports: [{port: 80}]`,
    'labels: {kubernetes.io/service-name: web}',
  );

describe('the shape', () => {
  const original = shape(web('a', '10.128.0.5', { node: 'one' }));

  it('stays when a pod gets another name, address and node', () => {
    expect(shape(web('b', '10.128.1.9', { node: 'two' }))).toBe(original);
  });

  it('stays when several replicas become more', () => {
    const replicas = (count) => shape(...Array.from({ length: count }, (_, i) => web(`p${i}`, `10.128.0.${i + 5}`)));
    expect(replicas(5)).toBe(replicas(2));
  });

  it.each([
    ['a label', [web('a', '10.128.0.5', { labels: 'app: web, track: canary' })]],
    ['a replica', [web('a', '10.128.0.5'), web('b', '10.128.0.6')]],
    ['a node', [web('a', '10.128.0.5'), node('three', '192.0.2.3', '10.128.2.0/24')]],
    ['an address where no pod was', [web('a', '10.200.0.5')]],
  ])('changes with %s', (_, documents) => expect(shape(...documents)).not.toBe(original));

  it('holds the node of a hostNetwork pod', () => {
    const on = (host) => {
      const { inventory } = stateOf([...NODES, web('a', '192.0.2.1', { node: host })]);
      return shapeOf({ ...inventory, pods: inventory.pods.map((it) => ({ ...it, hostNetwork: true })) });
    };
    expect(on('one')).not.toBe(on('two'));
  });

  it('holds the addresses behind a Service only if it has no selector', () => {
    const selecting = (address) => shape(web('a', address), service('selector: {app: web},'), slice(address));
    expect(selecting('10.128.0.5')).toBe(selecting('10.128.0.6'));
    const pointing = (address) => shape(web('a', address), service(''), slice('10.128.0.5'));
    expect(pointing('10.128.0.5')).not.toBe(pointing('10.128.0.6'));
  });

  it('ignores the names and order of owned pods', () => {
    fc.assert(
      fc.property(state, ({ inventory }) => {
        const pods = inventory.pods.map((it) => (it.owner ? { ...it, name: `new-${it.name}` } : it)).toReversed();
        expect(shapeOf({ ...inventory, pods })).toBe(shapeOf(inventory));
      }),
      RUNS,
    );
  });
});

describe('placement is read', () => {
  const allowing = (cidr) => np('shop/p', `podSelector: {}, ingress: [{from: [{ipBlock: {cidr: ${cidr}}}]}]`);

  it.each([
    ['10.128.0.5', '10.128.1.0/24', true],
    ['10.128.0.5', '10.0.0.0/8', false],
    ['10.128.0.5', '192.0.2.0/24', false],
    // Outside the pod network that is taken for granted.
    ['10.244.0.5', '10.244.1.0/24', true],
  ])('with a pod at %s and a rule for %s: %s', (address, cidr, reads) => {
    expect(readsPlacement(modelOf([web('a', address), allowing(cidr)]))).toBe(reads);
  });

  it('by a port name that leaks', () => {
    const leaking = anp(
      'p',
      1,
      'shop',
      `ingress: [{action: Deny, from: [{namespaces: ${named('blog')}}], ports: [{namedPort: http}]}]`,
    );
    const documents = [...NODES, web('a', '10.128.0.5'), pod('blog/site', '10.128.0.6'), leaking];
    expect(readsPlacement(modelOf(documents, 'ovn-kubernetes'))).toBe(true);
    expect(readsPlacement(modelOf(documents, 'kubernetes'))).toBe(false);
  });

  it('by an Allow that leaks only where something denies the same pods, or an edit brings it', () => {
    const leaking = anp(
      'p',
      1,
      'shop',
      `ingress: [{action: Allow, from: [{namespaces: ${named('blog')}}], ports: [{namedPort: http}]}]`,
    );
    const documents = [...NODES, web('a', '10.128.0.5'), pod('blog/site', '10.128.0.6')];
    const model = (...more) => modelOf([...documents, ...more], 'ovn-kubernetes');
    expect(readsPlacement(model(leaking, np('shop/closed', 'podSelector: {}')))).toBe(false);
    expect(readsPlacement(model(leaking, np('blog/closed', 'podSelector: {}')))).toBe(true);
    expect(impactReadsPlacement(propose(model(), { put: stateOf([leaking]).policies }))).toBe(true);
  });

  it('wherever pods that change nodes fare otherwise among themselves', () => {
    const amongPods = (model) => {
      const { allWorkloads } = model.topology;
      return Array.from(matrixOf(model).filter({ from: allWorkloads, to: allWorkloads }), connectionOf);
    };
    fc.assert(
      fc.property(state, fc.infiniteStream(fc.constantFrom('n0', 'n1')), (before, nodes) => {
        const pods = before.inventory.pods.map((it) => (it.hostNetwork ? it : { ...it, node: nodes.next().value }));
        const model = compile(before);
        fc.pre(!readsPlacement(model));
        const moved = compile({ ...before, inventory: { ...before.inventory, pods } });
        expect(amongPods(moved)).toEqual(amongPods(model));
      }),
      RUNS,
    );
  });

  it('by an edit that brings such a rule, or whose impact names a single pod', () => {
    const pods = [web('a', '10.128.0.5'), web('b', '10.128.0.6', { labels: 'app: web, track: canary' })];
    const reads = (policy) =>
      impactReadsPlacement(propose(compile(stateOf(pods)), { put: stateOf([policy]).policies }));
    expect(reads(allowing('10.128.1.0/24'))).toBe(true);
    expect(reads(np('shop/p', 'podSelector: {matchLabels: {track: canary}}'))).toBe(true);
    expect(reads(np('shop/p', 'podSelector: {}'))).toBe(false);
  });
});
