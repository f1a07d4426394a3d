import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compile, trace } from '#engine';
import { readObjects } from '#manifests';
import { namespace } from '../manifests/testing/objects.ts';
import { templateAllowing, templatesFor } from './index.ts';

const deployment = (id: string, labels = {}) => {
  const [space, name] = id.split('/');
  const template = { metadata: { labels: { app: name, ...labels } }, spec: { containers: [{ name }] } };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { namespace: space, name }, spec: { template } };
};
const own = (name: string, spec: object) => ({
  apiVersion: 'networking.k8s.io/v1',
  kind: 'NetworkPolicy',
  metadata: { namespace: 'shop', name },
  spec: { podSelector: {}, ...spec },
});

const CLUSTER = [
  namespace('router', { 'policy-group.network.openshift.io/ingress': '' }),
  namespace('monitoring', { 'network.openshift.io/policy-group': 'monitoring' }),
  ...['shop/web', 'shop/db', 'lab/notebook', 'router/router', 'monitoring/prometheus'].map((id) => deployment(id)),
  deployment('openshift-dns/dns', { 'dns.operator.openshift.io/daemonset-dns': 'default' }),
  deployment('kube-system/dns', { 'k8s-app': 'kube-dns' }),
];
/** What the team may have written before. */
const EARLIER = [
  own('no-egress', { policyTypes: ['Egress'] }),
  own('no-ingress', { policyTypes: ['Ingress'] }),
  own('db', { podSelector: { matchLabels: { app: 'db' } }, ingress: [{ ports: [{ port: 5432 }] }] }),
];

const flow = (from, to, port = 8080, protocol = 'TCP') => ({ from, to, port, protocol });
const promises = (profile) => {
  const [resolver, port] = profile === 'openshift' ? ['openshift-dns/dns', 5353] : ['kube-system/dns', 53];
  return {
    dns: ['UDP', 'TCP'].map((protocol) => [flow('shop/web', resolver, port, protocol), 'allow']),
    router: [[flow('router/router', 'shop/web'), 'allow']],
    monitoring: [[flow('monitoring/prometheus', 'shop/db'), 'allow']],
    'same-namespace': [flow('shop/web', 'shop/db'), flow('shop/db', 'shop/web')].map((it) => [it, 'allow']),
    'default-deny': [[flow('lab/notebook', 'shop/web'), 'deny']],
  };
};

function stateOf(profile, earlier = []) {
  const { inventory, policies } = readObjects([...CLUSTER, ...earlier], 'test');
  return { inventory, policies, profile };
}

it('keeps the promise of each template in every subset of them, added at once or one by one', () => {
  const names = Object.keys(promises('openshift'));
  const subsets = Array.from({ length: 2 ** names.length }, (_, bits) => names.filter((_, i) => bits & (1 << i)));
  const profiles = fc.constantFrom('openshift', 'ovn-kubernetes', 'kubernetes');
  const orders = fc.shuffledSubarray(names, { minLength: names.length });
  const property = fc.property(
    profiles,
    fc.subarray(EARLIER),
    orders,
    fc.boolean(),
    (profile, earlier, order, atOnce) => {
      for (const subset of subsets) {
        const start = stateOf(profile, earlier);
        let state = start;
        const chosen = order.filter(
          (name) => subset.includes(name) && templatesFor(start, 'shop').some((it) => it.name === name),
        );
        for (const name of chosen) {
          const { policy } = templatesFor(atOnce ? start : state, 'shop').find((it) => it.name === name);
          state = { ...state, policies: [...state.policies, policy] };
        }
        const model = compile(state);
        const promised = chosen.flatMap((name) => promises(profile)[name]);
        expect(promised.map(([it]) => [it, trace(model, it).verdict])).toEqual(promised);
      }
    },
  );
  fc.assert(property, { seed: 13, numRuns: 30 });
});

it('cuts no outgoing traffic with a template that does not say so', () => {
  const state = stateOf('openshift');
  const policies = templatesFor(state, 'shop').flatMap(({ name, policy }) => (name === 'dns' ? [] : policy));
  expect(trace(compile({ ...state, policies }), flow('shop/web', '203.0.113.10')).verdict).toBe('allow');
});

it('has a router and monitoring only where the profile knows them, and DNS on no other port', () => {
  const names = (profile) => templatesFor(stateOf(profile), 'shop').map(({ name }) => name);
  expect(names('openshift')).toEqual(['dns', 'router', 'monitoring', 'same-namespace', 'default-deny']);
  expect(names('kubernetes')).toEqual(['dns', 'same-namespace', 'default-deny']);
  const state = stateOf('openshift');
  const model = compile({ ...state, policies: [templatesFor(state, 'shop')[0].policy] });
  expect(trace(model, flow('shop/web', 'openshift-dns/dns', 53, 'UDP')).verdict).toBe('deny');
});

it.each([
  [flow('router/router', 'shop/web'), 'router'],
  [flow('monitoring/prometheus', 'shop/web'), 'monitoring'],
  [flow('shop/web', 'openshift-dns/dns', 5353, 'UDP'), 'dns'],
  [flow('shop/web', 'shop/db'), 'same-namespace'],
  [flow('shop/web', 'openshift-dns/dns', 53, 'UDP'), undefined],
  [flow('shop/web', 'router/router'), undefined],
  [flow('lab/notebook', 'shop/web'), undefined],
])('names the template that would allow %j: %s', (denied, name) => {
  expect(templateAllowing(compile(stateOf('openshift', EARLIER)), denied)?.name).toBe(name);
});
