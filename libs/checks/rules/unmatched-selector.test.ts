import { expect, it } from 'vitest';
import {
  anp,
  app,
  APPS,
  checking,
  CLUSTER,
  CONTROL_PLANE,
  DNS,
  labelled,
  named,
  namespace,
  np,
  pod,
  spaces,
  to,
} from '../testing/cluster.ts';

const { lint } = checking('unmatched-selector');
const admitting = (peer) => [np('web', { ingress: [{ from: [peer] }] })];

it.each([
  [anp('a', 40, { subject: spaces(labelled({ env: 'prdo' })) }), 'env=prod'],
  [anp('a', 40, { subject: spaces(labelled({ evn: 'prod' })) }), 'env=prod'],
  [np('a', { podSelector: app('wbe') }), 'app=web'],
  [
    anp('a', 40, { egress: [to('Deny', { nodes: labelled({ 'node-role.kubernetes.io/controlplane': '' }) })] }),
    'control-plane',
  ],
])('names the nearest label', (policy, hint) => {
  expect(lint([policy])).toMatchObject([{ remedy: expect.stringContaining(hint) }]);
});

it('says when the only pods are on the host network', () => {
  const cluster = [...CLUSTER, pod('shop/agent', '192.0.2.2', { hostNetwork: true })];
  expect(lint([np('a', { podSelector: app('agent') })], { cluster })[0].message).toContain('host network');
});

it('leaves alone a namespace that has no pods yet', () => {
  expect(
    lint([np('deny', {}, 'lab'), anp('a', 40, { subject: spaces(named('lab')) })], {
      cluster: [...CLUSTER, namespace('lab')],
    }),
  ).toEqual([]);
});

it('leaves alone a guard for further values, unless its key is mistyped', () => {
  const guard = (key) => {
    const matchExpressions = [
      { key, operator: 'Exists' },
      { key, operator: 'NotIn', values: ['staging', 'prod'] },
    ];
    return [anp('a', 40, { subject: spaces({ matchExpressions }) })];
  };
  expect(['env', 'evn'].map((key) => lint(guard(key)).length)).toEqual([0, 1]);
});

it('is silent about what the input does not show', () => {
  const dns = admitting({ namespaceSelector: {}, podSelector: labelled({ 'k8s-app': 'kube-dns' }) });
  expect(lint(dns, { cluster: [...APPS, namespace('kube-system')] })).toEqual([]);
  expect(
    lint([anp('a', 40, { egress: [to('Allow', [DNS, { nodes: labelled(CONTROL_PLANE) }])] })], { cluster: APPS }),
  ).toEqual([]);
  expect(
    lint(admitting({ namespaceSelector: labelled({ team: 'a' }) }), { cluster: [pod('lab/x', '10.128.0.9')] }),
  ).toEqual([]);
  expect(lint([np('a', { podSelector: app('web') })], { cluster: [] })).toEqual([]);
});

it('knows the namespace that OVN-Kubernetes counts hosts as', () => {
  const hosts = admitting({ namespaceSelector: labelled({ 'policy-group.network.openshift.io/host-network': '' }) });
  expect(lint(hosts, { profile: 'openshift' })).toEqual([]);
});

it('waits for the pods of a StatefulSet before it judges a label that only they carry', () => {
  const spec = { template: { metadata: { labels: { app: 'queue' } }, spec: { containers: [] } } };
  const queue = { apiVersion: 'apps/v1', kind: 'StatefulSet', metadata: { name: 'queue', namespace: 'shop' }, spec };
  const first = np('first', { podSelector: { matchLabels: { 'statefulset.kubernetes.io/pod-name': 'queue-0' } } });
  expect(lint([first, queue])).toEqual([]);
  expect(lint([first])).toHaveLength(1);
});

it('sees that even an empty podSelector shuts out the host-network namespace', () => {
  const namespaceSelector = { matchLabels: { 'policy-group.network.openshift.io/host-network': '' } };
  const admitting = (peer) => lint([np('hosts', { ingress: [{ from: [peer] }] })], { profile: 'openshift' });
  expect(admitting({ namespaceSelector, podSelector: {} })).toMatchObject([
    { remedy: expect.stringMatching(/^Remove/) },
  ]);
  expect(admitting({ namespaceSelector })).toEqual([]);
});
