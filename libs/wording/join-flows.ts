import { groupBy, requirementsOf, type Flows } from '#engine';
import type { Requirement } from '#manifests';

export interface Joined<Item> {
  readonly flows: Partial<Flows>;
  readonly items: readonly [Item, ...Item[]];
}

/** Where a label stands in some flows. */
type Slot = readonly [end: 'from' | 'to', selector: 'podSelector' | 'namespaceSelector', key: string];

/**
 * Joins the items that are of one kind and whose flows are the same, or differ only in the value of one label:
 * `app=a` and `app=b` become `app in (a, b)`.
 */
export function joinFlows<Item>(
  items: readonly Item[],
  flowsOf: (item: Item) => Partial<Flows>,
  kindOf: (item: Item) => string,
): Joined<Item>[] {
  return [...groupBy(items, kindOf).values()].flatMap((ofKind) => {
    const same = groupBy(ofKind, (item) => JSON.stringify(flowsOf(item)));
    const groups = Array.from(same.values(), (alike): Joined<Item> => ({ flows: flowsOf(alike[0]), items: alike }));
    const slots = new Map(groups.flatMap(({ flows }) => slotsOf(flows)).map((slot) => [slot.join(), slot]));
    return [...slots.values()].reduce(joinedAt, groups);
  });
}

function slotsOf(flows: Partial<Flows>): Slot[] {
  return (['podSelector', 'namespaceSelector'] as const).flatMap((selector) =>
    (['from', 'to'] as const).flatMap((end) =>
      requirementsOf(flows[end]?.[selector]).flatMap((it): Slot[] =>
        it.operator === 'In' ? [[end, selector, it.key]] : [],
      ),
    ),
  );
}

function joinedAt<Item>(groups: Joined<Item>[], [end, selector, key]: Slot): Joined<Item>[] {
  const requirements = (flows: Partial<Flows>): Requirement[] => requirementsOf(flows[end]?.[selector]);
  const withValues = (flows: Partial<Flows>, values: readonly string[]): Partial<Flows> => {
    const matchExpressions = requirements(flows).map((it) =>
      it.key === key && it.operator === 'In' ? { ...it, values } : it,
    );
    return { ...flows, [end]: { ...flows[end], [selector]: { matchExpressions } } };
  };
  const valuesOf = ({ flows }: Joined<Item>): readonly string[] =>
    requirements(flows).flatMap((it) => (it.key === key && it.operator === 'In' ? it.values : []));

  const alike = groupBy(groups, (it) => (valuesOf(it).length > 0 ? JSON.stringify(withValues(it.flows, [])) : it));
  return Array.from(alike.values(), ([first, ...others]) => {
    if (others.length === 0) return first;
    const values = [...new Set([first, ...others].flatMap(valuesOf))];
    return { flows: withValues(first.flows, values), items: [...first.items, ...others.flatMap(({ items }) => items)] };
  });
}
