import { policyId, type AdminPeer, type AdminPolicy } from '#manifests';
import { isOvn, type Profile } from '../profile.ts';
import { cidrSet } from '../sets/addresses.ts';
import { NO_PORTS } from '../sets/ports.ts';
import {
  adminRulesOf,
  adminSelection,
  adminTierOf,
  priorityOf,
  selectsPods,
  type WrittenAdminRule,
} from './admin-rules.ts';
import { clauseOf, type Clause, type LoweredPolicy, type MatchNotes, type Peer, type PortMatch } from './clause.ts';
import { obstaclesTo } from './installation.ts';
import { DIRECTIONS, type Rule } from './rule.ts';

/** The BANP has no priority, and comes after every baseline ClusterNetworkPolicy. */
const LAST_PRIORITY = 1001;
const MAX_RULES = 100;

export const LEAK = 'on OVN-Kubernetes an ingress rule with a port name also hits traffic between its own peers';
export const LEAK_PLACEMENT = `${LEAK}, on the nodes that host one of its subjects`;
const AT_SOURCE =
  'on OVN-Kubernetes an ingress rule with a port name also acts as a packet leaves for another node, past any earlier rule without one';
export const SOURCE_PLACEMENT = `${AT_SOURCE}, on the nodes that host one of its subjects`;
const HOST_CIDRS = "OVN-Kubernetes matches only the addresses in a node's k8s.ovn.org/host-cidrs annotation";
const SIDECAR = 'OVN-Kubernetes does not resolve a port name on a native sidecar';

export function lowerAdminPolicy(manifest: AdminPolicy, profile: Profile): LoweredPolicy {
  const id = policyId(manifest);
  const tier = adminTierOf(manifest);
  const priority = priorityOf(manifest);
  const ovn = isOvn(profile);

  const rules: Rule[] = [];
  const clauses: Clause[] = [];
  for (const direction of DIRECTIONS) {
    for (const [index, written] of adminRulesOf(manifest, direction).entries()) {
      const rule: Rule = { policy: id, tier, direction, action: written.action, index, name: written.name, priority };
      // OVN gives each rule its own ACL priority, so policies of equal priority interleave by rule index.
      const rank = (priority ?? LAST_PRIORITY) * MAX_RULES + (ovn ? index : 0);
      const peers = written.peers.flatMap((peer) => lowerPeer(peer, ovn));
      rules.push(rule);
      clauses.push(
        ...portMatches(written, ovn).flatMap((ports) => peers.map((peer) => clauseOf(rule, rank, peer, ports))),
        ...(ovn && direction === 'ingress' ? leakOf(rule, rank, written) : []),
      );
    }
  }

  const lowered = { id, manifest, tier, subject: adminSelection(manifest.spec.subject), rules, clauses };
  const [obstacle] = obstaclesTo(manifest, profile);
  if (!obstacle) return lowered;
  const notes: MatchNotes =
    obstacle.cause === 'domain-names'
      ? { doubt: `it may never be installed: ${obstacle.reason}` }
      : { inert: true, departure: `it is not installed: ${obstacle.reason}` };
  return { ...lowered, clauses: clauses.map((clause) => ({ ...clause, ...notes })), notInstalled: obstacle.reason };
}

function portMatches({ numberedPorts, portNames }: WrittenAdminRule, ovn: boolean): (PortMatch & MatchNotes)[] {
  const named = portNames.map((name) => ({ name }));
  const acting = { numbered: numberedPorts, named, onSidecars: !ovn };
  if (!ovn || named.length === 0) return [acting];
  return [acting, { numbered: NO_PORTS, named, onSidecars: true, inert: true, departure: SIDECAR }];
}

function lowerPeer(peer: AdminPeer, ovn: boolean): Peer[] {
  if (selectsPods(peer)) return [{ type: 'pods', selection: adminSelection(peer) }];
  if ('networks' in peer) return [{ type: 'addresses', addresses: cidrSet(peer.networks) }];
  if ('domainNames' in peer) {
    const names = peer.domainNames;
    return [{ type: 'domains', names, doubt: `it depends on what ${names.join(', ')} resolves to` }];
  }
  const nodes: Peer = { type: 'nodes', selector: peer.nodes };
  return ovn ? [nodes, { ...nodes, type: 'nodes-by-any-address', inert: true, departure: HOST_CIDRS }] : [nodes];
}

/**
 * OVN-Kubernetes resolves an ingress rule's port names on its peers as well as on its subjects, and the ACL does not
 * test for the subject. Each node that hosts a subject has that ACL, so it also decides flows from peer to peer that
 * end on such a node. It meets those that start there too, where no ACL that tests for a subject can come before it.
 */
function leakOf(rule: Rule, rank: number, { peers, portNames }: WrittenAdminRule): Clause[] {
  if (portNames.length === 0) return [];
  const selections = peers.filter(selectsPods).map(adminSelection);
  const ports = { numbered: NO_PORTS, named: portNames.map((name) => ({ name })), onSidecars: false };
  const among = (departure: string): Clause =>
    clauseOf(rule, rank, { type: 'fellow-peers', selections, departure }, ports);
  return [among(LEAK), { ...among(AT_SOURCE), atSource: true }];
}
