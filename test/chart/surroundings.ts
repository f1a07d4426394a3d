// What the chart's pods find around them, with the labels that each platform gives it.
const namespace = (name: string, labels = {}) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } });

function workload(path: string, labels: object, ...ports: [number, string?][]) {
  const [namespace, name] = path.split('/');
  const declared = ports.map(([containerPort, protocol = 'TCP']) => ({ containerPort, protocol }));
  const template = { metadata: { labels }, spec: { containers: [{ name, ports: declared }] } };
  const spec = { selector: { matchLabels: labels }, template };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { namespace, name }, spec };
}

const PROMETHEUS = { 'app.kubernetes.io/name': 'prometheus' };

const ANYWHERE = [
  ...['tierline', 'data', 'default'].map((name) => namespace(name)),
  {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name: 'control', labels: { 'node-role.kubernetes.io/control-plane': '' } },
    spec: { podCIDR: '10.128.0.0/23' },
    status: { addresses: [{ type: 'InternalIP', address: '10.0.0.10' }] },
  },
  workload('data/postgres', { app: 'postgres' }, [5432]),
  workload('data/redis', { app: 'redis' }, [6379], [26379]),
  workload('tierline/stranger', { app: 'stranger' }, [8080]),
];

export const SURROUNDINGS = {
  openshift: [
    ...ANYWHERE,
    namespace('openshift-dns'),
    namespace('openshift-ingress', { 'policy-group.network.openshift.io/ingress': '' }),
    namespace('openshift-user-workload-monitoring', { 'network.openshift.io/policy-group': 'monitoring' }),
    workload('openshift-dns/dns', { 'dns.operator.openshift.io/daemonset-dns': 'default' }, [5353], [5353, 'UDP']),
    workload('openshift-ingress/router', { app: 'router' }, [443]),
    workload('openshift-user-workload-monitoring/prometheus', PROMETHEUS),
  ],
  kubernetes: [
    ...ANYWHERE,
    ...['kube-system', 'ingress-nginx', 'monitoring'].map((name) => namespace(name)),
    workload('kube-system/dns', { 'k8s-app': 'kube-dns' }, [53], [53, 'UDP']),
    workload(
      'ingress-nginx/router',
      { 'app.kubernetes.io/name': 'ingress-nginx', 'app.kubernetes.io/component': 'controller' },
      [443],
    ),
    workload('monitoring/prometheus', PROMETHEUS),
  ],
};
