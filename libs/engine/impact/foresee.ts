// An impact is about today's workloads, so a rule for one that is not deployed yet opens nothing. Here the same edit is
// judged on imagined pods: the plainest that each of its selectors would take in.
import { EMPTY_INVENTORY, NAMESPACE_NAME_LABEL, policyId } from '#manifests';
import type { ContainerPort, Labels, Namespace, NetworkPolicy, Policy, Selector, Workload } from '#manifests';
import { splitCriteriaOf } from '../terms/split-criteria.ts';
import { groupBy } from '../memo.ts';
import { compile, type Edit, type Model } from '../model.ts';
import { describeSelector, isNegative, labelsMatching, requirementsOf, type Selection } from '../selectors.ts';
import { cidrsOf } from '../sets/addresses.ts';
import { PROTOCOLS } from '../sets/ports.ts';
import { type Impact, propose } from './impact.ts';

/** A selector that takes in more namespaces than this is stood for by one imagined namespace. */
const MOST_HOMES = 50;
const MOST_PODS = 20_000;

interface ImaginedPod {
  readonly home: Namespace;
  readonly labels: Labels;
}

/**
 * What an edit's NetworkPolicies would open for workloads that are deployed later. Other namespaces' NetworkPolicies
 * are left out, since their owners may drop them. Gives nothing if the selectors are too many to try.
 */
export function foresee(model: Model, { put = [], delete: deleted = [] }: Edit): Impact | undefined {
  const replaced = [...put.map(policyId), ...deleted].flatMap((id) => model.policy(id)?.manifest ?? []);
  const edited = [...replaced, ...put].filter((policy) => policy.kind === 'NetworkPolicy');
  const namespaces = new Set(edited.map(({ metadata }) => metadata.namespace));
  const policies = model.policies
    .map(({ manifest }) => manifest)
    .filter((policy) => policy.kind !== 'NetworkPolicy' || namespaces.has(policy.metadata.namespace));

  const pods = new Map<string, ImaginedPod>();
  let tried = 0;
  for (const pod of imaginedPods(model, edited, escapesFrom([...policies, ...put]))) {
    if (++tried > MOST_PODS) return undefined;
    pods.set(`(new pod ${JSON.stringify(pod.labels)} in ${pod.home.name})`.replaceAll('/', ' '), pod);
  }

  const ports = portsNamed(splitCriteriaOf(edited).portNames);
  const inventory = {
    ...EMPTY_INVENTORY,
    namespaces: [...new Map([...pods.values()].map(({ home }) => [home.name, home])).values()],
    workloads: Array.from(pods, ([name, { home, labels }]): Workload => {
      return { kind: 'Pod', name, namespace: home.name, labels, ports };
    }),
  };
  const future = compile({ inventory, policies, profile: model.profile, podCidrs: cidrsOf(model.topology.podNetwork) });
  return propose(future, {
    put: put.filter(({ kind }) => kind === 'NetworkPolicy'),
    delete: deleted.filter((id) => model.policy(id)?.tier === 'network'),
  });
}

function* imaginedPods(
  model: Model,
  edited: readonly NetworkPolicy[],
  escapes: ReadonlyMap<string, readonly Labels[]>,
): Generator<ImaginedPod> {
  // A rule with no peers, or an isolation that ends, lets in a stranger whom no selector mentions.
  yield { home: imaginedNamespace('(new namespace)'), labels: {} };
  for (const selection of splitCriteriaOf(edited).selections) {
    const plainest = variantsOf(selection.podSelector)
      .map(labelsMatching)
      .filter((labels) => labels !== undefined);
    for (const home of homesOf(model, selection)) {
      for (const escape of [{}, ...(escapes.get(home.name) ?? [])]) {
        for (const labels of plainest) yield { home, labels: { ...escape, ...labels } };
      }
    }
  }
}

/** By namespace, labels with which a pod slips out of the policies that select by `NotIn` or `DoesNotExist`. */
function escapesFrom(policies: readonly Policy[]): Map<string, Labels[]> {
  const own = policies.filter((policy) => policy.kind === 'NetworkPolicy');
  return new Map(
    Array.from(
      groupBy(own, ({ metadata }) => metadata.namespace),
      ([namespace, neighbours]) => {
        const excluded = neighbours
          .flatMap(({ spec }) => requirementsOf(spec.podSelector).filter(isNegative))
          .flatMap((term) => ('values' in term ? term.values : ['(any)']).map((value) => [term.key, value] as const));
        const all = Object.fromEntries(excluded);
        return [namespace, excluded.map(([key, value]) => ({ ...all, [key]: value }))];
      },
    ),
  );
}

/** The namespaces that a selection takes in today, and an imagined one wherever it names one that is not there. */
function homesOf({ topology }: Model, { namespace, namespaceSelector }: Selection): Namespace[] {
  const named = (name: string): Selector => ({ matchLabels: { [NAMESPACE_NAME_LABEL]: name } });
  return variantsOf(namespace === undefined ? namespaceSelector : named(namespace)).flatMap((variant) => {
    const present = topology.selectNamespaces(variant);
    const labels = labelsMatching(variant);
    if (!labels || (present.length > 0 && present.length <= MOST_HOMES)) return present;
    const name = labels[NAMESPACE_NAME_LABEL] ?? `(new namespace ${describeSelector(variant).replaceAll('/', ' ')})`;
    // A namespace that is there keeps its own labels, whatever a selector wishes for.
    return topology.selectNamespaces(named(name))[0] ?? imaginedNamespace(name, labels);
  });
}

function imaginedNamespace(name: string, labels: Labels = {}): Namespace {
  return { name, labels: { ...labels, [NAMESPACE_NAME_LABEL]: name } };
}

/** The selector, narrowed to each value in turn that one of its `In` terms lists. */
function variantsOf(selector: Selector | undefined): Selector[] {
  const requirements = requirementsOf(selector);
  const variants = requirements.flatMap((term, position) =>
    term.operator === 'In' && term.values.length > 1
      ? term.values.map((value) => requirements.with(position, { ...term, values: [value] }))
      : [],
  );
  return (variants.length > 0 ? variants : [requirements]).map((matchExpressions) => ({ matchExpressions }));
}

/** A new pod can give a name to any port. These are ones that no other rule is likely to have opened. */
function portsNamed(names: readonly string[]): ContainerPort[] {
  return names.flatMap((name, i) => PROTOCOLS.map((protocol) => ({ name, protocol, port: 65_535 - i })));
}
