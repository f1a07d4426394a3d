import { Bitset, cidrSet, familyOf, type EndpointSet, type Topology } from '#engine/internal';
import { adminStripes } from '../admin-regions.ts';
import { defineCheck } from '../check.ts';
import { Flows } from '../flows/flows.ts';
import { listed, ruleName, workloadsIn } from '../words.ts';
import { isAdmin, rulesOf } from '../written.ts';

export const cidrCoversPods = defineCheck({
  id: 'cidr-covers-pods',
  severity: 'warning',
  reports: 'An admin Deny or Allow on a CIDR that also takes in the pod network.',
  why: 'A CIDR compares addresses and nothing else. 0.0.0.0/0 is not the internet: it is every pod and node as well.',
  remedy:
    'Decide traffic to pods in an earlier rule with a namespaces peer, or leave the pod network out of the CIDRs.',
  *find(input) {
    const { topology, policies } = input.model;
    for (const policy of input.adminTiers ? policies.filter(isAdmin) : []) {
      for (const { rule, path, peers } of rulesOf(policy)) {
        // A CIDR inside the pod network, like a selector beside it, is aimed at pods on purpose.
        const wide = peers
          .flatMap(({ cidrs = [] }) => cidrs)
          .filter((cidr) => !topology.podNetwork.covers(cidrSet([cidr])) && !podsIn(topology, cidr).isEmpty);
        if (rule.action === 'Pass' || wide.length === 0) continue;
        const meant = Bitset.union(peers.map(({ pods }) => (pods ? topology.select(pods) : Bitset.EMPTY)));
        const unmeant = Bitset.union(wide.map((cidr) => podsIn(topology, cidr))).minus(meant);
        const flows = new Flows(
          adminStripes(input, 'egress').flatMap(({ destinations, regions }) =>
            regions.flatMap(({ sources, hits }) =>
              hits
                .filter(({ term }) => term.rule === rule)
                .map(({ ports }) => ({ sources, destinations: destinations.and(unmeant), ports })),
            ),
          ),
        );
        if (flows.isEmpty) continue;
        yield {
          key: `${policy.id} ${rule.action}`,
          flows,
          describe: (extent) => ({
            policy: policy.id,
            path,
            message: `The CIDRs of rule ${ruleName(rule)} (${listed(wide)}) take in the pod network, so it also ${rule.action === 'Deny' ? 'denies' : 'allows'} egress to ${workloadsIn(topology, extent.flows.destinations)}.`,
            remedy: this.remedy,
            example: extent.flows.example(topology),
          }),
        };
      }
    }
  },
});

function podsIn(topology: Topology, cidr: string): EndpointSet {
  const addresses = cidrSet([cidr]);
  // One address may be a pod's wherever the pod network is taken to be.
  if (addresses.runs().every(([start, end]) => end - start === 1n)) return Bitset.EMPTY;
  const { inside, unplaced } = topology.addresses.match(addresses, familyOf(cidr), 'destination');
  return inside.or(unplaced).and(topology.allWorkloads);
}
