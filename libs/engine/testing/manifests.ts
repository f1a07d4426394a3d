// Terse manifests for examples. Each is one YAML document in flow style.
import { readManifests } from '#manifests';
import { compile, type Model, type State } from '../model.ts';
import type { Profile } from '../profile.ts';
import { parsePort } from '../sets/ports.ts';
import { trace, type Trace } from '../trace/trace.ts';

export function object(apiVersion: string, kind: string, id: string, rest = '', metadata = ''): string {
  const [name, namespace] = id.split('/').reverse();
  return `{apiVersion: ${apiVersion}, kind: ${kind}, metadata: {name: ${name}, ${namespace ? `namespace: ${namespace}, ` : ''}${metadata}}, ${rest}}`;
}

export const named = (namespace: string): string => `{matchLabels: {kubernetes.io/metadata.name: ${namespace}}}`;

export const namespace = (name: string, labels = ''): string =>
  object('v1', 'Namespace', name, '', `labels: {${labels}}`);

interface PodOptions {
  readonly labels?: string;
  readonly owner?: string;
  readonly node?: string;
  readonly spec?: string;
  readonly phase?: string;
}

export function pod(
  id: string,
  addresses: string,
  { labels, owner, node = 'one', spec = '', phase = 'Running' }: PodOptions = {},
): string {
  const ips = addresses.split(' ').map((ip) => `{ip: "${ip}"}`);
  const owners = owner
    ? `ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: ${owner}, controller: true}], `
    : '';
  const containers = 'containers: [{name: main, ports: [{name: http, containerPort: 8080}]}]';
  const rest = `spec: {nodeName: ${node}, ${containers}, ${spec}}, status: {phase: ${phase}, podIPs: [${ips.join()}]}`;
  return object('v1', 'Pod', id, rest, `${owners}labels: {${labels ?? `app: ${owner ?? id.split('/')[1]}`}}`);
}

export function workload(id: string, kind = 'Deployment'): string {
  return object(
    'apps/v1',
    kind,
    id,
    `spec: {template: {metadata: {labels: {app: ${id.split('/')[1]}}}, spec: {containers: [{name: main}]}}}`,
  );
}

export function node(
  name: string,
  address: string,
  subnet: string,
  hostCidrs: readonly string[] | null = [`${address}/24`],
): string {
  const annotations = hostCidrs ? `annotations: {k8s.ovn.org/host-cidrs: '${JSON.stringify(hostCidrs)}'}` : '';
  return object(
    'v1',
    'Node',
    name,
    `spec: {podCIDRs: [${subnet}]}, status: {addresses: [{type: InternalIP, address: ${address}}]}`,
    annotations,
  );
}

export const np = (id: string, spec: string): string =>
  object('networking.k8s.io/v1', 'NetworkPolicy', id, `spec: {${spec}}`);

export const firewall = (namespace: string, ...rules: string[]): string =>
  object('k8s.ovn.org/v1', 'EgressFirewall', `${namespace}/default`, `spec: {egress: [${rules.join()}]}`);

export function anp(name: string, priority: number, namespace: string, rules: string, metadata = ''): string {
  const spec = `spec: {priority: ${priority}, subject: {namespaces: ${named(namespace)}}, ${rules}}`;
  return object('policy.networking.k8s.io/v1alpha1', 'AdminNetworkPolicy', name, spec, metadata);
}

export function banp(namespace: string, rules: string): string {
  const spec = `spec: {subject: {namespaces: ${named(namespace)}}, ${rules}}`;
  return object('policy.networking.k8s.io/v1alpha1', 'BaselineAdminNetworkPolicy', 'default', spec);
}

export function stateOf(documents: readonly string[], profile: Profile = 'ovn-kubernetes'): State {
  const { inventory, policies, faults } = readManifests([{ name: 'example.yaml', content: documents.join('\n---\n') }]);
  if (faults.length > 0) throw new Error(JSON.stringify(faults));
  return { inventory, policies, profile };
}

export const modelOf = (documents: readonly string[], profile?: Profile): Model => compile(stateOf(documents, profile));

/** For a flow written as `shop/web shop/db udp/53`. */
export function traced(model: Model, flow: string): Trace {
  const [from, to, port] = flow.split(' ');
  return trace(model, { from: from!, to: to!, ...parsePort(port!)! });
}
