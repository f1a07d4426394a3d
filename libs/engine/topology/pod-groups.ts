import type { Inventory, Pod, PodTemplate, Workload } from '#manifests';
import { groupBy, memo } from '../memo.ts';

/** The live pods of one owner, or its template while it has none. A pod with no owner is a group of its own. */
export interface PodGroup {
  readonly namespace: string;
  readonly kind: string;
  readonly name: string;
  readonly template: PodTemplate;
  readonly pods: readonly Pod[];
}

export interface PodGroups {
  readonly onPodNetwork: readonly PodGroup[];
  readonly onHostNetwork: readonly PodGroup[];
}

/** The labels that a controller gives each of its pods and no template can show, with the kind that gives them. */
export const PER_POD_LABELS: ReadonlyMap<string, string> = new Map([
  ['statefulset.kubernetes.io/pod-name', 'StatefulSet'],
  ['apps.kubernetes.io/pod-index', 'StatefulSet'],
  ['pod-template-hash', 'Deployment'],
  ['rollouts-pod-template-hash', 'Rollout'],
  ['batch.kubernetes.io/job-completion-index', 'Job'],
]);

const cache = new WeakMap<Inventory, PodGroups>();
/** By a namespace's first pod. An agent's next inventory shares most of its pods with the last. */
const runningCache = new WeakMap<Pod, Running>();

interface Running {
  readonly pods: readonly Pod[];
  readonly groups: readonly PodGroup[];
}

/** A namespace with the same pods as in an earlier inventory has the same groups, so what is known of them is kept. */
export function podGroupsOf(inventory: Inventory): PodGroups {
  return memo(cache, inventory, () => {
    const byNamespace = groupBy(inventory.pods, ({ namespace }) => namespace);
    const running = new Map(Array.from(byNamespace, ([namespace, pods]) => [namespace, runningGroups(pods)]));
    const started = new Map<string, ReadonlySet<string>>();
    const isStarted = ({ namespace, kind, name }: Workload): boolean =>
      memo(started, namespace, () => new Set(running.get(namespace)?.map(nameInNamespace))).has(
        nameInNamespace({ kind, name }),
      );
    const groups = [
      ...[...running.values()].flat(),
      ...inventory.workloads.filter((it) => !isStarted(it)).map(idleGroup),
    ];
    return {
      onPodNetwork: groups.filter(({ template }) => !template.hostNetwork),
      onHostNetwork: groups.filter(({ template }) => template.hostNetwork),
    };
  });
}

function runningGroups(pods: readonly [Pod, ...Pod[]]): readonly PodGroup[] {
  const known = runningCache.get(pods[0]);
  if (known?.pods.length === pods.length && known.pods.every((pod, i) => pod === pods[i])) return known.groups;
  const live = pods.filter((pod) => !pod.finished);
  const byOwner = groupBy(live, (pod) => `${Boolean(pod.hostNetwork)} ${nameInNamespace(ownerOf(pod))}`);
  const groups = Array.from(byOwner.values(), runningGroup);
  runningCache.set(pods[0], { pods, groups });
  return groups;
}

function nameInNamespace({ kind, name }: Omit<Named, 'namespace'>): string {
  return `${kind}/${name}`;
}

/** A workload counts whether it is listed itself or known only by its pods. */
export function countsOf(inventory: Inventory): Record<'namespaces' | 'workloads' | 'pods' | 'nodes', number> {
  const { namespaces, pods, nodes } = inventory;
  const { onPodNetwork, onHostNetwork } = podGroupsOf(inventory);
  const workloads = onPodNetwork.length + onHostNetwork.length;
  return { namespaces: namespaces.length, workloads, pods: pods.length, nodes: nodes.length };
}

/** The workloads that `countsOf` counts, as `namespace/name`, in order. */
export function workloadNamesOf(inventory: Inventory): string[] {
  const { onPodNetwork, onHostNetwork } = podGroupsOf(inventory);
  return [...onPodNetwork, ...onHostNetwork].map(shortName).sort();
}

type Named = Pick<PodGroup, 'namespace' | 'kind' | 'name'>;

export function shortName({ namespace, name }: Pick<Named, 'namespace' | 'name'>): string {
  return `${namespace}/${name}`;
}

/** For where two kinds share a name. */
export function qualifiedName({ namespace, kind, name }: Named): string {
  return `${namespace}/${kind}/${name}`;
}

export function ownerOf({ namespace, name, owner }: Pod): Named {
  return { namespace, kind: owner?.kind ?? 'Pod', name: owner?.name ?? name };
}

/** On the default network, and on its user-defined one. */
export function addressesOf({ addresses, network }: Pod): readonly string[] {
  return network ? [...addresses, ...network.addresses] : addresses;
}

function runningGroup(all: readonly [Pod, ...Pod[]]): PodGroup {
  // A pod that still waits for its address carries no traffic, and must not cast doubt on those that run.
  const addressed = all.filter(({ addresses }) => addresses.length > 0);
  const { namespace, kind, name } = ownerOf(all[0]);
  return { namespace, kind, name, template: addressed[0] ?? all[0], pods: addressed.length > 0 ? addressed : all };
}

function idleGroup(workload: Workload): PodGroup {
  const { namespace, kind, name } = workload;
  return { namespace, kind, name, template: workload, pods: [] };
}
