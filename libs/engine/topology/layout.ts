import type { Inventory, Pod, PodTemplate } from '#manifests';
import { ascending, groupBy } from '../memo.ts';
import type { Profile } from '../profile.ts';
import {
  ADDRESSES_OF,
  cidrSet,
  FAMILIES,
  familiesIn,
  familyAt,
  familyOf,
  formatRange,
  type AddressSet,
} from '../sets/addresses.ts';
import { Intervals } from '../sets/intervals.ts';
import { cutsOf, type SplitCriteria } from './split-criteria.ts';
import { groupsToldApart } from './told-apart.ts';
import type { Endpoint, RangeEndpoint, Unnumbered, WorkloadEndpoint } from './endpoint.ts';
import { nodeEndpointsOf } from './hosts.ts';
import { podGroupsOf, qualifiedName, shortName, type PodGroup } from './pod-groups.ts';
import { Topology, type Site } from './topology.ts';

const DEFAULT_POD_CIDR = '10.128.0.0/14';

export interface Setting {
  readonly inventory: Inventory;
  readonly profile: Profile;
  /** Where a workload with no running pods will get its address. By default from the nodes. */
  readonly podCidrs?: readonly string[];
}

/**
 * Decides what the endpoints are, and numbers them: workloads by namespace, then nodes, then address ranges. Several
 * settings get one numbering, so that their sets can be compared bit by bit.
 */
export function layOut(settings: readonly Setting[], criteria: SplitCriteria): Topology[] {
  const sites = settings.map(siteOf);
  const split = new Set(sites.flatMap(({ inventory }) => groupsToldApart(inventory, criteria).map(qualifiedName)));
  const shared = new Set(sites.flatMap(({ inventory }) => sharedNames(inventory, split)));
  const ranges = rangesOf(criteria.addressSets);

  const workloads = sites.map((site) => workloadEndpointsOf(site, split, shared));
  const nodes = sites.map(({ inventory, profile, podNetwork }) => nodeEndpointsOf(inventory, profile, podNetwork));
  const ids = [...sortedIds(workloads.flat()), ...sortedIds(nodes.flat()), ...ranges.map(({ id }) => id)];
  const indexOf = new Map(ids.map((id, index) => [id, index]));

  return sites.map((site, i) => {
    const endpoints = [...workloads[i]!, ...nodes[i]!, ...ranges].map((endpoint): Endpoint =>
      Object.assign({ index: indexOf.get(endpoint.id)! }, endpoint),
    );
    return new Topology(
      site,
      endpoints.sort((a, b) => a.index - b.index),
      split,
    );
  });
}

export function podNetworkOf(setting: Setting): AddressSet {
  const known = knownPodCidrs(setting);
  return cidrSet(known.length > 0 ? known : [DEFAULT_POD_CIDR]);
}

function knownPodCidrs({ inventory, podCidrs = [] }: Setting): readonly string[] {
  return podCidrs.length > 0 ? podCidrs : inventory.nodes.flatMap((node) => node.podCidrs);
}

export function siteOf(setting: Setting): Site {
  const { inventory, profile } = setting;
  return {
    inventory,
    profile,
    podNetwork: podNetworkOf(setting),
    podNetworkIsGuessed: knownPodCidrs(setting).length === 0,
  };
}

function sortedIds(endpoints: readonly { readonly id: string }[]): string[] {
  return [...new Set(endpoints.map(({ id }) => id))].sort(ascending);
}

function sharedNames(inventory: Inventory, split: ReadonlySet<string>): string[] {
  const names = podGroupsOf(inventory).onPodNetwork.flatMap((group) =>
    split.has(qualifiedName(group)) ? [group, ...group.pods] : [group],
  );
  return [...groupBy(names, shortName)].filter(([, owners]) => owners.length > 1).map(([name]) => name);
}

function workloadEndpointsOf(
  { inventory, podNetwork }: Site,
  split: ReadonlySet<string>,
  shared: ReadonlySet<string>,
): Unnumbered<WorkloadEndpoint>[] {
  const podFamilies = familiesIn(podNetwork);
  const idOf = (named: Pick<PodGroup, 'namespace' | 'kind' | 'name'>): string =>
    shared.has(shortName(named)) ? qualifiedName(named) : shortName(named);

  return podGroupsOf(inventory).onPodNetwork.flatMap((group) => {
    const { namespace } = group;
    const [workload, owner] = [idOf(group), qualifiedName(group)];
    const endpoint = (
      id: string,
      kind: string,
      template: PodTemplate,
      pods: readonly Pod[],
    ): Unnumbered<WorkloadEndpoint> => {
      const addresses = pods[0]?.addresses ?? [];
      const own = FAMILIES.filter((family) => addresses.some((address) => familyOf(address) === family));
      const { labels, ports, openPorts } = template;
      return {
        type: 'workload',
        id,
        kind,
        namespace,
        workload,
        owner,
        labels,
        ports,
        openPorts,
        pods,
        families: own.length > 0 ? own : podFamilies,
      };
    };
    if (group.pods.length === 0 || !split.has(owner)) {
      return endpoint(workload, group.kind, group.template, group.pods);
    }
    return group.pods.map((pod) => endpoint(idOf({ namespace, kind: 'Pod', name: pod.name }), 'Pod', pod, [pod]));
  });
}

export function rangesOf(addressSets: readonly AddressSet[]): Unnumbered<RangeEndpoint>[] {
  const everything = ADDRESSES_OF.IPv4.or(ADDRESSES_OF.IPv6);
  const cuts = cutsOf([everything, ...addressSets]);
  return cuts
    .map((start, i) => ({ start, end: cuts[i + 1] ?? start }))
    .filter(({ start }) => everything.has(start))
    .map(({ start, end }) => ({
      type: 'range',
      id: formatRange(start, end),
      families: [familyAt(start)],
      start,
      end,
      addresses: Intervals.of([[start, end]]),
    }));
}
