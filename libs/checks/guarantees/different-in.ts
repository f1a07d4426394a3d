// `differentIn`: flows between namespaces that both have a label, with different values. Neither proof lists the pairs.
import { ascending, Bitset, labelOf, memo, requirementsOf } from '#engine/internal';
import type { Connections, Endpoint, EndpointSet, Selection, Topology } from '#engine/internal';
import { NAMESPACE_NAME_LABEL, type Namespace, type Policy, type Requirement } from '#manifests';
import { selectionsOf } from '../written.ts';

/** Gives each workload those whose namespaces have another value than its own, and the nodes that `hostsIn` adds. */
export function sourcesThatDiffer(
  topology: Topology,
  key: string,
  hostsIn: (namespaces: readonly Requirement[]) => EndpointSet = () => Bitset.EMPTY,
): (destination: Endpoint) => EndpointSet {
  const values = new Map(topology.inventory.namespaces.map(({ name, labels }) => [name, labelOf(labels, key)]));
  const labelled = workloadsIn(topology, { key, operator: 'Exists' });
  const byValue = new Map<string, EndpointSet>();
  return (destination) => {
    const value = destination.type === 'workload' ? values.get(destination.namespace) : undefined;
    if (value === undefined) return Bitset.EMPTY;
    return memo(byValue, value, () =>
      labelled
        .minus(workloadsIn(topology, { key, operator: 'In', values: [value] }))
        .or(hostsIn(otherThan(key, [value]))),
    );
  };
}

/** How many of some connections stay within one value of a label. */
export function pairsWithinValues(connections: Connections, key: string): number {
  const labelled = workloadsIn(connections.topology, { key, operator: 'Exists' });
  const others = sourcesThatDiffer(connections.topology, key);
  return connections.filter({ to: labelled, sourcesFor: (destination) => labelled.minus(others(destination)) }).count();
}

/**
 * Ways to cut all values of a label in two, such that any two values fall on different sides of some cut: number the
 * values, and cut along each bit. The values that nothing names are all alike, so one of them stands for any, against
 * the rest, which have the number 0.
 */
export function halvesOf(
  key: string,
  namespaces: readonly Namespace[],
  policies: readonly Policy[],
  ends: readonly Selection[],
): [Requirement[], Requirement[]][] {
  const named = new Set([
    ...namespaces.flatMap(({ labels }) => labelOf(labels, key) ?? []),
    ...[...ends, ...policies.flatMap(selectionsOf)].flatMap((selection) => valuesNamedBy(selection, key)),
  ]);
  let unnamed = 'new';
  for (let i = 2; named.has(unnamed); i++) unnamed = `new-${i}`;
  const numbered = [...[...named].sort(ascending), unnamed];
  return Array.from({ length: numbered.length.toString(2).length }, (_, bit) => {
    const values = numbered.filter((_value, i) => ((i + 1) >> bit) & 1);
    return [[{ key, operator: 'In', values }], otherThan(key, values)];
  });
}

function workloadsIn(topology: Topology, requirement: Requirement): EndpointSet {
  return topology.select({ namespaceSelector: { matchExpressions: [requirement] } });
}

function otherThan(key: string, values: readonly string[]): Requirement[] {
  return [
    { key, operator: 'Exists' },
    { key, operator: 'NotIn', values },
  ];
}

function valuesNamedBy({ namespace, namespaceSelector }: Selection, key: string): string[] {
  const listed = requirementsOf(namespaceSelector).flatMap((it) => (it.key === key && 'values' in it ? it.values : []));
  return key === NAMESPACE_NAME_LABEL && namespace !== undefined ? [namespace, ...listed] : listed;
}
