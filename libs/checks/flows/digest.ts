import { createHash } from 'node:crypto';
import {
  Bitset,
  groupBy,
  memo,
  NODES,
  setOf,
  type Endpoint,
  type EndpointSet,
  type PortSet,
  type Topology,
} from '#engine/internal';
import { byDestination, type Block, type Flows } from './flows.ts';

/**
 * Equal for flows that are the same in terms of workloads, however they are cut into blocks or numbered. The `withheld`
 * count as one: a selector takes in all that it could, so one of them that comes or goes has nothing to do with it.
 */
export function digestOfFlows(topology: Topology, flows: Flows, withheld = Bitset.EMPTY): string {
  if (flows.isEmpty) return '';
  const names = memo(namings, topology, () => new Naming(topology));
  const fold = (set: EndpointSet): EndpointSet => names.fold(set.intersects(withheld) ? set.or(withheld) : set);
  const digest = (set: EndpointSet): string =>
    set.intersects(withheld) ? `${names.digest(set.minus(withheld))} and withheld` : names.digest(set);
  const folded = flows.blocks.map(({ sources, destinations, ports }) => ({
    sources: fold(sources),
    destinations: fold(destinations),
    ports,
  }));
  const columns = groupBy(byDestination(folded), ({ blocks }) =>
    [...groupBy(disjoint(blocks), ({ ports }) => ports.key)]
      .map(([ports, cells]) => `${ports} ${digest(Bitset.union(cells.map(({ sources }) => sources)))}`)
      .sort()
      .join(';'),
  );
  const lines = [...columns].map(
    ([text, equal]) => `${digest(Bitset.union(equal.map(({ destinations }) => destinations)))} ${text}`,
  );
  // A waiver for a canary must not pass on to all the pods of its workload.
  const parts = [flows.sources, flows.destinations].map((set) => names.partlyIn(set.minus(withheld)).join());
  return sha256([...lines.sort(), ...parts].join('\n'));
}

export function sha256(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

interface Cell {
  readonly sources: EndpointSet;
  readonly ports: PortSet;
}

function disjoint(blocks: readonly Block[]): Cell[] {
  let cells: Cell[] = [];
  for (const [, equal] of groupBy(blocks, ({ ports }) => ports.key)) {
    const { ports } = equal[0];
    const sources = Bitset.union(equal.map((block) => block.sources));
    cells = [
      { sources: sources.minus(Bitset.union(cells.map((cell) => cell.sources))), ports },
      ...cells.flatMap((cell) => [
        { sources: cell.sources.minus(sources), ports: cell.ports },
        { sources: cell.sources.and(sources), ports: cell.ports.or(ports) },
      ]),
    ].filter((cell) => !cell.sources.isEmpty);
  }
  return cells;
}

function lastingName(endpoint: Endpoint): string {
  if (endpoint.type === 'workload') return endpoint.workload;
  return endpoint.type === 'node' ? NODES : endpoint.id;
}

const namings = new WeakMap<Topology, Naming>();

/** All nodes go by one name, and so do the pods of a workload that is listed pod by pod. */
class Naming {
  private readonly folds: readonly EndpointSet[];
  private readonly digests = new WeakMap<EndpointSet, string>();

  constructor(private readonly topology: Topology) {
    const sharing = topology.endpoints.filter((endpoint) => lastingName(endpoint) !== endpoint.id);
    this.folds = [...groupBy(sharing, lastingName).values()].map(setOf);
  }

  /** The set, with all that share a name with one of its members. */
  fold(set: EndpointSet): EndpointSet {
    return Bitset.union([set, ...this.folds.filter((fold) => fold.intersects(set) && !set.covers(fold))]);
  }

  /** The workloads of which a set has only some pods. */
  partlyIn(set: EndpointSet): string[] {
    return this.folds
      .filter((fold) => fold.intersects(set) && !set.covers(fold))
      .map((fold) => lastingName(this.topology.at(fold.first!)!))
      .filter((name) => name !== NODES)
      .sort();
  }

  digest(set: EndpointSet): string {
    return memo(this.digests, set, () => {
      const endpoints = this.topology.list(set);
      const names = new Set(endpoints.filter(({ type }) => type !== 'range').map(lastingName));
      // Unrelated policies cut the outside into ranges, so only the bounds that two ranges do not share count.
      const bounds = endpoints.flatMap((it) => (it.type === 'range' ? [it.start, it.end] : []));
      const outer = bounds.filter((bound, i) => bound !== bounds[i - 1] && bound !== bounds[i + 1]);
      return sha256(`${[...names].sort().join(' ')} ${outer.join()}`);
    });
  }
}
