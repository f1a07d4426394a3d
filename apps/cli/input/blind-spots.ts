// Where an answer is right for the input, and yet may not be right for the cluster.
import {
  adminRulesOf,
  splitCriteriaOf,
  labelOf,
  obstaclesTo,
  PER_POD_LABELS,
  podGroupsOf,
  podNetworkOf,
  pointOf,
  qualifiedName,
  requirementsOf,
  shortName,
  type Selection,
  type State,
} from '#engine';
import { NAMESPACE_NAME_LABEL, policyId } from '#manifests';
import { listed } from '#wording/text';

/** A state, with all that is selected in it. */
interface Asked extends State {
  readonly selections: readonly Selection[];
}

export function blindSpotsOf(state: State): string[] {
  return [...notInstalled(state), ...noWorkloads(state), ...gapsInInventory(state)];
}

/** `further` is what is selected beside the policies, as by guarantees. */
export function gapsInInventory(state: State, further: readonly Selection[] = []): string[] {
  const asked = { ...state, selections: [...splitCriteriaOf(state.policies).selections, ...further] };
  return [noNamespaces, noNodes, noPods, otherPodNetwork, pendingRollouts].flatMap((find) => find(asked));
}

function notInstalled({ policies, profile }: State): string[] {
  return policies.flatMap((policy) =>
    obstaclesTo(policy, profile)
      .slice(0, 1)
      .map(({ cause, reason }) => {
        const effect = cause === 'domain-names' ? 'may have no effect' : 'has no effect';
        return `${policyId(policy)} ${effect}: ${reason}. With --profile kubernetes it counts as written.`;
      }),
  );
}

function noWorkloads({ inventory: { workloads, pods } }: State): string[] {
  if (workloads.length + pods.length > 0) return [];
  return ['The input has no pods or workloads, so there are no connections. Add them with another -f.'];
}

function noNamespaces(state: Asked): string[] {
  const inUse = new Set(podGroupsOf(state.inventory).onPodNetwork.map(({ namespace }) => namespace));
  const implied = state.inventory.namespaces.flatMap((it) => (it.implied && inUse.has(it.name) ? it.name : []));
  if (implied.length === 0 || keysUsed(state, 'namespaceSelector').every((key) => key === NAMESPACE_NAME_LABEL))
    return [];
  return [
    `The input has no Namespace object for ${listed(implied)}. Such a namespace counts as unlabelled, so selectors may miss it.`,
  ];
}

function noNodes({ inventory, policies }: State): string[] {
  if (inventory.nodes.length > 0) return [];
  const naming = policies.filter(
    (policy) =>
      policy.kind !== 'NetworkPolicy' &&
      adminRulesOf(policy, 'egress').some(({ peers }) => peers.some((peer) => 'nodes' in peer)),
  );
  if (naming.length === 0) return [];
  return [
    `The input has no Node objects, so the nodes peers of ${listed(naming.map(policyId))} may miss a node's address. Add them with another -f.`,
  ];
}

function noPods(state: Asked): string[] {
  const idle = podGroupsOf(state.inventory).onPodNetwork.filter(({ pods }) => pods.length === 0);
  const keys = idle.length > 0 ? keysUsed(state, 'podSelector').filter((key) => PER_POD_LABELS.has(key)) : [];
  const affected = idle.filter(({ kind }) => keys.some((key) => PER_POD_LABELS.get(key) === kind));
  if (affected.length === 0) return [];
  return [
    `Policies select by ${listed(keys)}, which only a running pod has, and the input has no pod of ${listed(affected.map(shortName))}. Add the pods with another -f.`,
  ];
}

/** Only a workload without an address is placed by the pod network. */
function otherPodNetwork(state: State): string[] {
  const samples = podGroupsOf(state.inventory).onPodNetwork.map(({ pods }) => pods[0]?.addresses ?? []);
  if (samples.every((addresses) => addresses.length > 0)) return [];
  const network = podNetworkOf(state);
  const stray = samples.flat().find((address) => !network.has(pointOf(address)));
  if (!stray) return [];
  return [
    `A pod has the address ${stray}, outside the pod network in which workloads without pods are taken to run. Give --pod-cidr.`,
  ];
}

function pendingRollouts(state: Asked): string[] {
  const { workloads, pods } = state.inventory;
  if (workloads.length === 0 || pods.length === 0) return [];
  const keys = new Set(keysUsed(state, 'podSelector'));
  const podsOf = new Map(podGroupsOf(state.inventory).onPodNetwork.map((group) => [qualifiedName(group), group.pods]));
  const pending = workloads.filter((workload) => {
    const running = podsOf.get(qualifiedName(workload)) ?? [];
    const isNew = ([key, value]: [string, string]): boolean =>
      keys.has(key) && !running.some(({ labels }) => labelOf(labels, key) === value);
    return running.length > 0 && Object.entries(workload.labels).some(isNew);
  });
  if (pending.length === 0) return [];
  return [
    `The template of ${listed(pending.map(shortName))} has labels that none of its pods has yet. Answers are for the pods: leave them out to see the template's.`,
  ];
}

function keysUsed({ selections }: Asked, part: Exclude<keyof Selection, 'namespace'>): string[] {
  const requirements = selections.flatMap((selection) => requirementsOf(selection[part]));
  return [...new Set(requirements.map(({ key }) => key))];
}
