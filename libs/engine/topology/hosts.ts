import { NAMESPACE_NAME_LABEL, type Inventory, type Labels, type Namespace, type Node, type Pod } from '#manifests';
import { groupBy } from '../memo.ts';
import { isOvn, type Profile } from '../profile.ts';
import {
  ADDRESSES_OF,
  addressSet,
  cidrSet,
  familiesIn,
  NO_ADDRESSES,
  pointOf,
  type AddressSet,
} from '../sets/addresses.ts';
import { Intervals } from '../sets/intervals.ts';
import type { NodeEndpoint, Unnumbered } from './endpoint.ts';
import { podGroupsOf } from './pod-groups.ts';

/** On OVN-Kubernetes, host traffic that passes a gateway router takes its source from here. */
export const JOIN_SUBNETS = cidrSet(['100.64.0.0/16', 'fd98::/64']);

/** Such an address is some node's, and the inventory does not say whose. */
export function isJoinAddress(profile: Profile, address: string): boolean {
  return isOvn(profile) && JOIN_SUBNETS.has(pointOf(address));
}

/** Stands in where hostNetwork workloads are given without any node. */
const UNKNOWN_NODE = '(unknown)';

/** The management port, the second address of each node subnet: the source of a host's other traffic to pods. */
export function managementAddresses({ podCidrs }: Pick<Node, 'podCidrs'>): AddressSet {
  return Intervals.of(podCidrs.map((cidr) => cidrSet([cidr]).bounds[0]! + 2n).map((point) => [point, point + 1n]));
}

export function hostNetworkNamespaceIn({ namespaces }: Inventory): Namespace | undefined {
  const names = ['openshift-host-network', 'ovn-host-network'];
  return namespaces.find(({ name, implied }) => names.includes(name) && !implied);
}

/** The labels of the namespace that OVN-Kubernetes counts host traffic as. */
export function hostNetworkNamespaceLabels(inventory: Inventory, profile: Profile): Labels {
  const found = hostNetworkNamespaceIn(inventory);
  if (found) return found.labels;
  return profile === 'openshift'
    ? { [NAMESPACE_NAME_LABEL]: 'openshift-host-network', 'policy-group.network.openshift.io/host-network': '' }
    : { [NAMESPACE_NAME_LABEL]: 'ovn-host-network' };
}

export function nodeEndpointsOf(
  inventory: Inventory,
  profile: Profile,
  podNetwork: AddressSet,
): Unnumbered<NodeEndpoint>[] {
  const { onHostNetwork } = podGroupsOf(inventory);
  const podsByNode = groupBy(
    onHostNetwork.flatMap(({ pods }) => pods),
    ({ node }) => node,
  );
  const listed = new Map(inventory.nodes.map((node) => [node.name, node]));
  const names = new Set([...listed.keys(), ...[...podsByNode.keys()].filter((name) => name !== undefined)]);
  if (names.size === 0 && onHostNetwork.length > 0) names.add(UNKNOWN_NODE);
  return [...names].map((name) =>
    nodeEndpoint(name, listed.get(name), podsByNode.get(name) ?? [], profile, podNetwork),
  );
}

function nodeEndpoint(
  name: string,
  node: Node | undefined,
  pods: readonly Pod[],
  profile: Profile,
  podNetwork: AddressSet,
): Unnumbered<NodeEndpoint> {
  const peerAddresses = addressSet((isOvn(profile) ? node?.hostAddresses : node?.addresses) ?? []);
  const anywhere = familiesIn(podNetwork).reduce((all, family) => all.or(ADDRESSES_OF[family]), NO_ADDRESSES);
  const listed = addressSet([...(node?.addresses ?? []), ...pods.flatMap(({ addresses }) => addresses)]);
  const known = [peerAddresses, listed].find((addresses) => !addresses.isEmpty);
  const destination = known ?? anywhere.minus(podNetwork);
  const management = node?.podCidrs.length ? managementAddresses(node) : podNetwork;
  return {
    type: 'node',
    id: `node:${name}`,
    name,
    labels: node?.labels ?? {},
    implied: !node,
    pods,
    families: familiesIn(destination),
    peerAddresses,
    isPlaced: known !== undefined,
    addressesAs: { destination, source: isOvn(profile) ? management.or(JOIN_SUBNETS) : destination },
  };
}
