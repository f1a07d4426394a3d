import type { Inventory, Pod } from '#manifests';
import { ascending, memo } from '../memo.ts';
import { FAMILIES, familyOf, pointOf } from '../sets/addresses.ts';
import { differ, differingLabelKeys, Likeness, openPortKeys } from './alike.ts';
import { addressesOf, podGroupsOf, type PodGroup } from './pod-groups.ts';
import type { SplitCriteria } from './split-criteria.ts';

/** The groups whose pods are not all alike, and so cannot be one endpoint. */
export function groupsToldApart(inventory: Inventory, criteria: SplitCriteria): PodGroup[] {
  const { all, irregular } = memo(variationCache, inventory, () => {
    const found = variationsOf(inventory);
    return {
      all: found,
      irregular: found.filter((it) => it.always || it.labelKeys.length + it.portNames.length > 0),
    };
  });
  // Nearly all pods of one owner differ in their addresses alone.
  const variations = criteria.addressSets.length > 0 ? all : irregular;
  if (variations.length === 0) return [];
  const likeness = new Likeness(criteria);
  const read = variations.filter((it) => isRead(it, likeness)).map(({ group }) => group);
  if (read.length === 0) return [];
  const labelsOf = new Map(inventory.namespaces.map(({ name, labels }) => [name, labels]));
  return read.filter(({ namespace, pods }) =>
    differ(pods, likeness.traitsAmong(pods, { namespace, labels: [labelsOf.get(namespace) ?? {}] })),
  );
}

/** How the pods of one group differ. It hangs on those pods alone, so it is worked out once. */
interface Variation {
  readonly group: PodGroup;
  readonly labelKeys: readonly string[];
  readonly portNames: readonly string[];
  /** They differ in their families or their open ports, which counts whatever the policies say. */
  readonly always: boolean;
  /** For each family, the pods' addresses, ascending. */
  readonly points: readonly (readonly bigint[])[];
}

const groupCache = new WeakMap<PodGroup, Variation>();
const variationCache = new WeakMap<Inventory, Record<'all' | 'irregular', Variation[]>>();

/** Only spares most groups the work of their traits. */
function isRead({ always, labelKeys, portNames, points }: Variation, likeness: Likeness): boolean {
  return (
    always ||
    labelKeys.some((key) => likeness.readsLabel(key)) ||
    portNames.some((name) => likeness.readsPortName(name)) ||
    points.some((ofFamily) => likeness.cutsBetween(ofFamily[0]!, ofFamily.at(-1)!))
  );
}

function variationsOf(inventory: Inventory): Variation[] {
  return podGroupsOf(inventory)
    .onPodNetwork.filter(({ pods }) => pods.length > 1)
    .map((group) => memo(groupCache, group, () => variationOf(group)));
}

function variationOf(group: PodGroup): Variation {
  const { pods } = group;
  const addresses = pods.flatMap(addressesOf);
  return {
    group,
    labelKeys: differingLabelKeys(pods),
    portNames: differingPortNames(pods),
    always: differ(pods, fixedTraitsOf),
    points: FAMILIES.map((family) => addresses.filter((address) => familyOf(address) === family))
      .filter((ofFamily) => ofFamily.length > 0)
      .map((ofFamily) => ofFamily.map(pointOf).sort(ascending)),
  };
}

function fixedTraitsOf(pod: Pod): string {
  const familiesOf = (addresses: readonly string[]): string => addresses.map(familyOf).sort().join();
  const own = familiesOf(pod.addresses);
  return pod.network ? [own, familiesOf(pod.network.addresses), ...new Set(openPortKeys(pod).sort())].join(' ') : own;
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
