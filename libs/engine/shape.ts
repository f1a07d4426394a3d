// An inventory's shape is what it holds; its placement is its pods' names, addresses and nodes.
import { hashOf, type Inventory, type Pod } from '#manifests';
import type { Impact } from './impact/impact.ts';
import { LEAK } from './lowering/admin-policy.ts';
import { memo } from './memo.ts';
import type { Model } from './model.ts';
import { ADDRESSES_OF, cidrSet, cidrsOf, FAMILIES, familyOf, type AddressSet } from './sets/addresses.ts';
import { Intervals } from './sets/intervals.ts';
import type { CompiledPolicy, Term } from './terms/term.ts';
import type { EndpointSet, WorkloadEndpoint } from './topology/endpoint.ts';
import { addressesOf, podGroupsOf, qualifiedName, shortName, type PodGroup } from './topology/pod-groups.ts';
import { setOf } from './topology/topology.ts';

/** Wide enough that pods seldom leave the blocks that they are in, and narrow enough to leave the nodes out. */
const BLOCK_LENGTH = { IPv4: 16, IPv6: 48 };

/** Answers tell one replica from several, and go no further. */
const SEVERAL = 2;

// An agent's next inventory shares most of its lists and groups with the last.
const hashes = new WeakMap<object, string>();
const blockCache = new WeakMap<Inventory | PodGroup, AddressSet>();

/** A hash that is equal for inventories which differ only in where their pods run, and in how many of several. */
export function shapeOf(inventory: Inventory): string {
  const { pods: _pods, endpointSlices, ...rest } = inventory;
  // Kubernetes writes the slices of a Service with a selector, and they only repeat its pods' addresses.
  const selecting = new Set(inventory.services.filter(({ selector }) => selector).map(shortName));
  const slices = endpointSlices.filter(
    ({ namespace, service: name }) => !selecting.has(shortName({ namespace, name })),
  );
  const pinned = new Set(slices.flatMap(({ addresses }) => addresses));
  const isPinned = (pod: Pod): boolean => pod.addresses.some((address) => pinned.has(address));

  const { onPodNetwork, onHostNetwork } = podGroupsOf(inventory);
  const groups = [...onPodNetwork, ...onHostNetwork]
    .filter(({ pods }) => pods.length > 0)
    .map((group) =>
      group.pods.some(isPinned)
        ? shapeOfGroup(group, pinned)
        : memo(hashes, group, () => shapeOfGroup(group, new Set())),
    );
  const lists = Object.entries(rest).map(([name, list]) => [name, memo(hashes, list, () => hashOf(list))] as const);
  return hashOf({
    ...Object.fromEntries(lists),
    slices,
    pods: groups.sort().join(),
    blocks: cidrsOf(podBlocksOf(inventory)),
  });
}

function shapeOfGroup(group: PodGroup, pinned: ReadonlySet<string>): string {
  const shapeOfPod = ({ labels, ports, hostNetwork, node, addresses, network, openPorts }: Pod): unknown[] =>
    // A hostNetwork pod lends its labels, ports and addresses to its node, so for it the node is shape.
    hostNetwork
      ? [labels, ports, addresses, node ?? '']
      : [
          labels,
          ports,
          addresses.map((address) => (pinned.has(address) ? address : familyOf(address))).sort(),
          ...(network || openPorts ? [network?.name ?? '', openPorts ?? []] : []),
        ];
  const pods = group.pods.map((pod) => JSON.stringify([...shapeOfPod(pod), ...habitsOf(pod)])).sort();
  return hashOf([qualifiedName(group), pods.filter((pod, i) => pod !== pods[i - SEVERAL])]);
}

/** Nothing for a pod without any. */
function habitsOf({ annotations, serviceAccount, mountsToken, resolver, cachesDnsOn }: Pod): object[] {
  const habits = { annotations, serviceAccount, mountsToken, resolver, cachesDnsOn };
  return Object.values(habits).some((it) => it !== undefined) ? [habits] : [];
}

/** Whether a pod that moves could be treated otherwise: a rule goes by its address, or leaks on its node. */
export function readsPlacement({ topology, policies, rows }: Model): boolean {
  const blocks = podBlocksOf(topology.inventory);
  const cutsPods = FAMILIES.map((family) => blocks.and(ADDRESSES_OF[family])).some(
    (ofFamily) => topology.ranges.filter(({ addresses }) => addresses.intersects(ofFamily)).length > 1,
  );
  const leaks = ({ tier, terms, subjects }: CompiledPolicy): boolean =>
    tier !== 'network' && terms.some((term) => goesByNode(term, subjects, rows.ingress.terms));
  return cutsPods || policies.some(leaks);
}

/** An Allow that leaks, such as the usual one for the router, changes no verdict unless something denies the same pods. */
function goesByNode(
  { departure, atSource, rule, sources: peers }: Term,
  subjects: EndpointSet,
  all: readonly Term[],
): boolean {
  if (atSource) return rule.action === 'Deny';
  if (departure !== LEAK) return false;
  const victims = peers.minus(subjects);
  return (
    rule.action !== 'Allow' ||
    all.some((it) => it.rule.action === 'Deny' && it.destinations.intersects(victims) && it.sources.intersects(peers))
  );
}

/** As `readsPlacement`, on either side. An impact that lists single pods also goes out of date with their names. */
export function impactReadsPlacement(impact: Impact): boolean {
  const namesPods = [impact.opened, impact.closed].some((half) => {
    const pods = setOf(half.topology.workloads.filter(({ id, workload }) => id !== workload));
    return !pods.isEmpty && !half.filter({ touching: pods }).isEmpty;
  });
  // The warning about a leak names the pods that it hits, even where it changes no verdict.
  const editsLeak = impact.after.policies.some(
    ({ id, tier, manifest, terms }) =>
      tier !== 'network' &&
      manifest !== impact.before.policy(id)?.manifest &&
      terms.some((it) => it.departure === LEAK),
  );
  return namesPods || editsLeak || readsPlacement(impact.before) || readsPlacement(impact.after);
}

/** Whether any of the workloads runs on other nodes in the later inventory. No policy keeps a node from its own pods. */
export function hostsDiffer(workloads: readonly WorkloadEndpoint[], before: Inventory, after: Inventory): boolean {
  const owners = new Set(workloads.map(({ owner }) => owner));
  const hostsIn = (inventory: Inventory): Set<string> =>
    new Set(
      podGroupsOf(inventory)
        .onPodNetwork.filter((group) => owners.has(qualifiedName(group)))
        .flatMap((group) => group.pods.map(({ node }) => `${qualifiedName(group)} ${node}`)),
    );
  const [was, is] = [hostsIn(before), hostsIn(after)];
  return was.size !== is.size || [...was].some((host) => !is.has(host));
}

/** Where pods are, coarsely. The pod network would not do: it may be a guess, and they may lie outside it. */
export function podBlocksOf(inventory: Inventory): AddressSet {
  const blocksOf = (group: PodGroup): AddressSet =>
    memo(blockCache, group, () =>
      cidrSet(group.pods.flatMap(addressesOf).map((address) => `${address}/${BLOCK_LENGTH[familyOf(address)]}`)),
    );
  return memo(blockCache, inventory, () => {
    const distinct = new Map(
      podGroupsOf(inventory)
        .onPodNetwork.map(blocksOf)
        .map((set) => [set.key, set]),
    );
    return Intervals.of([...distinct.values()].flatMap((set) => set.runs()));
  });
}
