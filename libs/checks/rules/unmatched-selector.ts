import {
  describeSelector,
  hostNetworkNamespaceLabels,
  isEmptySelector,
  isOvn,
  matchesSelector,
  PER_POD_LABELS,
  podGroupsOf,
  requirementsOf,
  type Endpoint,
  type CompiledPolicy,
  type PodGroup,
  type Selection,
  type Topology,
} from '#engine/internal';
import { NAMESPACE_NAME_LABEL, type Labels, type Selector } from '#manifests';
import { defineCheck, type Description, type CheckInput } from '../check.ts';
import { expectedLabels, expectsPods } from '../expected-pods/expected.ts';
import { labelsUsedBy, nearestLabel } from '../labels.ts';
import { endpointsOfLifeline, lifelinesOf } from '../lifelines.ts';
import { isSystemNamespace } from '../settings.ts';
import { selectionInWords } from '../words.ts';
import { isNetwork, partiesOf, type Party } from '../written.ts';

const REMEDY = 'Correct the selector, or remove it if what it selected is gone.';

/** Why a selector finds nothing. */
interface Miss {
  readonly message: string;
  readonly remedy?: string;
  readonly selector?: Selector;
  /** The labels among which it was looking. */
  readonly among: () => Labels[];
}

export const unmatchedSelector = defineCheck({
  id: 'unmatched-selector',
  severity: 'warning',
  tenantsSee: 'policies',
  reports: 'A selector that matches nothing, with the nearest label that exists.',
  why:
    'Nothing else says so: a mistyped subject protects no pod, and a mistyped peer admits or denies nobody. The check ' +
    'is silent about what the input does not show, such as DNS or the labels of a namespace that it only mentions, ' +
    'about [expected pods](#expected-pods), and about a guard for the values that a namespace label may yet take.',
  remedy: REMEDY,
  *find(input) {
    for (const policy of input.policies) {
      for (const [position, party] of partiesOf(policy).entries()) {
        const { topology } = input.model;
        const homeless = position === 0 ? missedHome(topology, party) : undefined;
        const miss = homeless ?? (party.pods ? missedPods(input, policy, party) : missedNodes(topology, party.nodes));
        if (!miss) continue;
        const selected = party.pods ? selectionInWords(party.pods) : `nodes with ${describeSelector(party.nodes)}`;
        const role = position === 0 ? 'subject' : 'peer';
        yield { key: `${policy.id} ${role}`, facts: [selected], describe: () => describe(policy, party, role, miss) };
      }
    }
  },
});

function describe({ id }: CompiledPolicy, { path }: Party, role: string, miss: Miss): Description {
  const outcome = role === 'subject' ? 'the policy applies to nothing' : 'this peer matches nothing';
  const hint = nearestLabel(miss.selector, miss.among());
  return {
    policy: id,
    path,
    message: `${miss.message}, so ${outcome}.`,
    remedy: miss.remedy ?? (hint ? `The nearest label is ${hint}. ${REMEDY}` : REMEDY),
  };
}

/** In files, a policy implies its own namespace. A change can name one that its cluster does not have. */
function missedHome(topology: Topology, { pods }: Party): Miss | undefined {
  const namespace = pods?.namespace;
  if (namespace === undefined || topology.inventory.namespaces.every(({ implied }) => implied)) return undefined;
  if (topology.selectNamespaces({ matchLabels: { [NAMESPACE_NAME_LABEL]: namespace } }).length > 0) return undefined;
  return {
    message: `The cluster has no namespace ${namespace}`,
    among: () => [],
    remedy: 'Correct metadata.namespace, or create the namespace first: until it exists, applying the policy fails.',
  };
}

function missedNodes(topology: Topology, selector: Selector | undefined): Miss | undefined {
  const { nodes } = topology;
  if (!selector || nodes.length === 0 || nodes.some(({ implied }) => implied)) return undefined;
  if (!topology.selectNodes(selector).isEmpty) return undefined;
  return {
    message: `No node has ${describeSelector(selector)}`,
    selector,
    among: () => nodes.map(({ labels }) => labels),
  };
}

function missedPods(input: CheckInput, policy: CompiledPolicy, { pods = {}, path }: Party): Miss | undefined {
  const { topology, inventory, profile } = input.model;
  const { namespace, namespaceSelector, podSelector } = pods;
  if (!topology.select(pods).isEmpty) return undefined;

  if (isNetwork(policy) && path.includes('ingress') && shutsOutHosts(topology, pods)) {
    const message = `Host traffic counts as a namespace with ${describeSelector(namespaceSelector)} only for a peer without a podSelector`;
    return { message, among: () => [], remedy: 'Remove the podSelector, even if it is empty.' };
  }
  // Every cluster has DNS. Without it, the input is only a part, and what it leaves out may well exist.
  const whole = lifelinesOf(inventory, profile, input.settings).some(
    (lifeline) => lifeline.name === 'dns' && !endpointsOfLifeline(topology, lifeline).isEmpty,
  );
  if (!whole && meansThePlatform(input, pods)) return undefined;
  const byLabel = requirementsOf(namespaceSelector).some(({ key }) => key !== NAMESPACE_NAME_LABEL);
  if (byLabel && inventory.namespaces.some(({ implied }) => implied)) return undefined;

  const names = new Set(namespace ? [namespace] : topology.selectNamespaces(namespaceSelector).map(({ name }) => name));
  const seesHosts = isOvn(profile) && isNetwork(policy);
  if (names.size === 0) {
    if (inventory.namespaces.every(({ implied }) => implied)) return undefined;
    if (awaitsFurtherValues(topology, namespaceSelector)) return undefined;
    if (seesHosts && matchesSelector(namespaceSelector, hostNetworkNamespaceLabels(inventory, profile)))
      return undefined;
    const among = (): Labels[] => inventory.namespaces.map(({ labels }) => labels);
    return { message: `No namespace has ${describeSelector(namespaceSelector)}`, selector: namespaceSelector, among };
  }
  // A policy for a whole namespace often comes before its first pod.
  if (isEmptySelector(podSelector)) return undefined;

  const onHosts = podGroupsOf(inventory).onHostNetwork.filter((group) => names.has(group.namespace));
  const where = namespace ?? (names.size === 1 ? [...names][0] : `the ${names.size} selected namespaces`);
  if (onHosts.flatMap(labelsIn).some((labels) => matchesSelector(podSelector, labels))) {
    if (seesHosts && path.includes('egress')) return undefined;
    const message = `The only pods in ${where} with ${describeSelector(podSelector)} are on the host network, where policy sees their node`;
    return { message, among: () => [] };
  }
  const present = topology.inNamespaces(names);
  if (present.isEmpty && !whole) return undefined;
  if (expectsPods(inventory, input.settings, names, podSelector)) return undefined;
  const labellingKinds = requirementsOf(podSelector).flatMap(({ key }) => PER_POD_LABELS.get(key) ?? []);
  const mayGetThem = (it: Endpoint): boolean =>
    it.type === 'workload' && it.pods.length === 0 && labellingKinds.includes(it.kind);
  if (labellingKinds.length > 0 && topology.list(present).some(mayGetThem)) return undefined;
  return {
    message: `No pod in ${where} has ${describeSelector(podSelector)}`,
    selector: podSelector,
    among: () => [
      ...topology.list(present).flatMap((it) => (it.type === 'workload' ? [it.labels] : [])),
      ...expectedLabels(inventory, input.settings, names),
    ],
  };
}

/** "Has the label, with none of these values" is a guard for values to come. A slip among them would only widen it. */
function awaitsFurtherValues(topology: Topology, selector: Selector | undefined): boolean {
  const requirements = requirementsOf(selector);
  const required = new Set(requirements.flatMap(({ key, operator }) => (operator === 'Exists' ? key : [])));
  const matchExpressions = requirements.filter(({ key, operator }) => operator !== 'NotIn' || !required.has(key));
  return topology.selectNamespaces({ matchExpressions }).length > 0;
}

/** The usual way to lock out a router on the host network. */
function shutsOutHosts({ inventory, profile }: Topology, { namespaceSelector, podSelector }: Selection): boolean {
  return (
    isOvn(profile) &&
    podSelector !== undefined &&
    requirementsOf(namespaceSelector).some((it) => it.operator === 'In') &&
    matchesSelector(namespaceSelector, hostNetworkNamespaceLabels(inventory, profile))
  );
}

function labelsIn({ pods, template }: PodGroup): Labels[] {
  return (pods.length > 0 ? pods : [template]).map(({ labels }) => labels);
}

/** Whether a selection names a system namespace, or goes by a label that marks a lifeline in some profile. */
function meansThePlatform({ model: { inventory, profile }, settings }: CheckInput, pods: Selection): boolean {
  const lifelines = [profile, 'openshift' as const].flatMap((it) => lifelinesOf(inventory, it, settings));
  const marks = new Set(lifelines.flatMap(labelsUsedBy).map(({ requirement }) => requirement.key));
  return labelsUsedBy({ pods }).some(({ carrier, requirement }) => {
    const values = carrier === 'namespace' && requirement.operator === 'In' ? requirement.values : [];
    return (
      marks.has(requirement.key) ||
      values.some((name) => name !== 'default' && isSystemNamespace({ name, labels: {} }, profile, settings))
    );
  });
}
