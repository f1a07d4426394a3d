import { Bitset, isOvn, peersOf, type EndpointSet, type CompiledPolicy, type Topology } from '#engine/internal';
import { defineCheck } from '../check.ts';
import { laddersOf } from '../priorities/ladder.ts';
import { counted, listed } from '../words.ts';
import { rulesOf } from '../written.ts';

interface Selected {
  readonly id: string;
  readonly subjects: EndpointSet;
  /** The pods among each rule's peers: OVN-Kubernetes keeps an address set for every rule. */
  readonly addressSets: readonly EndpointSet[];
  readonly peers: EndpointSet;
}

export const overlappingSelectors = defineCheck({
  id: 'overlapping-selectors',
  severity: 'info',
  reports: 'On OVN-Kubernetes, the same pods in several AdminNetworkPolicies, with what that costs.',
  why:
    'Every rule has an address set of its own and every policy a port group, on every node. A pod that is in many of ' +
    'them makes each of its restarts that much more work.',
  remedy: 'Where policies share their subject or their peers, consider joining them.',
  *find({ model, adminTiers, change }) {
    if (!adminTiers || !isOvn(model.profile)) return;
    const { topology } = model;
    const isEdited = ({ id }: Selected): number => Number(change?.edited.has(id) ?? false);
    // An overlap is told once, on the later policy, or on the one that a change edits.
    const selections = (laddersOf(model).get('admin') ?? [])
      .map(({ policy }) => selectedBy(topology, model.policy(policy)!))
      .sort((a, b) => isEdited(a) - isEdited(b));

    for (const [position, own] of selections.entries()) {
      const sharing = (part: 'subjects' | 'peers'): Selected[] =>
        selections.slice(0, position).filter((other) => other[part].intersects(own[part]));
      const [bySubject, byPeer] = [sharing('subjects'), sharing('peers')];
      const others = [...bySubject, ...byPeer].map(({ id }) => id);
      if (others.length === 0) continue;
      yield {
        key: '',
        facts: others.map((other) => [own.id, other].sort().join(' ')),
        describe: () => {
          const sharedPeers = Bitset.union(byPeer.map(({ peers }) => peers));
          const entries = own.addressSets.reduce((sum, set) => sum + addressCount(topology, set.and(sharedPeers)), 0);
          const ports = podCount(topology, own.subjects.and(Bitset.union(bySubject.map(({ subjects }) => subjects))));
          return {
            policy: own.id,
            message:
              `It selects pods that ${listed(others)} also ${new Set(others).size > 1 ? 'select' : 'selects'}. That repeats ` +
              `${counted(entries, 'address-set entry', 'address-set entries')} on every node, and ${counted(ports, 'port-group member')} in all.`,
            remedy: this.remedy,
          };
        },
      };
    }
  },
});

function selectedBy(topology: Topology, policy: CompiledPolicy): Selected {
  const addressSets = rulesOf(policy).map(({ terms }) =>
    Bitset.union(terms.filter(({ family }) => !family).map(peersOf)).and(topology.allWorkloads),
  );
  return { id: policy.id, subjects: policy.subjects, addressSets, peers: Bitset.union(addressSets) };
}

function podCount(topology: Topology, set: EndpointSet): number {
  return topology.list(set).reduce((sum, it) => sum + (it.type === 'workload' ? it.pods.length || 1 : 0), 0);
}

function addressCount(topology: Topology, set: EndpointSet): number {
  return topology
    .list(set)
    .reduce((sum, it) => sum + (it.type === 'workload' ? (it.pods.length || 1) * it.families.length : 0), 0);
}
