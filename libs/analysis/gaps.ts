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
  type Model,
  type Selection,
} from '#engine/internal';
import { hasPrimaryNetwork, NAMESPACE_NAME_LABEL, policyId } from '#manifests';
import { counted, listed } from '#wording/text';
import type { State } from './state.ts';

export interface Caveat {
  /** Stable, unlike the message. docs/semantics.md lists the codes. */
  readonly code: string;
  readonly message: string;
}

/** A state, with all that is selected in it. */
interface Asked extends State {
  readonly selections: readonly Selection[];
}

/** `further` is what is selected beside the policies, as by guarantees. */
export function gapsInInventory(state: State, further: readonly Selection[] = []): Caveat[] {
  const finders = [userDefinedNetworks, noNamespaces, noNodes, noPods, otherPodNetwork, pendingRollouts];
  const asked = { ...state, selections: [...splitCriteriaOf(state.policies).selections, ...further] };
  return finders.flatMap((find) => find(asked));
}

export function notInstalled({ policies, profile }: State): Caveat[] {
  return policies.flatMap((policy) =>
    obstaclesTo(policy, profile)
      .slice(0, 1)
      .map(({ cause, reason }) => {
        const effect = cause === 'domain-names' ? 'may have no effect' : 'has no effect';
        const message = `${policyId(policy)} ${effect}: ${reason}. Under the kubernetes profile it counts as written.`;
        return { code: 'not-installed', message };
      }),
  );
}

export function noWorkloads({ inventory: { workloads, pods } }: State): Caveat[] {
  if (workloads.length + pods.length > 0) return [];
  const message = 'The inventory has no pods or workloads, so there are no connections. Add them to the input.';
  return [{ code: 'no-workloads', message }];
}

/** For what lists pods by their addresses, as OVN's database does. */
export function notRunning({ topology }: Model): Caveat[] {
  const idle = topology.workloads.filter(({ pods }) => !pods.some((pod) => pod.node && pod.addresses[0])).length;
  if (idle === 0) return [];
  const message = `OVN lists only running pods, so this leaves out ${counted(idle, 'workload')} with none in the input.`;
  return [{ code: 'not-running', message }];
}

function userDefinedNetworks({ inventory }: State): Caveat[] {
  const names = inventory.namespaces.filter(hasPrimaryNetwork).map(({ name }) => name);
  if (names.length === 0) return [];
  const message = `The primary network of ${listed(names)} is user-defined, which is not modelled. Answers take the pods there to be on the default network.`;
  return [{ code: 'user-defined-network', message }];
}

function noNamespaces(state: Asked): Caveat[] {
  const inUse = new Set(podGroupsOf(state.inventory).onPodNetwork.map(({ namespace }) => namespace));
  const implied = state.inventory.namespaces.flatMap((it) => (it.implied && inUse.has(it.name) ? it.name : []));
  if (implied.length === 0 || keysUsed(state, 'namespaceSelector').every((key) => key === NAMESPACE_NAME_LABEL))
    return [];
  const message = `The inventory has no Namespace object for ${listed(implied)}. Such a namespace counts as unlabelled, so selectors may miss it.`;
  return [{ code: 'no-namespace', message }];
}

function noNodes({ inventory, policies }: State): Caveat[] {
  if (inventory.nodes.length > 0) return [];
  const naming = policies.filter(
    (policy) =>
      policy.kind !== 'NetworkPolicy' &&
      adminRulesOf(policy, 'egress').some(({ peers }) => peers.some((peer) => 'nodes' in peer)),
  );
  if (naming.length === 0) return [];
  const message = `The inventory has no Node objects, so the nodes peers of ${listed(naming.map(policyId))} may miss a node's address. Add them to the input.`;
  return [{ code: 'no-nodes', message }];
}

function noPods(state: Asked): Caveat[] {
  const idle = podGroupsOf(state.inventory).onPodNetwork.filter(({ pods }) => pods.length === 0);
  const keys = idle.length > 0 ? keysUsed(state, 'podSelector').filter((key) => PER_POD_LABELS.has(key)) : [];
  const affected = idle.filter(({ kind }) => keys.some((key) => PER_POD_LABELS.get(key) === kind));
  if (affected.length === 0) return [];
  const message = `Policies select by ${listed(keys)}, which only a running pod has, and the inventory has no pod of ${listed(affected.map(shortName))}. Add the pods to the input.`;
  return [{ code: 'no-pods', message }];
}

/** Only a workload without an address is placed by the pod network. */
function otherPodNetwork(state: State): Caveat[] {
  const samples = podGroupsOf(state.inventory).onPodNetwork.map(({ pods }) => pods[0]?.addresses ?? []);
  if (samples.every((addresses) => addresses.length > 0)) return [];
  const network = podNetworkOf(state);
  const stray = samples.flat().find((address) => !network.has(pointOf(address)));
  if (!stray) return [];
  const message = `A pod has the address ${stray}, outside the pod network in which workloads without pods are taken to run. Set the pod network with --pod-cidr.`;
  return [{ code: 'other-pod-network', message }];
}

function pendingRollouts(state: Asked): Caveat[] {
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
  const message = `The template of ${listed(pending.map(shortName))} has labels that none of its pods has yet. Answers are for the pods: leave them out to see the template's.`;
  return [{ code: 'pending-rollout', message }];
}

function keysUsed({ selections }: Asked, part: Exclude<keyof Selection, 'namespace'>): string[] {
  const requirements = selections.flatMap((selection) => requirementsOf(selection[part]));
  return [...new Set(requirements.map(({ key }) => key))];
}
