import { groupBy } from '../memo.ts';
import { Bitset } from '../sets/bitset.ts';
import type { EndpointSet } from '../topology/endpoint.ts';
import { accessKey, NO_ACCESS, type Access } from './tiers.ts';

/** Sources with the same access to some destination. In a list, cells are disjoint, and a missing source has none. */
export interface Cell {
  readonly sources: EndpointSet;
  readonly access: Access;
}

/** Drops the empty cells, and joins those with equal access. */
export function compact(cells: readonly Cell[]): Cell[] {
  const live = cells.filter(({ sources, access }) => !sources.isEmpty && !access.possible.isEmpty);
  // A key is as long as its set, and sets with different numbers of runs need none.
  if (new Set(live.map(({ access }) => access.possible.bounds.length)).size === live.length) return live;
  return [...groupBy(live, ({ access }) => accessKey(access)).values()].map((equal) => ({
    sources: Bitset.union(equal.map(({ sources }) => sources)),
    access: equal[0].access,
  }));
}

export function restrict(cells: readonly Cell[], sources: EndpointSet): Cell[] {
  return cells
    .filter((cell) => cell.sources.intersects(sources))
    .map((cell) => ({ sources: cell.sources.and(sources), access: cell.access }));
}

export function without(cells: readonly Cell[], sources: EndpointSet): Cell[] {
  return cells
    .map((cell) => ({ sources: cell.sources.minus(sources), access: cell.access }))
    .filter((cell) => !cell.sources.isEmpty);
}

export function sourcesOf(cells: readonly Cell[]): EndpointSet {
  return Bitset.union(cells.map(({ sources }) => sources));
}

export function accessIn(cells: readonly Cell[], source: number): Access {
  return cells.find(({ sources }) => sources.has(source))?.access ?? NO_ACCESS;
}

/** Combines the access of each source that is in both lists. */
export function intersect(a: readonly Cell[], b: readonly Cell[], combine: (a: Access, b: Access) => Access): Cell[] {
  const cells: Cell[] = [];
  for (const left of a) {
    for (const right of b) {
      if (!left.sources.intersects(right.sources)) continue;
      const access = combine(left.access, right.access);
      if (!access.possible.isEmpty) cells.push({ sources: left.sources.and(right.sources), access });
    }
  }
  return cells;
}

/** Combines the access of each source that is in either list. */
export function overlay(a: readonly Cell[], b: readonly Cell[], combine: (a: Access, b: Access) => Access): Cell[] {
  const [inA, inB] = [sourcesOf(a), sourcesOf(b)];
  return intersect(
    [...a, { sources: inB.minus(inA), access: NO_ACCESS }],
    [...b, { sources: inA.minus(inB), access: NO_ACCESS }],
    combine,
  );
}
