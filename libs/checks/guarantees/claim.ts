import { ALL_PORTS, Bitset, FAMILIES, portSetOf, type EndpointSet, type Topology } from '#engine/internal';
import { callersOf } from '../declared/flows.ts';
import type { Claim } from '../flows/prover.ts';
import type { CheckSettings } from '../settings.ts';
import { sourcesThatDiffer } from './different-in.ts';
import { addressesOf, narrowed, type GuaranteeEnd, type OwnedGuarantee } from './guarantee.ts';

export function claimOf(
  topology: Topology,
  { from, to, ports, tenant, differentIn }: OwnedGuarantee,
  settings?: CheckSettings,
): Claim {
  const routersAt = (end: GuaranteeEnd): EndpointSet =>
    end.cidrs || end.nodes ? Bitset.EMPTY : callersOf(topology, settings).routerHostsIn(end);
  return {
    ...(differentIn && {
      sourcesFor: sourcesThatDiffer(topology, differentIn, (others) => routersAt(narrowed(from, ...others))),
    }),
    from: endpointsAt(topology, from, 'source').or(routersAt(from)),
    to: endpointsAt(topology, to, 'destination'),
    touching: tenant ? topology.inNamespaces(tenant.namespaces) : topology.all,
    ports: ports ? portSetOf(ports) : ALL_PORTS,
  };
}

/** Addresses never stand for pods. Nor for a node as a source: it reaches its own pods whatever policy says. */
function endpointsAt(topology: Topology, end: GuaranteeEnd, side: 'source' | 'destination'): EndpointSet {
  if (end.nodes) return topology.selectNodes(end.nodes);
  if (!end.cidrs) return topology.select(end);
  const matches = FAMILIES.map((family) => topology.addresses.match(addressesOf(end), family, side));
  const matched = Bitset.union(matches.flatMap(({ inside, partly }) => [inside, partly]));
  return matched.and(side === 'source' ? topology.outside : topology.outside.or(topology.allNodes));
}
