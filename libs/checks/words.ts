import {
  describePorts,
  describeSelector,
  formatPorts,
  isEmptySelector,
  nameOfRule,
  type EndpointSet,
  type PortSet,
  type Rule,
  type Selection,
  type Topology,
} from '#engine/internal';
import { counted, listed, sentence } from '#wording/text';

export { counted, listed, sentence };

export function workloadNames(topology: Topology, set: EndpointSet): string[] {
  return [...new Set(topology.list(set).flatMap((it) => (it.type === 'workload' ? it.workload : [])))];
}

export function namespaceNames(topology: Topology, set: EndpointSet): string[] {
  return [...new Set(topology.list(set).flatMap((it) => (it.type === 'workload' ? it.namespace : [])))];
}

/** `2 workloads (shop/db and shop/web)` */
export function workloadsIn(topology: Topology, set: EndpointSet): string {
  const names = workloadNames(topology, set);
  return names.length === 1 ? names[0]! : `${counted(names.length, 'workload')} (${listed(names)})`;
}

/** The same, with any nodes and outside addresses. */
export function partiesIn(topology: Topology, set: EndpointSet): string {
  const { allWorkloads, allNodes, allRanges } = topology;
  return listed([
    ...(set.intersects(allWorkloads) ? [workloadsIn(topology, set)] : []),
    ...(set.intersects(allNodes) ? ['nodes'] : []),
    ...(set.intersects(allRanges) ? ['addresses outside the cluster'] : []),
  ]);
}

export function portsInWords(ports: PortSet): string {
  return describePorts(formatPorts(ports));
}

/** `"dns"`, or `egress[0]` for a rule with no name. */
export function ruleName(rule: Rule): string {
  return rule.name ? JSON.stringify(rule.name) : (nameOfRule(rule).rule ?? 'the implicit deny');
}

/** `rule "dns" of AdminNetworkPolicy/allow-dns` */
export function ruleOfPolicy(rule: Rule): string {
  return `${rule.index === undefined ? '' : 'rule '}${ruleName(rule)} of ${rule.policy}`;
}

export function selectionInWords({ namespace, namespaceSelector, podSelector }: Selection): string {
  const pods = isEmptySelector(podSelector) ? 'all pods' : `pods with ${describeSelector(podSelector)}`;
  if (namespace !== undefined) return `${pods} in ${namespace}`;
  const namespaces = isEmptySelector(namespaceSelector)
    ? 'all namespaces'
    : `namespaces with ${describeSelector(namespaceSelector)}`;
  return `${pods} in ${namespaces}`;
}
