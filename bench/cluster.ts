// A seeded multi-tenant cluster: ten workloads to a namespace, two namespaces to a tenant, nearly one NetworkPolicy to a
// workload, and twenty admin policies that cut across tenants by environment, security level and zone. Each tenant
// namespace has a Route and a ServiceMonitor.
import { dump } from 'js-yaml';
import { NAMESPACE_NAME_LABEL, type Labels } from '#manifests';
import { adminPolicies, ZONES } from './admin-policies.ts';
import { seeded, type Random } from './random.ts';

export interface Shape {
  readonly workloads: number;
  /** Running pods for each workload. With none, there are Deployments and no nodes. */
  readonly replicas: number;
  readonly seed?: number;
  /** Shares the namespaces out among so many tenants, in place of two to each. */
  readonly tenants?: number;
}

interface Space {
  readonly name: string;
  readonly labels: Labels;
  /** The main port of each workload. */
  readonly ports: Readonly<Record<string, number>>;
}

const ROLES = ['web', 'api', 'auth', 'cart', 'search', 'worker', 'cache', 'db', 'queue', 'report'];
const NODES = 50;
const CONTROL_NODES = 3;

const PLATFORM: readonly Space[] = [
  { name: 'kube-system', labels: {}, ports: { 'kube-dns': 53 } },
  { name: 'monitoring', labels: {}, ports: { prometheus: 9090 } },
  { name: 'openshift-ingress', labels: {}, ports: { router: 8443 } },
];

export function clusterObjects({ workloads, replicas, seed = 1, tenants: count }: Shape): object[] {
  const random = seeded(seed);
  const tenants = Array.from({ length: Math.max(2, Math.round(workloads / ROLES.length)) }, (_, i) =>
    tenantSpace(i, random, count),
  );
  const spaces = [...PLATFORM, ...tenants];
  const apps = spaces.flatMap(({ name, ports }) =>
    Object.entries(ports).map(([role, port]) => ({ namespace: name, role, port })),
  );
  return [
    ...Array.from({ length: replicas > 0 ? NODES : 0 }, (_, i) => node(i)),
    ...spaces.map(({ name, labels }) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } })),
    ...apps.flatMap((app, i) =>
      replicas > 0 ? Array.from({ length: replicas }, (_, r) => pod(app, i * replicas + r)) : [deployment(app)],
    ),
    ...tenants.filter(({ labels }) => 'env' in labels).flatMap((space) => networkPolicies(space, tenants, random)),
    ...adminPolicies(),
    ...tenants.flatMap(declarations),
  ];
}

export function toYaml(objects: readonly object[]): string {
  return objects.map((object) => dump(object, { noRefs: true })).join('---\n');
}

/** One namespace in twenty lacks the labels that admin policies select. */
function tenantSpace(position: number, random: Random, tenants?: number): Space {
  const [owner, nth] = tenants ? [position % tenants, Math.floor(position / tenants)] : [position >> 1, position % 2];
  const tenant = `t${owner}`;
  const env = nth % 2 === 0 ? 'prod' : 'staging';
  const security = random.pick(['internal', 'internal', 'public', 'restricted']);
  const managed = position < 2 || !random.chance(0.05);
  return {
    name: nth < 2 ? `${tenant}-${env}` : `${tenant}-${env}-${1 + (nth >> 1)}`,
    labels: managed
      ? { tenant, env, security, zone: `z${random.below(ZONES)}`, 'tenant-tier': 'standard' }
      : { tenant },
    ports: Object.fromEntries(ROLES.map((role) => [role, 8000 + random.below(1000)])),
  };
}

interface App {
  readonly namespace: string;
  readonly role: string;
  readonly port: number;
}

function template({ role, port }: App): { labels: Labels; containers: object[] } {
  const ports = Object.entries({ main: port, metrics: 9100 }).map(([name, containerPort]) => ({ name, containerPort }));
  return {
    labels: role === 'kube-dns' ? { app: role, 'k8s-app': role } : { app: role },
    containers: [{ name: role, image: role, ports }],
  };
}

function deployment(app: App): object {
  const { labels, containers } = template(app);
  const spec = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: app.role, namespace: app.namespace }, spec };
}

function pod(app: App, serial: number): object {
  const { labels, containers } = template(app);
  const hash = '5d4f7b9c6';
  const replicaSet = `${app.role}-${hash}`;
  const host = serial + 16;
  const ip = `10.${128 + (host >> 16)}.${(host >> 8) & 255}.${host & 255}`;
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: `${replicaSet}-${serial}`,
      namespace: app.namespace,
      labels: { ...labels, 'pod-template-hash': hash },
      ownerReferences: [
        { apiVersion: 'apps/v1', kind: 'ReplicaSet', name: replicaSet, uid: replicaSet, controller: true },
      ],
    },
    spec: { containers, nodeName: `node-${CONTROL_NODES + (serial % (NODES - CONTROL_NODES))}` },
    status: { phase: 'Running', podIP: ip, podIPs: [{ ip }] },
  };
}

function node(position: number): object {
  const role = position < CONTROL_NODES ? 'control-plane' : 'worker';
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name: `node-${position}`, labels: { [`node-role.kubernetes.io/${role}`]: '' } },
    status: { addresses: [{ type: 'InternalIP', address: `172.18.0.${position + 10}` }] },
  };
}

/** A Service for the site, with a Route to it and a ServiceMonitor on it. */
function declarations({ name: namespace }: Space): object[] {
  const labels = { app: 'web' };
  const metadata = { name: 'web', namespace, labels };
  const ports = [
    { name: 'http', port: 80, targetPort: 'main' },
    { name: 'metrics', port: 9100 },
  ];
  const route = { to: { kind: 'Service', name: 'web' }, port: { targetPort: 'http' } };
  const monitor = { selector: { matchLabels: labels }, endpoints: [{ port: 'metrics' }] };
  return [
    { apiVersion: 'v1', kind: 'Service', metadata, spec: { selector: labels, ports } },
    { apiVersion: 'route.openshift.io/v1', kind: 'Route', metadata, spec: route },
    { apiVersion: 'monitoring.coreos.com/v1', kind: 'ServiceMonitor', metadata, spec: monitor },
  ];
}

export function networkPolicy(namespace: string, name: string, role: string | undefined, rules: object): object {
  const spec = { podSelector: role ? { matchLabels: { app: role } } : {}, ...rules };
  return { apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', metadata: { name, namespace }, spec };
}

function networkPolicies({ name, labels, ports }: Space, tenants: readonly Space[], random: Random): object[] {
  const named = (namespace: string): object => ({ matchLabels: { [NAMESPACE_NAME_LABEL]: namespace } });
  const caller = (): object => {
    if (random.chance(0.05)) return { namespaceSelector: { matchLabels: { tenant: labels.tenant } } };
    const podSelector = { matchLabels: { app: random.pick(ROLES) } };
    return random.chance(0.21) ? { namespaceSelector: named(random.pick(tenants).name), podSelector } : { podSelector };
  };
  const policies = ROLES.filter(() => random.chance(0.8)).map((role) => {
    const from = Array.from({ length: 1 + random.below(3) }, caller);
    return networkPolicy(name, `to-${role}`, role, {
      ingress: [{ from, ports: [{ port: random.chance(0.3) ? 'main' : ports[role] }] }],
    });
  });
  if (random.chance(0.5)) {
    const neighbours = { to: [{ podSelector: {} }], ports: [{ port: 8000, endPort: 8999 }] };
    const partner = { to: [{ ipBlock: { cidr: `198.18.${random.below(32)}.0/24` } }], ports: [{ port: 443 }] };
    policies.push(
      networkPolicy(name, 'from-worker', 'worker', { policyTypes: ['Egress'], egress: [neighbours, partner] }),
    );
  }
  if (random.chance(0.4)) {
    const scrape = { from: [{ namespaceSelector: named('monitoring') }], ports: [{ port: 'metrics' }] };
    policies.push(networkPolicy(name, 'scrape', undefined, { ingress: [scrape] }));
  }
  return policies;
}
