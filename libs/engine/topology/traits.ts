import { groupBy } from '../memo.ts';
import { matchesSelector, requirementsOf } from '../selectors.ts';
import { FAMILIES, pointOf } from '../sets/addresses.ts';
import { differingLabelKeys, type SplitCriteria } from './split-criteria.ts';
import type { WorkloadEndpoint } from './endpoint.ts';

type TraitsOf = (pod: WorkloadEndpoint) => string;

/**
 * For some pods of one workload, gives each its traits: one letter for each test that could tell them apart. Pods with
 * the same traits fare alike.
 */
export function traitsBy({
  selections,
  portNames,
  addressSets,
}: SplitCriteria): (pods: readonly WorkloadEndpoint[]) => TraitsOf {
  const uses = selections.flatMap((selection) =>
    requirementsOf(selection.podSelector).map(({ key }) => ({ key, selection })),
  );
  const byKey = groupBy(uses, ({ key }) => key);
  const blocks = [...new Map(addressSets.map((set) => [set.key, set])).values()];
  const usedNames = new Set<string | undefined>(portNames);
  const namedPorts = ({ ports }: WorkloadEndpoint): string[] =>
    ports.filter(({ name }) => usedNames.has(name)).map((port) => JSON.stringify(port));

  return (pods) => {
    const selectors = differingLabelKeys(pods)
      .flatMap((key) => byKey.get(key) ?? [])
      .flatMap(({ selection: { namespace, podSelector } }) =>
        !namespace || namespace === pods[0]!.namespace ? [podSelector] : [],
      );
    const ports = [...new Set(pods.flatMap(namedPorts))];
    return (pod) => {
      const [own, points] = [namedPorts(pod), pod.pods[0]?.addresses.map(pointOf) ?? []];
      const traits = [
        ...selectors.map((selector) => matchesSelector(selector, pod.labels)),
        ...ports.map((port) => own.includes(port)),
        ...blocks.map((block) => points.some((point) => block.has(point))),
        ...FAMILIES.map((family) => pod.families.includes(family)),
      ];
      return traits.map(Number).join('');
    };
  };
}
