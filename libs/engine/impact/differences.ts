import { type Family, policyId } from '#manifests';
import { acrossFamilies, dualStackSources, policyColumn } from '../connections/column.ts';
import { DIRECTIONS, type Direction } from '../lowering/rule.ts';
import type { Term } from '../terms/term.ts';
import { memo } from '../memo.ts';
import type { Edit, Model } from '../model.ts';
import { compact, intersect, overlay, restrict, sourcesOf, type Cell } from '../rows/cells.ts';
import { isCertain, meet, NO_ACCESS, type Access } from '../rows/tiers.ts';
import { Bitset } from '../sets/bitset.ts';
import type { EndpointSet } from '../topology/endpoint.ts';
import type { StandIns } from './stand-ins.ts';

export type Half = 'opened' | 'closed';

/** What changes for one destination, by policy alone. */
export type Difference = Readonly<Record<Half, readonly Cell[]>>;

type Columns = readonly [before: readonly Cell[], after: readonly Cell[]];

const UNCHANGED: Columns = [[], []];

/** Ports that go from deny to allow are surely gained. Any other step in that direction is uncertain. */
function gained(before: Access, after: Access): Access {
  if (before === after) return NO_ACCESS;
  const allowed = after.allowed.minus(before.possible);
  if (isCertain(before) && isCertain(after)) return { allowed, possible: allowed };
  return { allowed, possible: after.possible.minus(before.possible).or(after.allowed.minus(before.allowed)) };
}

/** Compares family by family, so that opening one while closing the other cannot cancel out. */
function differenceOf(columnsIn: (family: Family) => Columns, dualStack: EndpointSet): Difference | undefined {
  const [v4, v6] = [columnsIn('IPv4'), columnsIn('IPv6')];
  if (v4 === UNCHANGED && v6 === UNCHANGED) return undefined;
  const gains = (from: 0 | 1, to: 0 | 1): Cell[] =>
    compact(
      acrossFamilies({ IPv4: overlay(v4[from], v4[to], gained), IPv6: overlay(v6[from], v6[to], gained) }, dualStack),
    );
  const difference = { opened: gains(0, 1), closed: gains(1, 0) };
  return difference.opened.length + difference.closed.length > 0 ? difference : undefined;
}

/** For two models on one topology: looks only at the flows that the terms of the edited policies can match. */
export function differencesOfEdit(before: Model, after: Model, edited: readonly Term[]): Map<number, Difference> {
  const { topology } = before;
  const [egress, ingress] = DIRECTIONS.map((direction) => matchedEnds(edited, direction)) as [MatchedEnds, MatchedEnds];
  const egressChanges = rowComparison(egress.sources);

  const differences = new Map<number, Difference>();
  for (const destination of topology.list(egress.destinations.or(ingress.destinations))) {
    const [egressEdited, ingressEdited] = [
      egress.destinations.has(destination.index),
      ingress.destinations.has(destination.index),
    ];
    const difference = differenceOf(
      (family) => {
        const possible = topology.sourcesFor(destination, family);
        if (!ingressEdited && !possible.intersects(egress.sources)) return UNCHANGED;
        // Where a direction is not edited, the warm model's row serves for both.
        const rowsOf = (direction: Direction, isEdited: boolean): Columns => {
          const row = before.rows[direction].rowTo(destination, family);
          return [row, isEdited ? after.rows[direction].rowTo(destination, family) : row];
        };
        const egressRows = rowsOf('egress', egressEdited);
        if (!ingressEdited && egressChanges(egressRows).isEmpty) return UNCHANGED;
        const ingressRows = rowsOf('ingress', ingressEdited);
        const sources = possible.and(
          Bitset.union([egressEdited ? egress.sources : Bitset.EMPTY, ingressEdited ? ingress.sources : Bitset.EMPTY]),
        );
        const column = (side: 0 | 1): Cell[] => intersect(restrict(ingressRows[side], sources), egressRows[side], meet);
        return [column(0), column(1)];
      },
      dualStackSources(topology, destination),
    );
    if (difference) differences.set(destination.index, difference);
  }
  return differences;
}

/** For two models that were compiled together from different inventories: looks at every destination. */
export function differencesOfStates(before: StandIns, after: StandIns): Map<number, Difference> {
  const differences = new Map<number, Difference>();
  for (const index of before.model.topology.all.or(after.model.topology.all)) {
    const dualStack = Bitset.union(
      [before, after].map((side) => {
        const destination = side.at(index);
        return destination ? side.widened(dualStackSources(side.model.topology, destination)) : Bitset.EMPTY;
      }),
    );
    const difference = differenceOf(
      (family) => [columnAt(before, index, family), columnAt(after, index, family)],
      dualStack,
    );
    if (difference) differences.set(index, difference);
  }
  return differences;
}

function columnAt(side: StandIns, index: number, family: Family): Cell[] {
  const destination = side.at(index);
  if (!destination) return [];
  const cells = policyColumn(side.model, destination, family, side.model.topology.sourcesFor(destination, family));
  return cells.map(({ sources, access }) => ({ sources: side.widened(sources), access }));
}

type MatchedEnds = Record<'sources' | 'destinations', EndpointSet>;

function matchedEnds(terms: readonly Term[], direction: Direction): MatchedEnds {
  const acting = terms.filter((term) => term.rule.direction === direction && !term.inert && !term.sources.isEmpty);
  return {
    sources: Bitset.union(acting.map(({ sources }) => sources)),
    destinations: Bitset.union(acting.map(({ destinations }) => destinations)),
  };
}

/**
 * Gives those of `sources` whose access differs between two rows. Rows are shared, so an edit that touches every
 * destination still has few pairs of them to compare.
 */
function rowComparison(sources: EndpointSet): (rows: Columns) => EndpointSet {
  const known = new Map<readonly Cell[], Map<readonly Cell[], EndpointSet>>();
  return ([before, after]) =>
    memo(
      memo(known, before, () => new Map()),
      after,
      () => {
        const [was, is] = [restrict(before, sources), restrict(after, sources)];
        return sourcesOf([...overlay(was, is, gained), ...overlay(is, was, gained)]);
      },
    );
}

/** The terms of the edited policies, both as they were and as they will be. */
export function editedTerms(before: Model, after: Model, { put = [], delete: deleted = [] }: Edit): Term[] {
  const ids = [...deleted, ...put.map(policyId)];
  return [before, after].flatMap((side) => ids.flatMap((id) => side.policy(id)?.terms ?? []));
}
