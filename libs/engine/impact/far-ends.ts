import type { Direction } from '../lowering/rule.ts';
import type { Edit, Model } from '../model.ts';
import { FAMILIES } from '../sets/addresses.ts';
import { Bitset } from '../sets/bitset.ts';
import type { Endpoint, EndpointSet } from '../topology/endpoint.ts';
import { editedTerms, matchedEnds, rowComparison } from './differences.ts';
import { propose } from './impact.ts';

/**
 * The namespaces that an edit's subjects treat differently: as sources if it edits ingress, as destinations if it edits
 * egress. Unlike an impact, this counts flows that the far end itself denies, which another edit may be about to allow.
 */
export function farEndsOf(model: Model, edit: Edit): string[] {
  const { before, after } = propose(model, edit);
  const { topology } = before;
  const terms = editedTerms(before, after, edit);
  const changesIn = rowComparison(topology.all);
  const changedSources = (direction: Direction, destination: Endpoint): EndpointSet[] =>
    FAMILIES.map((family) =>
      changesIn([before.rows[direction].rowTo(destination, family), after.rows[direction].rowTo(destination, family)]),
    );
  const reached = (direction: Direction): Endpoint[] => topology.list(matchedEnds(terms, direction).destinations);

  const ends = [
    ...topology.list(Bitset.union(reached('ingress').flatMap((subject) => changedSources('ingress', subject)))),
    ...reached('egress').filter((peer) => changedSources('egress', peer).some((subjects) => !subjects.isEmpty)),
  ];
  return [...new Set(ends.flatMap((end) => (end.type === 'workload' ? end.namespace : [])))].sort();
}
