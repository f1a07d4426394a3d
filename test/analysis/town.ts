// A small cluster, seen from the tenant `shop`. Whatever that tenant must never learn has `canary` in it, or is an
// address in 198.51.100.0/24.
import { namespace, yamlOf } from '../../libs/manifests/testing/objects.ts';
import { type Caller, tempDir, type TestServer, until } from '../support/index.ts';

export const BASE = '/clusters/town';
export const NAME = 'kubernetes.io/metadata.name';

export const labelled = (matchLabels) => ({ matchLabels });
export const inNamespace = (name) => ({ namespaceSelector: labelled({ [NAME]: name }) });
export const tcp = (port) => [{ protocol: 'TCP', port }];

export const np = (namespace, name, spec) => ({
  apiVersion: 'networking.k8s.io/v1',
  kind: 'NetworkPolicy',
  metadata: { namespace, name },
  spec: { podSelector: {}, ...spec },
});

export const anp = (name, priority, subject, rules) => ({
  apiVersion: 'policy.networking.k8s.io/v1alpha1',
  kind: 'AdminNetworkPolicy',
  metadata: { name },
  spec: { priority, subject: { namespaces: labelled(subject) }, ...rules },
});

export const deployment = (namespace, name, labels = {}) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { namespace, name },
  spec: { template: { metadata: { labels: { app: name, ...labels } }, spec: { containers: [] } } },
});

const pod = (home, owner, name, podIP, labels = {}) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: {
    namespace: home,
    name,
    labels: { app: owner, ...labels },
    ownerReferences: [{ kind: 'StatefulSet', name: owner, controller: true }],
  },
  spec: { nodeName: 'worker', containers: [] },
  status: { podIP },
});

const service = (home, name, spec) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { namespace: home, name },
  spec,
});

const SECRET_POD = { 'canary-pod-key': 'canary-pod-value' };
const GOVERNED = { 'canary-zone': 'canary-inner' };

export const INVENTORY = [
  {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name: 'worker', labels: { 'canary-node-key': 'canary-node-value' } },
    spec: { podCIDRs: ['10.128.0.0/23'] },
    status: { addresses: [{ type: 'InternalIP', address: '192.168.0.10' }] },
  },
  namespace('shop', { env: 'prod' }),
  namespace('payments', { env: 'prod', ...GOVERNED }),
  namespace('monitoring', { 'canary-duty': 'canary-watch' }),
  namespace('vault-canary', { 'canary-vault-key': 'x' }),
  pod('shop', 'web', 'web-0', '10.128.0.10'),
  deployment('shop', 'db'),
  pod('payments', 'api', 'api-canary-pod', '10.128.0.20', SECRET_POD),
  deployment('payments', 'ledger', SECRET_POD),
  deployment('monitoring', 'prometheus'),
  pod('vault-canary', 'keeper-canary', 'keeper-canary-0', '10.128.0.30'),
  service('payments', 'api', { selector: { app: 'api' }, ports: [{ port: 443, targetPort: 8443 }] }),
  service('payments', 'bank', { type: 'ExternalName', externalName: 'canary.bank.example' }),
  service('vault-canary', 'door-canary', {
    clusterIP: '172.30.0.30',
    selector: { app: 'keeper-canary' },
    ports: [{ port: 8200 }],
  }),
];

export const paymentsIngress = (...from) =>
  np('payments', 'canary-ingress', {
    policyTypes: ['Ingress'],
    ingress: [{ from: [{ ipBlock: { cidr: '198.51.100.0/24' } }, ...from], ports: tcp(8443) }],
  });

const POLICIES = [
  np('shop', 'db-from-web', {
    podSelector: labelled({ app: 'db' }),
    ingress: [{ from: [{ podSelector: labelled({ app: 'web' }) }], ports: tcp(5432) }],
  }),
  paymentsIngress(),
  np('payments', 'canary-egress', {
    podSelector: labelled(SECRET_POD),
    policyTypes: ['Egress'],
    egress: [
      { to: [{ ...inNamespace('shop'), podSelector: labelled({ app: 'web' }) }], ports: tcp('canary-port') },
      { to: [{ ipBlock: { cidr: '198.51.100.128/25' } }] },
    ],
  }),
  np('vault-canary', 'canary-sealed', { policyTypes: ['Ingress', 'Egress'] }),
  anp(
    'monitoring',
    30,
    { env: 'prod' },
    {
      ingress: [
        {
          name: 'scrape',
          action: 'Allow',
          from: [{ namespaces: labelled({ 'canary-duty': 'canary-watch' }) }],
          ports: [{ portNumber: { protocol: 'TCP', port: 9100 } }],
        },
      ],
    },
  ),
  anp('canary-payments-only', 40, GOVERNED, {
    egress: [{ name: 'canary-rule', action: 'Deny', to: [{ networks: ['198.51.100.64/26'] }] }],
  }),
];

/** Revision 1 is the empty cluster, and 2 its starting state. */
export async function foundTown(server: TestServer) {
  const { admin } = server;
  const dir = await tempDir({ 'inventory.yaml': yamlOf(...INVENTORY), 'policies.yaml': yamlOf(...POLICIES) });
  await admin.post('/clusters', { name: 'town' });
  await admin.json('cluster', 'import', 'town', '-f', dir, '--adopt');
  for (const name of ['shop', 'payments']) await admin.post(`${BASE}/tenants`, { name, namespaces: [name] });
  const reviewer = await server.user('reviewer', 'reviewer');

  const settled = (id, isDone = (status) => status !== 'evaluating') =>
    until(async () => {
      const change = await admin.get(`/changes/${id}`);
      return isDone(change.status) && !change.stale && change;
    }, `change ${id} to settle`);

  async function submit(author: Caller, title, ...policies) {
    const files = [{ name: 'change.yaml', content: yamlOf(...policies) }];
    return settled((await author.post(`${BASE}/changes`, { title, files })).id);
  }

  return {
    dir,
    admin,
    reviewer,
    shop: await server.user('shop-dev', 'member', { tenant: 'shop' }),
    payments: await server.user('payments-dev', 'member', { tenant: 'payments' }),
    settled,
    submit,
    merge: async (author: Caller, title, ...policies) => {
      const { id, findings } = await submit(author, title, ...policies);
      for (const { fingerprint } of findings.filter(({ severity }) => severity === 'error')) {
        await reviewer.post(`/changes/${id}/waive`, { fingerprint, reason: 'Meant' });
      }
      await reviewer.post(`/changes/${id}/approve`, {});
      await settled(id, (status) => status === 'merged');
      return { id, revision: (await admin.get(BASE)).revision };
    },
    async update(...objects) {
      await admin.json('cluster', 'import', 'town', '-f', await tempDir({ 'inventory.yaml': yamlOf(...objects) }));
      return (await admin.get(BASE)).revision;
    },
  };
}

export type Town = Awaited<ReturnType<typeof foundTown>>;

export const withQuery = (path, query) => `${path}?${new URLSearchParams(query).toString()}`;
