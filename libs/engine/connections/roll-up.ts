import { ascending, groupBy, memo } from '../memo.ts';
import { sourcesOf, type Cell } from '../rows/cells.ts';
import { unite, type Access } from '../rows/tiers.ts';
import { Bitset } from '../sets/bitset.ts';
import type { Endpoint, EndpointSet } from '../topology/endpoint.ts';
import { setOf, type Topology } from '../topology/topology.ts';
import { formatAccess, type Connection, type Connections } from './connections.ts';

// A namespace's name cannot hold brackets, so these clash with none.
export const NODES = '(nodes)';
export const OUTSIDE = '(outside)';

/** All connections from one namespace to another. Its ports are those open for at least one pair. */
export interface NamespaceConnection extends Connection {
  /** Pairs of endpoints. The outside counts as one. */
  readonly pairs: number;
}

export function groupOf(endpoint: Endpoint): string {
  if (endpoint.type === 'workload') return endpoint.namespace;
  return endpoint.type === 'node' ? NODES : OUTSIDE;
}

/** Rolls connections up to namespaces, one destination namespace at a time. */
export function* byNamespace(connections: Connections): Generator<NamespaceConnection> {
  const groups = groupsOf(connections.topology);
  const byName = groups.toSorted((a, b) => ascending(a.name, b.name));
  for (const to of groups) {
    const columns = [...connections.columns(to.set)];
    if (columns.length === 0) continue;
    const cells = columns.flatMap((column) => column.cells);
    const all = sourcesOf(cells);
    for (const from of byName.filter(({ set }) => set.intersects(all))) {
      const isFrom = ({ sources }: Cell): boolean => sources.intersects(from.set);
      const own = cells.filter(isFrom);
      const access = [...new Set(own.map((cell) => cell.access))].reduce(unite);
      let pairs: number;
      if (from.name === OUTSIDE) pairs = columns.filter((column) => column.cells.some(isFrom)).length;
      else if (to.name === OUTSIDE) pairs = all.and(from.set).size;
      else pairs = own.reduce((sum, { sources }) => sum + sources.and(from.set).size, 0);
      yield { from: from.name, to: to.name, ...formatAccess(access), pairs };
    }
  }
}

interface Group {
  readonly name: string;
  readonly set: EndpointSet;
}

const groupCache = new WeakMap<Topology, readonly Group[]>();

function groupsOf(topology: Topology): readonly Group[] {
  return memo(groupCache, topology, () =>
    [...groupBy(topology.endpoints, groupOf)].map(([name, members]) => ({ name, set: setOf(members) })),
  );
}

/** All connections into one namespace. */
export interface DestinationTotal extends Omit<NamespaceConnection, 'from'> {
  /** How many namespaces they come from. */
  readonly sources: number;
}

/**
 * Rolls connections up to their destination namespaces, and names every namespace that they come from. Unlike
 * `byNamespace`, it has only one row for each namespace.
 */
export function byDestination(connections: Connections): { from: string[]; to: DestinationTotal[] } {
  const { topology } = connections;
  const { allRanges } = topology;
  const groups = groupsOf(topology);
  const groupsIn = (some: Bitset): string[] => groups.filter(({ set }) => set.intersects(some)).map(({ name }) => name);

  const totals = new Map<string, { access: Access; sources: Bitset; pairs: number }>();
  for (const { destination, cells } of connections.columns()) {
    const total = memo(totals, groupOf(destination), () => ({
      access: cells[0]!.access,
      sources: Bitset.EMPTY,
      pairs: 0,
    }));
    const sources = Bitset.union(cells.map((cell) => cell.sources));
    for (const { access } of cells) total.access = unite(total.access, access);
    total.sources = total.sources.or(sources);
    if (destination.type === 'range') total.pairs = total.sources.size;
    else total.pairs += sources.minus(allRanges).size + Number(sources.intersects(allRanges));
  }
  return {
    from: groupsIn(Bitset.union([...totals.values()].map(({ sources }) => sources))),
    to: [...totals].map(([to, { access, sources, pairs }]) => ({
      to,
      ...formatAccess(access),
      pairs,
      sources: groupsIn(sources).length,
    })),
  };
}
