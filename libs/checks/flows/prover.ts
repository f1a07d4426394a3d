// Proves or refutes that some flows are always, or never, allowed: for guarantees and declared flows alike.
import {
  Bitset,
  familyOf,
  firstPort,
  matrixOf,
  NO_PORTS,
  pathOf,
  setOf,
  type Connections,
  type Endpoint,
  type EndpointSet,
  type Model,
  type PortSet,
  type Target,
} from '#engine/internal';
import { Collector } from './collector.ts';
import type { Flows } from './flows.ts';

/** The flows that a guarantee or a declared flow speaks of. */
export interface Claim {
  readonly from: EndpointSet;
  readonly to: EndpointSet;
  /** One end must be among these. */
  readonly touching: EndpointSet;
  readonly ports: PortSet;
  /** Where only some of `from` are meant for each destination. */
  readonly sourcesFor?: (destination: Endpoint) => EndpointSet;
  /** Those of `from` that call from one known address. They go with a single port. */
  readonly pinned?: readonly Target[];
}

export interface Breaches {
  readonly sure: Flows;
  readonly uncertain: Flows;
}

/** Who is claimed to reach, or not to reach, one destination. As in the matrix, it is never its own source. */
export function claimedSources({ from, touching, sourcesFor }: Claim, destination: Endpoint): EndpointSet {
  const meant = sourcesFor ? from.and(sourcesFor(destination)) : from;
  return (touching.has(destination.index) ? meant : meant.and(touching)).minus(Bitset.of([destination.index]));
}

/** The claimed part of some connections. */
export function claimed(connections: Connections, claim: Claim): Connections {
  return connections.filter(claim);
}

/** Every flow that goes against a claim. It takes the matrix a destination at a time, and never lists pairs. */
export function breachesOf(model: Model, expect: 'always' | 'never', claim: Claim): Breaches {
  const [sure, uncertain] = [new Collector(), new Collector()];
  const reached = new Map<number, EndpointSet>();
  const reach = (destination: Endpoint, sources: EndpointSet): unknown =>
    reached.set(destination.index, sources.or(reached.get(destination.index) ?? Bitset.EMPTY));
  for (const { destination, cells } of columnsOf(model, claim)) {
    for (const { sources, access } of cells) {
      sure.add(sources, destination, expect === 'never' ? access.allowed : claim.ports.minus(access.possible));
      uncertain.add(sources, destination, access.possible.minus(access.allowed));
    }
    if (expect === 'always') reach(destination, Bitset.union(cells.map(({ sources }) => sources)));
  }
  for (const destination of expect === 'always' ? model.topology.list(claim.to) : []) {
    // No policy applies without a workload at one end, and the matrix has no such connection.
    const policed = destination.type === 'workload' ? model.topology.all : model.topology.allWorkloads;
    const unreached = claimedSources(claim, destination)
      .and(policed)
      .minus(reached.get(destination.index) ?? Bitset.EMPTY);
    sure.add(unreached, destination, claim.ports);
  }
  return { sure: sure.flows(), uncertain: uncertain.flows() };
}

/** The matrix speaks of all the addresses that a source may have, so one whose address is known is traced instead. */
function* columnsOf(model: Model, { pinned = [], ...claim }: Claim): ReturnType<Connections['columns']> {
  const from = claim.from.minus(setOf(pinned.map(({ endpoint }) => endpoint)));
  if (!from.isEmpty) yield* claimed(matrixOf(model), { ...claim, from }).columns();
  for (const destination of pinned.length > 0 ? model.topology.list(claim.to) : []) {
    const cells = pinned.map((source) => {
      const family = familyOf(source.addresses![0]!);
      const { verdict } = pathOf(model, source, { endpoint: destination }, family, firstPort(claim.ports));
      const portsIf = (open: boolean): PortSet => (open ? claim.ports : NO_PORTS);
      const access = { allowed: portsIf(verdict === 'allow'), possible: portsIf(verdict !== 'deny') };
      return { sources: setOf([source.endpoint]), access };
    });
    yield { destination, cells };
  }
}
