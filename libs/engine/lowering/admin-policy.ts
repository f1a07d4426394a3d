import { policyId, type AdminPeer, type AdminPolicy, type Selector } from '#manifests';
import { isOvn } from '../profile.ts';
import { isEmptySelector } from '../selectors.ts';
import { cidrSet, NO_ADDRESSES } from '../sets/addresses.ts';
import { NO_PORTS } from '../sets/ports.ts';
import { setOf, type Topology } from '../topology/topology.ts';
import { addressPeers } from './address-peers.ts';
import {
  adminRulesOf,
  adminSelection,
  adminTierOf,
  priorityOf,
  selectsPods,
  type WrittenAdminRule,
} from './admin-rules.ts';
import { obstaclesTo } from './installation.ts';
import { leakedTerms } from './named-port-leak.ts';
import {
  DIRECTIONS,
  termOf,
  type MatchNotes,
  type LoweredPolicy,
  type Peers,
  type PortMatch,
  type Rule,
  type Term,
} from './rule.ts';

/** The BANP has no priority, and comes after every baseline ClusterNetworkPolicy. */
const LAST_PRIORITY = 1001;
const MAX_RULES = 100;

export function lowerAdminPolicy(topology: Topology, manifest: AdminPolicy): LoweredPolicy {
  const id = policyId(manifest);
  const tier = adminTierOf(manifest);
  const priority = priorityOf(manifest);
  const subjects = topology.select(adminSelection(manifest.spec.subject));
  const ovn = isOvn(topology.profile);

  const rules: Rule[] = [];
  const terms: Term[] = [];
  for (const direction of DIRECTIONS) {
    for (const [index, written] of adminRulesOf(manifest, direction).entries()) {
      const rule: Rule = { policy: id, tier, direction, action: written.action, index, name: written.name, priority };
      // OVN gives each rule its own ACL priority, so policies of equal priority interleave by rule index.
      const rank = (priority ?? LAST_PRIORITY) * MAX_RULES + (ovn ? index : 0);
      const peers = written.peers.flatMap((peer) => lowerPeer(topology, peer));
      const own = portMatches(written, ovn).flatMap((ports) =>
        peers.map((peer) => termOf(rule, rank, subjects, peer, ports)),
      );
      rules.push(rule);
      terms.push(...own, ...(ovn && direction === 'ingress' ? leakedTerms(topology, own) : []));
    }
  }

  const [obstacle] = obstaclesTo(manifest, topology.profile);
  if (!obstacle) return { id, manifest, tier, subjects, rules, terms };
  const caveats: MatchNotes =
    obstacle.cause === 'domain-names'
      ? { doubt: `it may never be installed: ${obstacle.reason}` }
      : { inert: true, departure: `it is not installed: ${obstacle.reason}` };
  return {
    id,
    manifest,
    tier,
    subjects,
    rules,
    terms: terms.map((term) => ({ ...term, ...caveats })),
    notInstalled: obstacle.reason,
  };
}

function portMatches({ numberedPorts, portNames }: WrittenAdminRule, ovn: boolean): (PortMatch & MatchNotes)[] {
  const named = portNames.map((name) => ({ name }));
  const acting = { numbered: numberedPorts, named, onSidecars: !ovn };
  if (!ovn || named.length === 0) return [acting];
  const departure = 'OVN-Kubernetes does not resolve a port name on a native sidecar';
  return [acting, { numbered: NO_PORTS, named, onSidecars: true, inert: true, departure }];
}

function lowerPeer(topology: Topology, peer: AdminPeer): Peers[] {
  if (selectsPods(peer)) return [{ set: topology.select(adminSelection(peer)) }];
  if ('nodes' in peer) return nodePeers(topology, peer.nodes);
  if ('networks' in peer) return addressPeers(topology, cidrSet(peer.networks), 'destination');
  return [{ set: topology.allRanges, doubt: `it depends on what ${peer.domainNames.join(', ')} resolves to` }];
}

function nodePeers(topology: Topology, selector: Selector): Peers[] {
  const selected = topology.selectNodes(selector);
  const listed = topology.nodes.filter((node) => !node.implied && selected.has(node.index));
  const matched = isOvn(topology.profile) ? listed.filter((node) => !node.peerAddresses.isEmpty) : listed;
  const addresses = matched.reduce((all, node) => all.or(node.peerAddresses), NO_ADDRESSES);
  const peers: Peers[] = [{ set: setOf(matched), addresses }];

  const implied = setOf(topology.nodes.filter((node) => node.implied));
  if (!implied.isEmpty) {
    const doubt = isEmptySelector(selector) ? undefined : 'the node is not in the inventory, so its labels are unknown';
    peers.push({ set: implied, doubt });
  }
  if (isOvn(topology.profile)) {
    const departure = "OVN-Kubernetes matches only the addresses in a node's k8s.ovn.org/host-cidrs annotation";
    peers.push({ set: setOf(listed), inert: true, departure });
  }
  return peers;
}
