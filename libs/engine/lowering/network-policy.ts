import { policyId, type NetworkPolicy } from '#manifests';
import { isOvn, type Profile } from '../profile.ts';
import { ALL_PORTS } from '../sets/ports.ts';
import { clauseOf, type Clause, type LoweredPolicy, type Peer, type PortMatch } from './clause.ts';
import { lowerNetworkPeer } from './network-peers.ts';
import { lowerNetworkPorts } from './network-ports.ts';
import { DIRECTIONS, type Direction, type Rule } from './rule.ts';

/** Any rule that allows beats the implicit deny. Departures come second, so that a trace prefers a plain reason. */
const NETWORK_RANKS = { allow: 0, departure: 1, isolate: 2 } as const;

const ANYONE: Peer = { type: 'anyone' };
const EVERY_PORT: PortMatch = { numbered: ALL_PORTS, named: [], onSidecars: false };
const UNLISTED = 'OVN-Kubernetes installs a NetworkPolicy rule even when its direction is not in policyTypes';

export function isolates(policy: NetworkPolicy, direction: Direction): boolean {
  return policy.spec.policyTypes.includes(direction === 'ingress' ? 'Ingress' : 'Egress');
}

export function lowerNetworkPolicy(manifest: NetworkPolicy, profile: Profile): LoweredPolicy {
  const id = policyId(manifest);
  const { namespace } = manifest.metadata;
  const ovn = isOvn(profile);

  const rules: Rule[] = [];
  const clauses: Clause[] = [];
  for (const direction of DIRECTIONS) {
    const listed = isolates(manifest, direction);
    if (!listed && !ovn) continue;
    for (const [index, written] of (manifest.spec[direction] ?? []).entries()) {
      const rule: Rule = { policy: id, tier: 'network', direction, action: 'Allow', index };
      const peers = (written.from ?? written.to)?.flatMap((peer) => lowerNetworkPeer(namespace, peer, direction, ovn));
      rules.push(rule);
      for (const ports of written.ports ? lowerNetworkPorts(written.ports, ovn) : [EVERY_PORT]) {
        for (const peer of peers ?? [ANYONE]) {
          const clause = clauseOf(rule, NETWORK_RANKS.allow, peer, ports);
          if (listed) clauses.push(clause.departure ? { ...clause, rank: NETWORK_RANKS.departure } : clause);
          else if (!clause.inert) clauses.push({ ...clause, rank: NETWORK_RANKS.departure, departure: UNLISTED });
        }
      }
    }
    if (listed) {
      const rule: Rule = { policy: id, tier: 'network', direction, action: 'Deny' };
      rules.push(rule);
      clauses.push(clauseOf(rule, NETWORK_RANKS.isolate, ANYONE, EVERY_PORT));
    }
  }
  const subject = { namespace, podSelector: manifest.spec.podSelector };
  return { id, manifest, tier: 'network', subject, rules, clauses };
}
