import { accessIn, compact, without, type Cell } from '../rows/cells.ts';
import { accessKey, meet, type Access } from '../rows/tiers.ts';
import { formatRange } from '../sets/addresses.ts';
import { Bitset } from '../sets/bitset.ts';
import { formatPorts, type Ports, type PortSet } from '../sets/ports.ts';
import type { Endpoint, EndpointSet } from '../topology/endpoint.ts';
import type { Topology } from '../topology/topology.ts';

/** One pair, as the command line and the API write it. An end is an endpoint's id or an address range. */
export interface Connection {
  readonly from: string;
  readonly to: string;
  readonly ports: Ports;
  readonly uncertain?: Ports;
}

/** A connection with its endpoints. An end has several only where neighbouring address ranges were joined. */
export interface Link {
  readonly from: readonly [Endpoint, ...Endpoint[]];
  readonly to: readonly [Endpoint, ...Endpoint[]];
  readonly access: Access;
}

export interface ConnectionFilter {
  readonly from?: EndpointSet;
  readonly to?: EndpointSet;
  /** At either end. */
  readonly touching?: EndpointSet;
  readonly ports?: PortSet;
  /** Narrows the sources for each destination. */
  readonly sourcesFor?: (destination: Endpoint) => EndpointSet;
}

export interface Column {
  readonly destination: Endpoint;
  readonly cells: readonly Cell[];
}

type CellsTo = (destination: Endpoint, among: EndpointSet) => readonly Cell[];

/** A place in the listing: so many links into a section. */
export interface Cursor {
  readonly section: number;
  readonly skip: number;
}

/**
 * Connections in set form: a matrix, or one half of an impact. They become pairs only as they are listed: by
 * destination, and then those to the outside, by source.
 */
export class Connections implements Iterable<Link> {
  constructor(
    readonly topology: Topology,
    private readonly cellsTo: CellsTo,
    private readonly sources: EndpointSet = topology.all,
    private readonly destinations: EndpointSet = topology.all,
  ) {}

  filter({ from = this.sources, to = this.destinations, touching, ports, sourcesFor }: ConnectionFilter): Connections {
    const cellsTo: CellsTo = (destination, asked) => {
      const among = sourcesFor ? asked.and(sourcesFor(destination)) : asked;
      const cells = this.cellsTo(
        destination,
        !touching || touching.has(destination.index) ? among : among.and(touching),
      );
      const only = ports && { allowed: ports, possible: ports };
      return only ? cells.map(({ sources, access }) => ({ sources, access: meet(access, only) })) : cells;
    };
    return new Connections(this.topology, cellsTo, this.sources.and(from), this.destinations.and(to));
  }

  /** The destinations that something reaches, each without its connections to itself. */
  *columns(destinations: EndpointSet = this.destinations): Generator<Column> {
    for (const destination of this.topology.list(destinations.and(this.destinations))) {
      const cells = compact(without(this.cellsTo(destination, this.sources), Bitset.of([destination.index])));
      if (cells.length > 0) yield { destination, cells };
    }
  }

  /** As `columns`, with the connections of each to itself left in. */
  *wholeColumns(): Generator<Column> {
    for (const destination of this.topology.list(this.destinations)) {
      const cells = compact(this.cellsTo(destination, this.sources));
      if (cells.length > 0) yield { destination, cells };
    }
  }

  /** What the listing leaves out: the connections of each workload to itself. */
  *loops(): Generator<Link> {
    for (const workload of this.topology.list(this.sources.and(this.destinations).and(this.topology.allWorkloads))) {
      const access = accessIn(this.cellsTo(workload, Bitset.of([workload.index])), workload.index);
      if (!access.possible.isEmpty) yield { from: [workload], to: [workload], access };
    }
  }

  get isEmpty(): boolean {
    return this.columns().next().done === true;
  }

  /** How many links the listing has. */
  count(): number {
    const { allRanges } = this.topology;
    let count = 0;
    let previous: Column | undefined;
    for (const column of this.columns()) {
      const joined = previous && adjoins(previous.destination, column.destination) ? previous.cells : [];
      for (const { sources, access } of column.cells) {
        const continued = joined.find((cell) => accessKey(cell.access) === accessKey(access))?.sources ?? Bitset.EMPTY;
        const ranges = this.topology.list(sources.and(allRanges));
        count += sources.minus(continued).size - ranges.filter((range, i) => adjoins(ranges[i - 1], range)).length;
      }
      previous = column;
    }
    return count;
  }

  *[Symbol.iterator](): Generator<Link> {
    for (const { links } of this.sections(0)) yield* links;
  }

  *map<Item>(convert: (link: Link) => Item): Generator<Item> {
    for (const link of this) yield convert(link);
  }

  page(limit: number, start: Cursor = { section: 0, skip: 0 }): { links: Link[]; next?: Cursor } {
    const page: Link[] = [];
    for (const { section, links } of this.sections(start.section)) {
      const skip = section === start.section ? start.skip : 0;
      const end = skip + limit - page.length;
      for (const link of links.slice(skip, end)) page.push(link);
      if (end < links.length) return { links: page, next: { section, skip: end } };
    }
    return { links: page };
  }

  private *sections(first: number): Generator<{ section: number; links: Link[] }> {
    const { topology } = this;
    const outsideStart = topology.allRanges.first!;
    const inside = this.destinations.minus(topology.allRanges).toArray();
    for (const { destination, cells } of this.columns(Bitset.of(inside.filter((index) => index >= first)))) {
      const ends = cells.flatMap(({ sources, access }) =>
        topology.list(sources).map((endpoint) => ({ endpoint, access })),
      );
      const runs = joinRanges(ends.sort((a, b) => a.endpoint.index - b.endpoint.index));
      yield {
        section: destination.index,
        links: runs.map(({ endpoints, access }) => ({ from: endpoints, to: [destination], access })),
      };
    }

    const outside = [...this.columns(topology.allRanges)];
    const sources = Bitset.union(outside.flatMap(({ cells }) => cells.map((cell) => cell.sources)));
    for (const source of topology.list(sources).filter(({ index }) => outsideStart + index >= first)) {
      const ends = outside.map(({ destination, cells }) => ({
        endpoint: destination,
        access: accessIn(cells, source.index),
      }));
      const runs = joinRanges(ends.filter(({ access }) => !access.possible.isEmpty));
      yield {
        section: outsideStart + source.index,
        links: runs.map(({ endpoints, access }) => ({ from: [source], to: endpoints, access })),
      };
    }
  }
}

function adjoins(earlier: Endpoint | undefined, later: Endpoint): boolean {
  return earlier?.type === 'range' && later.type === 'range' && earlier.end === later.start;
}

interface Run {
  readonly endpoints: [Endpoint, ...Endpoint[]];
  readonly access: Access;
}

/** Joined, a range shows no trace of the unrelated policies that happened to cut it. */
function joinRanges(ends: readonly { endpoint: Endpoint; access: Access }[]): Run[] {
  const runs: Run[] = [];
  for (const { endpoint, access } of ends) {
    const last = runs.at(-1);
    if (last && adjoins(last.endpoints.at(-1), endpoint) && accessKey(last.access) === accessKey(access))
      last.endpoints.push(endpoint);
    else runs.push({ endpoints: [endpoint], access });
  }
  return runs;
}

export function endId(end: Link['from']): string {
  const [first, last] = [end[0], end.at(-1)!];
  return first.type === 'range' && last.type === 'range' && first !== last
    ? formatRange(first.start, last.end)
    : first.id;
}

const formatted = new WeakMap<Access, Pick<Connection, 'ports' | 'uncertain'>>();

export function formatAccess(access: Access): Pick<Connection, 'ports' | 'uncertain'> {
  let result = formatted.get(access);
  if (!result) {
    const uncertain = access.possible.minus(access.allowed);
    result = {
      ports: formatPorts(access.allowed),
      ...(uncertain.isEmpty ? {} : { uncertain: formatPorts(uncertain) }),
    };
    formatted.set(access, result);
  }
  return result;
}

export function connectionOf({ from, to, access }: Link): Connection {
  return { from: endId(from), to: endId(to), ...formatAccess(access) };
}
