import type { Inventory, Labels, Pod } from '#manifests';
import { ascending, memo } from '../memo.ts';
import { labelOf, matchesSelector, requirementsOf, type Selection } from '../selectors.ts';
import { FAMILIES, familyOf, pointOf, type AddressSet } from '../sets/addresses.ts';
import { countUpTo } from '../sets/intervals.ts';
import { podGroupsOf, type PodGroup } from './pod-groups.ts';

/** Everything by which some policies could tell two pods, or two outside addresses, apart. */
export interface SplitCriteria {
  readonly selections: readonly Selection[];
  readonly portNames: readonly string[];
  readonly addressSets: readonly AddressSet[];
}

export function mergeSplitCriteria(parts: readonly Partial<SplitCriteria>[]): SplitCriteria {
  return {
    selections: parts.flatMap((part) => part.selections ?? []),
    portNames: parts.flatMap((part) => part.portNames ?? []),
    addressSets: parts.flatMap((part) => part.addressSets ?? []),
  };
}

/** The ascending points at which some set starts or ends. */
export function cutsOf(sets: readonly AddressSet[]): bigint[] {
  return [...new Set(sets.flatMap((set) => set.bounds))].sort(ascending);
}

/** The groups whose pods cannot be one endpoint. */
export function groupsToldApart(inventory: Inventory, criteria: SplitCriteria): PodGroup[] {
  const { all, irregular } = memo(variationCache, inventory, () => {
    const found = variationsOf(inventory);
    return {
      all: found,
      irregular: found.filter((it) => it.families || it.labelKeys.length + it.portNames.length > 0),
    };
  });
  // Nearly all pods of one owner differ in their addresses alone.
  const variations = criteria.addressSets.length > 0 ? all : irregular;
  if (variations.length === 0) return [];
  const tests = [byLabels(criteria, variations), byPorts(criteria), byAddresses(criteria)];
  return variations.filter((found) => found.families || tests.some((test) => test(found))).map(({ group }) => group);
}

/** How the pods of one group differ. It hangs on the inventory alone, so it is worked out once. */
interface Variation {
  readonly group: PodGroup;
  readonly namespaceLabels: Labels;
  readonly labelKeys: readonly string[];
  readonly portNames: readonly string[];
  readonly families: boolean;
  /** For each family, the pods' addresses, ascending. */
  readonly points: readonly (readonly bigint[])[];
}

type Test = (variation: Variation) => boolean;

const variationCache = new WeakMap<Inventory, Record<'all' | 'irregular', Variation[]>>();

function variationsOf(inventory: Inventory): Variation[] {
  const labelsOf = new Map(inventory.namespaces.map(({ name, labels }) => [name, labels]));
  return podGroupsOf(inventory)
    .onPodNetwork.filter(({ pods }) => pods.length > 1)
    .map((group) => {
      const { pods } = group;
      const addresses = pods.flatMap((pod) => pod.addresses);
      return {
        group,
        namespaceLabels: labelsOf.get(group.namespace) ?? {},
        labelKeys: differingLabelKeys(pods),
        portNames: differingPortNames(pods),
        families: differ(pods, (pod) => pod.addresses.map(familyOf).sort().join()),
        points: FAMILIES.map((family) => addresses.filter((address) => familyOf(address) === family))
          .filter((ofFamily) => ofFamily.length > 0)
          .map((ofFamily) => ofFamily.map(pointOf).sort(ascending)),
      };
    });
}

export function differingLabelKeys(pods: readonly { readonly labels: Labels }[]): string[] {
  const keys = new Set(pods.flatMap(({ labels }) => Object.keys(labels)));
  return [...keys].filter((key) => differ(pods, ({ labels }) => labelOf(labels, key)));
}

function differingPortNames(pods: readonly Pod[]): string[] {
  const sameAsFirst = ({ ports }: Pod): boolean =>
    ports.length === pods[0]!.ports.length &&
    pods[0]!.ports.every(({ name, protocol, port, sidecar }, i) => {
      const other = ports[i]!;
      return name === other.name && protocol === other.protocol && port === other.port && sidecar === other.sidecar;
    });
  if (pods.every(sameAsFirst)) return [];
  const names = new Set(pods.flatMap(({ ports }) => ports.flatMap(({ name }) => name ?? [])));
  return [...names].filter((name) =>
    differ(pods, ({ ports }) => JSON.stringify(ports.filter((port) => port.name === name))),
  );
}

function byLabels({ selections }: SplitCriteria, variations: readonly Variation[]): Test {
  const byKey = new Map(variations.flatMap(({ labelKeys }) => labelKeys.map((key) => [key, [] as Selection[]])));
  if (byKey.size === 0) return () => false;
  for (const selection of selections) {
    for (const { key } of requirementsOf(selection.podSelector)) byKey.get(key)?.push(selection);
  }
  return ({ group, namespaceLabels, labelKeys }) =>
    labelKeys.some((key) =>
      byKey
        .get(key)
        ?.some(
          ({ namespace = group.namespace, namespaceSelector, podSelector }) =>
            namespace === group.namespace &&
            matchesSelector(namespaceSelector, namespaceLabels) &&
            differ(group.pods, ({ labels }) => matchesSelector(podSelector, labels)),
        ),
    );
}

function byPorts({ portNames }: SplitCriteria): Test {
  const used = new Set(portNames);
  return (variation) => variation.portNames.some((name) => used.has(name));
}

function byAddresses({ addressSets }: SplitCriteria): Test {
  const cuts = cutsOf(addressSets);
  if (cuts.length === 0) return () => false;
  const membershipByRun = new Map<number, string>();
  const membership = (point: bigint): string =>
    memo(membershipByRun, countUpTo(cuts, point), () => addressSets.map((set) => Number(set.has(point))).join(''));
  const straddlesCut = (points: readonly bigint[]): boolean =>
    countUpTo(cuts, points[0]!) !== countUpTo(cuts, points.at(-1)!);
  return (variation) => variation.points.some((points) => straddlesCut(points) && differ(points, membership));
}

function differ<T>(items: readonly T[], valueOf: (item: T) => string | boolean | undefined): boolean {
  const first = valueOf(items[0]!);
  return items.some((item) => valueOf(item) !== first);
}
