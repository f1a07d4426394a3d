import {
  ALL_PORTS,
  Bitset,
  FAMILIES,
  matrixOf,
  portSetOf,
  type Connections,
  type Endpoint,
  type EndpointSet,
  type Model,
  type PortSet,
  type Topology,
} from '#engine/internal';
import { Collector } from '../flows/collector.ts';
import type { Flows } from '../flows/flows.ts';
import { addressesOf, type GuaranteeEnd, type OwnedGuarantee } from './guarantee.ts';

/** The flows that a guarantee speaks of. */
export interface Claim {
  readonly from: EndpointSet;
  readonly to: EndpointSet;
  /** One end must be among these. */
  readonly touching: EndpointSet;
  readonly ports: PortSet;
}

export interface Breaches {
  readonly sure: Flows;
  readonly uncertain: Flows;
}

export function claimOf(topology: Topology, { from, to, ports, tenant }: OwnedGuarantee): Claim {
  return {
    from: endpointsAt(topology, from, 'source'),
    to: endpointsAt(topology, to, 'destination'),
    touching: tenant ? topology.inNamespaces(tenant.namespaces) : topology.all,
    ports: ports ? portSetOf(ports) : ALL_PORTS,
  };
}

/** Addresses never stand for pods. Nor for a node as a source: it reaches its own pods whatever policy says. */
function endpointsAt(topology: Topology, end: GuaranteeEnd, side: 'source' | 'destination'): EndpointSet {
  if (!end.cidrs) return topology.select(end);
  const matches = FAMILIES.map((family) => topology.addresses.match(addressesOf(end), family, side));
  const matched = Bitset.union(matches.flatMap(({ inside, partly }) => [inside, partly]));
  return matched.and(side === 'source' ? topology.outside : topology.outside.or(topology.allNodes));
}

/** Who is claimed to reach, or not to reach, one destination. As in the matrix, it is never its own source. */
export function claimedSources({ from, touching }: Claim, destination: Endpoint): EndpointSet {
  return (touching.has(destination.index) ? from : from.and(touching)).minus(Bitset.of([destination.index]));
}

/** The claimed part of some connections. */
export function claimed(connections: Connections, { from, to, touching, ports }: Claim): Connections {
  return connections.filter({ from, to, touching, ports });
}

/** Every flow that goes against a claim. It takes the matrix a destination at a time, and never lists pairs. */
export function breachesOf(model: Model, expect: OwnedGuarantee['expect'], claim: Claim): Breaches {
  const [sure, uncertain] = [new Collector(), new Collector()];
  const reached = new Map<number, EndpointSet>();
  for (const { destination, cells } of claimed(matrixOf(model), claim).columns()) {
    for (const { sources, access } of cells) {
      sure.add(sources, destination, expect === 'never' ? access.allowed : claim.ports.minus(access.possible));
      uncertain.add(sources, destination, access.possible.minus(access.allowed));
    }
    if (expect === 'always') reached.set(destination.index, Bitset.union(cells.map(({ sources }) => sources)));
  }
  for (const destination of expect === 'always' ? model.topology.list(claim.to) : []) {
    const unreached = claimedSources(claim, destination).minus(reached.get(destination.index) ?? Bitset.EMPTY);
    sure.add(unreached, destination, claim.ports);
  }
  return { sure: sure.flows(), uncertain: uncertain.flows() };
}
