// Who could reach a workload tomorrow: any pod that could exist, and the outside.
import { connectionOf, formatAccess, type Connection } from '../connections/connections.ts';
import { matrixOf } from '../connections/matrix.ts';
import { groupBy, memo } from '../memo.ts';
import type { Model } from '../model.ts';
import type { Box } from '../potential/box.ts';
import { flowsOf } from '../potential/flows.ts';
import { ABSENT, Values } from '../potential/values.ts';
import { meet, type Access, NO_ACCESS } from '../rows/tiers.ts';
import { describeSelector } from '../selectors.ts';
import { PRIVATE_ADDRESSES } from '../sets/addresses.ts';
import type { Endpoint, WorkloadEndpoint } from '../topology/endpoint.ts';
import { setOf } from '../topology/topology.ts';
import type { Audience } from './audience.ts';
import { admissionsTo, joined, type Admission } from './new-pods.ts';

export interface Exposure extends Pick<Connection, 'ports' | 'uncertain'> {
  /** `cluster` is a new pod in any namespace, even a new one. `internet` is a range with public addresses. */
  readonly from: 'cluster' | 'namespaces' | 'internet' | 'private-network';
  readonly namespaces?: readonly string[];
  /** The labels that a namespace needs, if it is yet to be made or its own are hidden. Without it, any will do. */
  readonly namespaceSelector?: string;
  /** The labels that the new pod needs. Without it, any will do. */
  readonly podSelector?: string;
  readonly addresses?: string;
  /** The search ran out of steps for these namespaces, so every port is uncertain. */
  readonly unproved?: true;
}

// Brackets keep it apart from every real name.
const NEW_NAMESPACE = '(new namespace)';

/** Each entry has only the ports that no wider entry has. */
export function exposureOf(model: Model, target: WorkloadEndpoint, audience?: Audience): Exposure[] {
  return [...newPodExposure(admissionsTo(model, target, audience)), ...outsideExposure(model, target)];
}

export function outsideExposure(model: Model, target: WorkloadEndpoint): Exposure[] {
  const isPublic = (range: Endpoint): boolean => range.type === 'range' && !PRIVATE_ADDRESSES.covers(range.addresses);
  const links = matrixOf(model).filter({ from: model.topology.allRanges, to: setOf([target]) });
  return Array.from(links, (link) => ({
    from: link.from.some(isPublic) ? 'internet' : 'private-network',
    addresses: connectionOf(link).from,
    ...formatAccess(link.access),
  }));
}

function newPodExposure(byNamespace: ReadonlyMap<string | undefined, readonly Admission[]>): Exposure[] {
  const everywhere = [...new Set(byNamespace.values())]
    .map((admissions) => admissions.find(({ labels }) => labels.bounds.size === 0)?.access ?? NO_ACCESS)
    .reduce(meet);
  const cache = new Map<readonly Admission[], Exposure[]>();
  const entries = [...byNamespace].flatMap(([namespace = NEW_NAMESPACE, admissions]) =>
    memo(cache, admissions, () => entriesOf(admissions, everywhere)).map((entry) => ({ namespace, entry })),
  );
  const inSome = Array.from(groupBy(entries, ({ entry }) => JSON.stringify(entry)).values(), (alike) => ({
    ...alike[0].entry,
    namespaces: alike.map(({ namespace }) => namespace),
  }));
  const demands = ({ podSelector, namespaceSelector }: Exposure): number =>
    (podSelector ? 2 : 0) + (namespaceSelector ? 1 : 0);
  return [
    ...(everywhere.possible.isEmpty ? [] : [{ from: 'cluster' as const, ...formatAccess(everywhere) }]),
    ...inSome.sort((a, b) => demands(a) - demands(b)),
  ];
}

function entriesOf(admissions: readonly Admission[], everywhere: Access): Exposure[] {
  return admissions.flatMap(({ labels, access, unproved }) => {
    const wider = admissions.filter((other) => other.labels !== labels && other.labels.covers(labels));
    const own = beyond(access, wider.map((it) => it.access).reduce(joined, everywhere));
    return (own.possible.isEmpty ? [] : selectable(labels)).map((box): Exposure => {
      const { namespaceSelector, podSelector } = flowsOf(box).from;
      return {
        from: 'namespaces',
        ...(namespaceSelector && { namespaceSelector: describeSelector(namespaceSelector) }),
        ...(podSelector && { podSelector: describeSelector(podSelector) }),
        ...formatAccess(own),
        ...(unproved && { unproved }),
      };
    });
  });
}

/** No one selector lets a label be absent or else have one of a few values. */
function selectable(box: Box): Box[] {
  const absent = Values.of(ABSENT);
  const mixed = [...box.bounds].find(
    ([, it]) => it instanceof Values && it.isFinite && it.has(ABSENT) && !absent.covers(it),
  );
  if (!mixed) return [box];
  const [dimension, values] = mixed;
  return [values.minus(absent), absent].flatMap((part) => selectable(box.with(dimension, part)));
}

function beyond(access: Access, wider: Access): Access {
  const allowed = access.allowed.minus(wider.allowed);
  return { allowed, possible: allowed.or(access.possible.minus(wider.possible)) };
}
