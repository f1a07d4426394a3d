import { LEAK_PLACEMENT } from '../lowering/admin-policy.ts';
import type { Selection } from '../selectors.ts';
import { Bitset } from '../sets/bitset.ts';
import type { EndpointSet, WorkloadEndpoint } from '../topology/endpoint.ts';
import { setOf, type Topology } from '../topology/topology.ts';
import type { Term } from './term.ts';

/** The flows among a rule's peers that start or end on a node which hosts one of its subjects, or may. */
export function leakedEnds(
  topology: Topology,
  subjects: EndpointSet,
  selections: readonly Selection[],
): Pick<Term, 'sources' | 'destinations' | 'doubt'>[] {
  const peers = Bitset.union(selections.map((selection) => topology.select(selection)));
  const victims = peers.minus(subjects);
  if (subjects.isEmpty || victims.isEmpty) return [];

  const hosting = new Set(topology.workloads.filter(({ index }) => subjects.has(index)).flatMap(nodesOf));
  const always = setOf(
    topology.workloads.filter((it) => nodesOf(it).every((node) => node !== undefined && hosting.has(node))),
  );
  const maybe = setOf(
    topology.workloads.filter(
      (it) => hosting.has(undefined) || nodesOf(it).some((node) => node === undefined || hosting.has(node)),
    ),
  );
  return [
    { sources: peers, destinations: victims.and(always) },
    { sources: peers, destinations: victims.and(maybe), doubt: LEAK_PLACEMENT },
    { sources: peers.and(maybe), destinations: victims, doubt: LEAK_PLACEMENT },
  ];
}

function nodesOf({ pods }: WorkloadEndpoint): (string | undefined)[] {
  return pods.length > 0 ? pods.map(({ node }) => node) : [undefined];
}
