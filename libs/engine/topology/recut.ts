import { memo } from '../memo.ts';
import type { AddressSet } from '../sets/addresses.ts';
import { Bitset } from '../sets/bitset.ts';
import { countUpTo } from '../sets/intervals.ts';
import type { EndpointSet } from './endpoint.ts';
import { rangesOf } from './layout.ts';
import type { Topology } from './topology.ts';

/** A topology whose address ranges were cut anew. Workloads and nodes come first, and keep their numbers. */
export interface Recut {
  readonly topology: Topology;
  readonly firstRange: number;
  /** A set of the old topology in the new one. One without ranges is given back as it is. */
  readonly setOf: (set: EndpointSet) => EndpointSet;
}

/** A set keeps its meaning only if it starts and ends where the new ranges do. */
export function recut(old: Topology, addressSets: readonly AddressSet[]): Recut {
  const firstRange = old.allRanges.first!;
  const oldStarts = old.ranges.map(({ start }) => start);
  const ranges = rangesOf(addressSets).map((range, i) => ({
    index: firstRange + i,
    ...range,
  }));
  const parents = ranges.map(({ start }) => firstRange + countUpTo(oldStarts, start) - 1);

  const sets = new Map<EndpointSet, EndpointSet>();
  const piecesByRanges = new Map<string, EndpointSet>();
  const setOf = (set: EndpointSet): EndpointSet => {
    if (!set.intersects(old.allRanges)) return set;
    return memo(sets, set, () => {
      const pieces = memo(piecesByRanges, old.allRanges.and(set).key, () =>
        Bitset.of(parents.flatMap((parent, i) => (set.has(parent) ? firstRange + i : []))),
      );
      return set.minus(old.allRanges).or(pieces);
    });
  };
  return { topology: old.withRanges(ranges), firstRange, setOf };
}
