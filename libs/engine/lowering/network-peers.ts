import type { NetworkPolicyPeer } from '#manifests';
import type { Selection } from '../selectors.ts';
import { cidrSet, type AddressSet } from '../sets/addresses.ts';
import type { Peer } from './clause.ts';
import type { Direction } from './rule.ts';

const AS_NAMESPACE = 'OVN-Kubernetes counts host traffic as coming from the host-network namespace';
const AS_POD = "OVN-Kubernetes lets a podSelector match a hostNetwork pod, and with it all of its node's address";
const REWRITTEN =
  "on OVN-Kubernetes host traffic reaches a pod from the node's management or join address, not its own";

export function blockAddresses({ cidr, except = [] }: NonNullable<NetworkPolicyPeer['ipBlock']>): AddressSet {
  return cidrSet([cidr]).minus(cidrSet(except));
}

export function networkSelection(namespace: string, { namespaceSelector, podSelector }: NetworkPolicyPeer): Selection {
  return namespaceSelector ? { namespaceSelector, podSelector } : { namespace, podSelector };
}

export function lowerNetworkPeer(
  namespace: string,
  peer: NetworkPolicyPeer,
  direction: Direction,
  ovn: boolean,
): Peer[] {
  if (peer.ipBlock) {
    const block: Peer = { type: 'addresses', addresses: blockAddresses(peer.ipBlock) };
    if (!ovn || direction === 'egress') return [block];
    return [block, { ...block, type: 'nodes-by-own-address', inert: true, departure: REWRITTEN }];
  }
  const selection = networkSelection(namespace, peer);
  const pods: Peer = { type: 'pods', selection };
  if (!ovn) return [pods];
  if (!peer.podSelector) {
    return [pods, { type: 'host-traffic', namespaceSelector: selection.namespaceSelector, departure: AS_NAMESPACE }];
  }
  return direction === 'egress' ? [pods, { type: 'host-pods', selection, departure: AS_POD }] : [pods];
}
