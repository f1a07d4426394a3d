import { formatAddress, parseAddress, parseCidr } from '../addresses.ts';
import {
  type ContainerPort,
  type EndpointSlice,
  type Labels,
  type Namespace,
  NAMESPACE_NAME_LABEL,
  type Node,
  type Owner,
  type Pod,
  type PodTemplate,
  type Service,
  type ServicePort,
  type Workload,
} from '../inventory.ts';
import { isInventoryName, isNamespaceName } from '../names.ts';
import { compareText, isMapping, plainCopy } from '../plain.ts';
import { quote, UNRENDERED_TEMPLATE } from '../diagnostics.ts';
import type { Field } from '../validation/field.ts';
import { readCidr, readPort, readProtocol, readTextMap } from '../validation/values.ts';
import { isWorkloadKind } from './kinds.ts';

/** One object, cut down to what a policy can see. Owners are the direct ones, until `buildInventory` follows them. */
export type InventoryEntry = { readonly id: string } & (
  | { readonly namespace: Namespace }
  | { readonly node: Node }
  | { readonly pod: Pod }
  | { readonly workload: Workload; readonly owner?: Owner; readonly scaledToZero?: true }
  | { readonly service: Service }
  | { readonly endpointSlice: EndpointSlice }
);

const HOST_CIDRS = 'k8s.ovn.org/host-cidrs';
const NODE_SUBNETS = 'k8s.ovn.org/node-subnets';

export function readInventoryEntry(object: Field, kind: string, defaultNamespace: string): InventoryEntry | undefined {
  const entry = readEntry(object, kind, defaultNamespace);
  return entry && plainCopy(entry);
}

function readEntry(object: Field, kind: string, defaultNamespace: string): InventoryEntry | undefined {
  const metadata = object.get('metadata');
  const nameField = metadata.get('name');
  const generated = nameField.present ? undefined : metadata.get('generateName').optional(readName);
  const isNamespace = kind === 'Namespace' || kind === 'Project';
  const read = isNamespace ? readNamespaceName : readName;
  const name = generated?.replace(/(?<=.)-$/, '') ?? read(nameField.required(`Give the ${kind} a name.`));
  if (kind === 'Node') return { id: `Node/${name}`, node: readNode(object, name) };
  if (isNamespace) {
    const namespace = {
      name,
      labels: sortedLabels({ ...readLabels(metadata.get('labels')), [NAMESPACE_NAME_LABEL]: name }),
    };
    return { id: `Namespace/${name}`, namespace };
  }

  const namespaceField = metadata.get('namespace');
  const namespace = namespaceField.text() ? readNamespaceName(namespaceField) : defaultNamespace;
  const id = `${kind}/${namespace}/${name}`;
  if (kind === 'Pod') return { id, pod: readPod(object, namespace, name) };
  if (kind === 'Service') return { id, service: readService(object, namespace, name) };
  if (kind === 'EndpointSlice') {
    const endpointSlice = readEndpointSlice(object, namespace, name);
    return endpointSlice && { id, endpointSlice };
  }

  const spec = kind === 'CronJob' ? object.get('spec').get('jobTemplate').get('spec') : object.get('spec');
  // Such a Rollout borrows the template of a Deployment, which is read in its own right.
  if (kind === 'Rollout' && spec.get('workloadRef').present) return undefined;
  const template = spec.get('template').required('If this is a Kustomize patch, give the output of kustomize build.');
  const scaledToZero = spec.get('replicas').value === 0 && kind.startsWith('Replica') ? true : undefined;
  const written = readTemplate(template);
  const labels = sortedLabels({ ...labelsAddedBy(kind, name, spec), ...written.labels });
  return {
    id,
    workload: { namespace, kind, name, ...written, labels },
    owner: readOwner(metadata),
    scaledToZero,
  };
}

/** What the cluster puts on every pod of a workload, so that a policy may select by it although no template shows it. */
function labelsAddedBy(kind: string, name: string, spec: Field): Labels {
  if (kind === 'DeploymentConfig') return { deploymentconfig: name };
  if (kind !== 'Job' || spec.get('manualSelector').value === true) return {};
  return { 'batch.kubernetes.io/job-name': name, 'job-name': name };
}

function sortedLabels(labels: Labels): Labels {
  return Object.fromEntries(Object.entries(labels).sort(([a], [b]) => compareText(a, b)));
}

function readName(field: Field): string {
  const name = field.text();
  if (!isInventoryName(name)) field.flag(`${quote(name)} is not a valid name.`, 'Use letters, digits, "-" and ".".');
  return name;
}

/** As strict as the API server: in `Shop`, a workload would be out of reach of every policy for `shop`. */
function readNamespaceName(field: Field): string {
  const name = field.text();
  if (!isNamespaceName(name))
    field.flag(`${quote(name)} is not the name of a namespace.`, 'Use at most 63 lower-case letters, digits and "-".');
  return name;
}

function readLabels(field: Field): Labels {
  const labels = readTextMap(field, (value) => {
    const text = value.text();
    if (text.includes('{{')) value.flag(UNRENDERED_TEMPLATE.message, UNRENDERED_TEMPLATE.remedy);
    return text;
  });
  return labels ?? {};
}

function readTemplate(template: Field): PodTemplate {
  const spec = template.get('spec');
  const ports = spec
    .get('containers')
    .items()
    .flatMap((container) => readContainerPorts(container));
  for (const container of spec.get('initContainers').items()) {
    if (container.get('restartPolicy').value === 'Always') ports.push(...readContainerPorts(container, true));
  }
  const labels = readLabels(template.get('metadata').get('labels'));
  return { labels, ports, hostNetwork: spec.get('hostNetwork').boolean() || undefined };
}

function readContainerPorts(container: Field, sidecar?: true): ContainerPort[] {
  const ports: ContainerPort[] = [];
  for (const port of container.get('ports').items()) {
    const number = port.get('containerPort');
    const { name, protocol } = readNameAndProtocol(port);
    if (number.present) ports.push({ name, protocol, port: readPort(number), sidecar });
    else
      port.flag('This port has no containerPort, and is left out.', 'Check the spelling of its fields.', 'tolerated');
  }
  return ports;
}

function readNameAndProtocol(port: Field): Pick<ContainerPort, 'name' | 'protocol'> {
  return { name: port.get('name').text() || undefined, protocol: readProtocol(port.get('protocol')) };
}

function readOwner(metadata: Field): Owner | undefined {
  const references = metadata.get('ownerReferences').items();
  const reference =
    references.find((it) => it.get('controller').value === true) ??
    references.find((it) => !it.get('controller').present && isWorkloadKind(it.get('kind').text()));
  if (!reference) return undefined;
  const kind = readName(reference.get('kind'));
  // A static pod is owned by its node, which makes no workload of the pods on it.
  return kind === 'Node' ? undefined : { kind, name: readName(reference.get('name')) };
}

function readPod(object: Field, namespace: string, name: string): Pod {
  const status = object.get('status');
  const phase = status.get('phase').text();
  const listed = status.get('podIPs').items();
  return {
    namespace,
    name,
    ...readTemplate(object),
    owner: readOwner(object.get('metadata')),
    node: object.get('spec').get('nodeName').text() || undefined,
    addresses: readAddresses([status.get('podIP'), ...listed.map((it) => it.get('ip'))]),
    finished: phase === 'Succeeded' || phase === 'Failed' || undefined,
  };
}

function readAddresses(fields: readonly Field[]): string[] {
  const addresses = fields.flatMap((field) => {
    const text = field.text();
    const address = canonicalAddress(text);
    if (text && !address) field.flag(`${quote(text)} is not an IP address.`, 'Correct it, or remove it.');
    return address ?? [];
  });
  return [...new Set(addresses)];
}

function canonicalAddress(text: string): string | undefined {
  const address = parseAddress(text);
  // Only one spelling of an IPv4 address parses.
  return address && (address.family === 'IPv4' ? text : formatAddress(address));
}

function readNode(object: Field, name: string): Node {
  const [metadata, spec] = [object.get('metadata'), object.get('spec')];
  const listed = object.get('status').get('addresses').items();
  const ofType = (type: string): Field[] =>
    listed.filter((it) => it.get('type').value === type).map((it) => it.get('address'));

  const annotations = metadata.get('annotations');
  const hostCidrs = readCidrAnnotation(annotations.get(HOST_CIDRS), (json) => json);
  const subnets = readCidrAnnotation(annotations.get(NODE_SUBNETS), (json) => (isMapping(json) ? json.default : null));
  const podCidrs = [spec.get('podCIDR'), ...spec.get('podCIDRs').items()].filter((it) => it.text() && readCidr(it));
  return {
    name,
    labels: readLabels(metadata.get('labels')),
    addresses: readAddresses([...ofType('InternalIP'), ...ofType('ExternalIP')]),
    hostAddresses: hostCidrs && [...new Set(hostCidrs.flatMap((cidr) => canonicalAddress(cidr.split('/')[0]!) ?? []))],
    podCidrs: subnets ?? [...new Set(podCidrs.map((it) => it.text()))],
  };
}

/** `pick` finds a CIDR or a list of them in the annotation's JSON, or undefined where it rightly has none. */
function readCidrAnnotation(field: Field, pick: (json: unknown) => unknown): string[] | undefined {
  if (!field.text()) return undefined;
  try {
    const picked = pick(JSON.parse(field.text()));
    if (picked === undefined) return undefined;
    const cidrs: unknown[] = [picked].flat();
    if (cidrs.every((cidr): cidr is string => typeof cidr === 'string' && parseCidr(cidr) !== undefined)) return cidrs;
  } catch {
    // Flagged below, like JSON of the wrong shape.
  }
  field.flag('This does not hold CIDRs in the JSON that OVN-Kubernetes writes.', 'Correct it, or remove it.');
  return undefined;
}

function readService(object: Field, namespace: string, name: string): Service {
  const spec = object.get('spec');
  const selector = readLabels(spec.get('selector'));
  const clusterIps = [spec.get('clusterIP'), ...spec.get('clusterIPs').items()];
  const balancers = object.get('status').get('loadBalancer').get('ingress').items();
  // A balancer that proxies takes the connection itself, so its address is truly outside.
  const forwarded = balancers.filter((it) => it.get('ipMode').value !== 'Proxy').map((it) => it.get('ip'));
  const external = readAddresses([...spec.get('externalIPs').items(), ...forwarded]);
  const ports = spec.get('ports').items();
  return {
    namespace,
    name,
    selector: Object.keys(selector).length > 0 ? selector : undefined,
    addresses: readAddresses(clusterIps.filter((it) => it.value !== 'None')),
    externalAddresses: external.length > 0 ? external : undefined,
    ports: ports.filter((port) => port.present).map(readServicePort),
    headless: clusterIps.some((it) => it.value === 'None') || undefined,
    externalName: spec.get('externalName').text() || undefined,
  };
}

function readServicePort(field: Field): ServicePort {
  const port = readPort(field.get('port'));
  const target = field.get('targetPort');
  let targetPort: number | string = port;
  if (target.value) targetPort = typeof target.value === 'string' ? target.value : readPort(target);
  return { ...readNameAndProtocol(field), port, targetPort };
}

function readEndpointSlice(object: Field, namespace: string, name: string): EndpointSlice | undefined {
  const service = object.get('metadata').get('labels').get('kubernetes.io/service-name').text();
  if (!service || object.get('addressType').value === 'FQDN') return undefined;
  const endpoints = object.get('endpoints').items();
  const ports = object.get('ports').items();
  return {
    namespace,
    name,
    service,
    addresses: readAddresses(endpoints.flatMap((endpoint) => endpoint.get('addresses').items())).sort(),
    ports: ports
      .filter((port) => port.get('port').present)
      .map((port) => ({ ...readNameAndProtocol(port), port: readPort(port.get('port')) })),
  };
}
