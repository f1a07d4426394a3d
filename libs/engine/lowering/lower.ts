import type { AdminPolicy, NetworkPolicy, NetworkPolicyPeer, Policy } from '#manifests';
import { memo } from '../memo.ts';
import { cidrSet } from '../sets/addresses.ts';
import { mergeSplitCriteria, type SplitCriteria } from '../topology/split-criteria.ts';
import type { Topology } from '../topology/topology.ts';
import { lowerAdminPolicy } from './admin-policy.ts';
import { adminRulesOf, adminSelection, selectsPods } from './admin-rules.ts';
import { blockAddresses, networkSelection } from './network-peers.ts';
import { lowerNetworkPolicy } from './network-policy.ts';
import { DIRECTIONS, type LoweredPolicy } from './rule.ts';

export function lower(topology: Topology, policy: Policy): LoweredPolicy {
  return policy.kind === 'NetworkPolicy' ? lowerNetworkPolicy(topology, policy) : lowerAdminPolicy(topology, policy);
}

const distinctionCache = new WeakMap<Policy, SplitCriteria>();

export function splitCriteriaOf(policies: Iterable<Policy>): SplitCriteria {
  return mergeSplitCriteria(
    [...policies].map((policy) =>
      memo(distinctionCache, policy, () =>
        policy.kind === 'NetworkPolicy' ? ofNetworkPolicy(policy) : ofAdminPolicy(policy),
      ),
    ),
  );
}

function ofNetworkPolicy({ metadata: { namespace }, spec }: NetworkPolicy): SplitCriteria {
  const rules = [...(spec.ingress ?? []), ...(spec.egress ?? [])];
  const peers = rules.flatMap(({ from, to }) => from ?? to ?? []);
  return {
    selections: [{ podSelector: spec.podSelector }, ...peers]
      .filter((peer: NetworkPolicyPeer) => !peer.ipBlock)
      .map((peer) => networkSelection(namespace, peer)),
    portNames: rules.flatMap(({ ports = [] }) =>
      ports.map(({ port }) => port).filter((port) => typeof port === 'string'),
    ),
    addressSets: peers.flatMap(({ ipBlock }) => (ipBlock ? blockAddresses(ipBlock) : [])),
  };
}

function ofAdminPolicy(policy: AdminPolicy): SplitCriteria {
  const rules = DIRECTIONS.flatMap((direction) => adminRulesOf(policy, direction));
  const peers = rules.flatMap((rule) => rule.peers);
  return {
    selections: [policy.spec.subject, ...peers].filter(selectsPods).map(adminSelection),
    portNames: rules.flatMap((rule) => rule.portNames),
    addressSets: peers.flatMap((peer) => ('networks' in peer ? cidrSet(peer.networks) : [])),
  };
}
