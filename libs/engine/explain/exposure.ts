// Who could reach a workload tomorrow. Imagined pods are added to the inventory and judged like any other, so their own
// namespace's egress rules count, and the answer cannot drift from the engine's.
import { NAMESPACE_NAME_LABEL, type Workload } from '#manifests';
import { columnOf } from '../connections/column.ts';
import { connectionOf, formatAccess, type Connection } from '../connections/connections.ts';
import { matrixOf } from '../connections/matrix.ts';
import { splitCriteriaOf } from '../terms/split-criteria.ts';
import { groupBy } from '../memo.ts';
import { compile, type Model } from '../model.ts';
import { accessIn } from '../rows/cells.ts';
import { accessKey, meet, type Access } from '../rows/tiers.ts';
import { describeSelector, labelsMatching, matchesSelector, type Selection } from '../selectors.ts';
import { cidrSet } from '../sets/addresses.ts';
import type { Endpoint, WorkloadEndpoint } from '../topology/endpoint.ts';
import { setOf } from '../topology/topology.ts';

export interface Exposure extends Pick<Connection, 'ports' | 'uncertain'> {
  /** `cluster` is a new pod in any namespace, even a new one. `internet` is a range with public addresses. */
  readonly from: 'cluster' | 'namespaces' | 'internet' | 'private-network';
  readonly namespaces?: readonly string[];
  /** The labels that the new pod needs. Without it, none. */
  readonly podSelector?: string;
  readonly addresses?: string;
}

// Brackets keep these apart from every real name.
const NEW_NAMESPACE = '(new namespace)';
const newPodName = (selector: string): string => `(new pod ${selector})`;

const PRIVATE = cidrSet([
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '::/127',
  'fc00::/7',
  'fe80::/10',
]);

/** Each entry has only the ports that the wider entries before it do not. */
export function exposureOf(model: Model, target: WorkloadEndpoint): Exposure[] {
  return [...newPodExposure(model, target), ...outsideExposure(model, target)];
}

export function outsideExposure(model: Model, target: WorkloadEndpoint): Exposure[] {
  const isPublic = (range: Endpoint): boolean => range.type === 'range' && !PRIVATE.covers(range.addresses);
  const links = matrixOf(model).filter({ from: model.topology.allRanges, to: setOf([target]) });
  return Array.from(links, (link) => ({
    from: link.from.some(isPublic) ? 'internet' : 'private-network',
    addresses: connectionOf(link).from,
    ...formatAccess(link.access),
  }));
}

function newPodExposure(model: Model, target: WorkloadEndpoint): Exposure[] {
  const namespaces = [
    ...model.inventory.namespaces,
    { name: NEW_NAMESPACE, labels: { [NAMESPACE_NAME_LABEL]: NEW_NAMESPACE } },
  ];
  const selectorsInPlay = groupBy([{}, ...selectionsAround(model, target)], ({ podSelector }: Selection) =>
    describeSelector(podSelector),
  );
  const imagined = [...selectorsInPlay].flatMap(([selector, selections]) => {
    const labels = labelsMatching(selections[0].podSelector);
    const homes = namespaces.filter((home) =>
      selections.some(
        (it) => (it.namespace ?? home.name) === home.name && matchesSelector(it.namespaceSelector, home.labels),
      ),
    );
    return labels ? homes.map(({ name }) => ({ selector, namespace: name, labels })) : [];
  });
  const workloads = imagined.map(({ selector, namespace, labels }): Workload => ({
    kind: 'Pod',
    name: newPodName(selector),
    namespace,
    labels,
    ports: [],
  }));

  const inventory = { ...model.inventory, namespaces, workloads: [...model.inventory.workloads, ...workloads] };
  const future = compile({ ...model.state, inventory });
  const { topology } = future;
  const column = columnOf(future, topology.find(target.id) ?? topology.find(target.workload)!);
  const accessOf = (namespace: string, selector: string): Access =>
    accessIn(column, topology.find(`${namespace}/${newPodName(selector)}`)!.index);

  const everywhere = namespaces.map(({ name }) => accessOf(name, '')).reduce(meet);
  const extra = imagined
    .map(({ selector, namespace }) => ({
      selector,
      namespace,
      access: beyond(accessOf(namespace, selector), selector ? accessOf(namespace, '') : everywhere),
    }))
    .filter(({ access }) => !access.possible.isEmpty);

  const alike = [...groupBy(extra, ({ selector, access }) => `${selector} ${accessKey(access)}`).values()];
  return [
    ...(everywhere.possible.isEmpty ? [] : [{ from: 'cluster' as const, ...formatAccess(everywhere) }]),
    ...alike.map((group): Exposure => {
      const [{ selector, access }] = group;
      const homes = group.map(({ namespace }) => namespace);
      return {
        from: 'namespaces',
        namespaces: homes,
        ...(selector ? { podSelector: selector } : {}),
        ...formatAccess(access),
      };
    }),
  ];
}

/** The pod selectors of the policies that hold the target at either end. A new pod can take any labels it likes. */
function selectionsAround(model: Model, { index }: WorkloadEndpoint): readonly Selection[] {
  const around = model.policies.filter(({ terms }) =>
    terms.some(({ rule, destinations }) => rule.index !== undefined && destinations.has(index)),
  );
  return splitCriteriaOf(around.map(({ manifest }) => manifest)).selections;
}

function beyond(access: Access, wider: Access): Access {
  const allowed = access.allowed.minus(wider.allowed);
  return { allowed, possible: allowed.or(access.possible.minus(wider.possible)) };
}
