// The potential covers any pod, yet an approver also saw which of today's it takes in. Labels can widen that.
import { isDeepStrictEqual } from 'node:util';
import type { Inventory, Labels, Pod, Workload } from '#manifests';
import { groupBy, memo } from '../memo.ts';
import { compileTogether, type Edit, type Model } from '../model.ts';
import { overlay, restrict } from '../rows/cells.ts';
import type { Access } from '../rows/tiers.ts';
import { labelOf, requirementsOf } from '../selectors.ts';
import { NO_PORTS } from '../sets/ports.ts';
import { splitCriteriaOf } from '../terms/split-criteria.ts';
import { differingLabelKeys, Likeness, likest, type PodLike } from '../topology/alike.ts';
import type { Endpoint } from '../topology/endpoint.ts';
import { podGroupsOf, qualifiedName, type PodGroup } from '../topology/pod-groups.ts';
import type { SplitCriteria } from '../topology/split-criteria.ts';
import { setOf } from '../topology/topology.ts';
import { propose } from './impact.ts';

/**
 * Whether an edit opens more than it would if everything that was there `then` still had the labels that it had. Both
 * are judged on today's pods and policies, so restarts, new workloads and other merges make no difference.
 */
export function widenedByRelabelling(then: Inventory, model: Model, edit: Edit): boolean {
  if (then === model.inventory) return false;
  const { state } = model;
  const criteria = splitCriteriaOf([...state.policies, ...(edit.put ?? [])]);
  const inventory = withLabelsOf(then, state.inventory, criteria);
  if (!inventory) return false;

  const [is, was] = compileTogether([state, { ...state, inventory }], criteria).map((it) => propose(it, edit).opened);
  const [namespaces, nodes] = [then.namespaces, then.nodes].map((list) => new Set(list.map(({ name }) => name)));
  const wasThere = (end: Endpoint): boolean =>
    end.type === 'range' || (end.type === 'node' ? nodes!.has(end.name) : namespaces!.has(end.namespace));
  const lasting = setOf(is!.topology.endpoints.filter(wasThere));
  const openedThen = new Map(Array.from(was!.wholeColumns(), ({ destination, cells }) => [destination.index, cells]));
  for (const { destination, cells } of is!.filter({ to: lasting }).wholeColumns()) {
    const gains = overlay(restrict(cells, lasting), openedThen.get(destination.index) ?? [], beyond);
    if (gains.some(({ access }) => !access.possible.isEmpty)) return true;
  }
  return false;
}

function beyond(now: Access, then: Access): Access {
  return { allowed: NO_PORTS, possible: now.possible.minus(then.possible) };
}

/** Nothing if that changes no label that a policy may read. */
function withLabelsOf(then: Inventory, now: Inventory, criteria: SplitCriteria): Inventory | undefined {
  const likeness = new Likeness(criteria);
  const namespaceKeys = new Set(
    criteria.selections.flatMap((it) => requirementsOf(it.namespaceSelector).map(({ key }) => key)),
  );
  let changed = false;
  const relabelled = <T extends { readonly labels: Labels }>(
    item: T,
    labels: Labels | undefined,
    isRead: (key: string) => boolean,
  ): T => {
    if (!labels || labels === item.labels || isDeepStrictEqual(labels, item.labels)) return item;
    const keys = Object.keys({ ...labels, ...item.labels });
    changed ||= keys.some((key) => isRead(key) && labelOf(labels, key) !== labelOf(item.labels, key));
    return { ...item, labels };
  };
  const [namespaces, nodes] = [then.namespaces, then.nodes].map(
    (list) => new Map(list.map((it) => [it.name, it.labels])),
  );
  const podLabels = formerLabels(then, now, likeness);
  const asItWas = <T extends Pod | Workload>(pod: T): T =>
    relabelled(pod, podLabels.get(pod), (key) => likeness.readsLabel(key));
  const inventory = {
    ...now,
    namespaces: now.namespaces.map((it) => relabelled(it, namespaces!.get(it.name), (key) => namespaceKeys.has(key))),
    nodes: now.nodes.map((it) => relabelled(it, nodes!.get(it.name), () => true)),
    pods: now.pods.map(asItWas),
    workloads: now.workloads.map(asItWas),
  };
  return changed ? inventory : undefined;
}

/** For the pods and templates of each workload that was there then. */
function formerLabels(then: Inventory, now: Inventory, likeness: Likeness): Map<object, Labels> {
  const namespaces = groupBy([...then.namespaces, ...now.namespaces], ({ name }) => name);
  const labels = new Map<object, Labels>();
  for (const { namespace, members, former } of successionsBetween(then, now)) {
    const home = { namespace, labels: namespaces.get(namespace)?.map((it) => it.labels) ?? [{}] };
    const traits = likeness.traitsAmong([...former, ...members].map(byLabelsAlone), home);
    for (const [member, predecessor] of predecessors(members, former, (it) => traits(byLabelsAlone(it)))) {
      labels.set(member, predecessor.labels);
    }
  }
  return labels;
}

type Member = PodLike & { readonly name?: string };

/** A workload's members as they are, and as they were. */
interface Succession {
  readonly namespace: string;
  readonly members: readonly Member[];
  readonly former: readonly Member[];
}

// Every open change of a cluster asks about the same few pairs of inventories.
const successions = new WeakMap<Inventory, WeakMap<Inventory, readonly Succession[]>>();

/** Only those in which some label differs. */
function successionsBetween(then: Inventory, now: Inventory): readonly Succession[] {
  const groupsOf = (inventory: Inventory): PodGroup[] => Object.values(podGroupsOf(inventory)).flat();
  const since = memo(successions, now, () => new WeakMap());
  return memo(since, then, () => {
    const earlier = groupBy(groupsOf(then), qualifiedName);
    return groupsOf(now).flatMap((group) => {
      const [members, former] = [membersOf(group), earlier.get(qualifiedName(group))?.flatMap(membersOf)];
      const differs = former && differingLabelKeys([...former, ...members]).length > 0;
      return differs ? { namespace: group.namespace, members, former } : [];
    });
  });
}

function membersOf({ pods, template }: PodGroup): readonly Member[] {
  return pods.length > 0 ? pods : [template];
}

function byLabelsAlone({ labels }: Member): PodLike {
  return { labels, ports: [] };
}

/**
 * A pod that has kept its name is its own predecessor. A new one takes the place of a kind of pod that is gone, as when
 * a rollout turns every replica into a canary, and otherwise is one more of the kind that it is most like.
 */
function predecessors(
  members: readonly Member[],
  former: readonly Member[],
  kindOf: (it: Member) => string,
): [Member, Member][] {
  const [byName, byKind] = [groupBy(former, ({ name }) => name), groupBy(former, kindOf)];
  const present = new Set(members.map((it) => kindOf(byName.get(it.name)?.[0] ?? it)));
  const gone = [...byKind.keys()].filter((kind) => !present.has(kind));
  const likestKind = (it: Member): string => likest(gone.length > 0 ? gone : byKind.keys(), kindOf(it));
  return members.map((it) => [it, (byName.get(it.name) ?? byKind.get(likestKind(it))!)[0]]);
}
