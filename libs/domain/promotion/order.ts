import { isDeepStrictEqual } from 'node:util';
import { durationMs } from '../duration.ts';
import { Refusal } from '../refusal.ts';

export interface Stage {
  readonly cluster: string;
  /** How long a change must be in force here before it is opened in the next cluster, such as `12h`. */
  readonly soak?: string;
  /** No agent says what is enforced here, so a change counts as in force once it is exported. */
  readonly withoutAgent?: boolean;
}

/** Clusters that a change goes through one after another. A cluster is in one order at most. */
export interface PromotionOrder {
  readonly name: string;
  readonly stages: readonly Stage[];
}

export type PromotionOrderEvent =
  | { readonly type: 'PromotionOrderSet'; readonly order: PromotionOrder }
  | { readonly type: 'PromotionOrderDeleted'; readonly name: string };

/** The id of the one stream that holds every order, so that no two can take a cluster at once. */
export const ALL_ORDERS = 'all';

export const promotionOrders = {
  name: 'promotion-orders',
  initial: [] as readonly PromotionOrder[],
  evolve(this: void, orders: readonly PromotionOrder[], event: PromotionOrderEvent): readonly PromotionOrder[] {
    return event.type === 'PromotionOrderSet' ? withOrder(orders, event.order) : without(orders, event.name);
  },
};

/** Makes the orders just these. It is judged as a whole, so a cluster can move from one order to another. */
export function replaceOrders(
  orders: readonly PromotionOrder[],
  wanted: readonly PromotionOrder[],
): PromotionOrderEvent[] {
  requireDisjoint(wanted);
  const gone = orders.filter(({ name }) => !wanted.some((order) => order.name === name));
  const changed = wanted.map(canonical).filter((order) => !orders.some((it) => isDeepStrictEqual(it, order)));
  return [
    ...gone.map(({ name }) => ({ type: 'PromotionOrderDeleted', name }) as const),
    ...changed.map((order) => ({ type: 'PromotionOrderSet', order }) as const),
  ];
}

export function setOrder(orders: readonly PromotionOrder[], order: PromotionOrder): PromotionOrderEvent[] {
  return replaceOrders(orders, [...without(orders, order.name), order]);
}

export function deleteOrder(orders: readonly PromotionOrder[], name: string): PromotionOrderEvent[] {
  if (orders.some((order) => order.name === name)) return replaceOrders(orders, without(orders, name));
  const remedy = 'Check the name with `tierline order list`.';
  throw new Refusal('not-found', 'unknown-order', `There is no order named ${name}.`, remedy);
}

export function orderOf(orders: readonly PromotionOrder[], cluster: string): PromotionOrder | undefined {
  return orders.find(({ stages }) => stages.some((stage) => stage.cluster === cluster));
}

/** Every change in its order would stop at a deleted cluster, and then flow into the next one to take its name. */
export function requireInNoOrder(orders: readonly PromotionOrder[], cluster: string): void {
  const { name } = orderOf(orders, cluster) ?? {};
  if (name === undefined) return;
  throw new Refusal(
    'conflict',
    'cluster-in-order',
    `Cluster ${cluster} is in the order ${name}, whose changes would stop there. Nothing was deleted.`,
    `Take it out with \`tierline order set ${name}\`, or delete the order.`,
  );
}

/** The cluster's own stage and those after it; none if it is in no order. */
export function stagesFrom(orders: readonly PromotionOrder[], cluster: string): Stage[] {
  const stages = orderOf(orders, cluster)?.stages ?? [];
  return stages.slice(stages.findIndex((stage) => stage.cluster === cluster));
}

export function soakMs({ soak = '0s' }: Stage): number {
  return durationMs(soak);
}

function withOrder(orders: readonly PromotionOrder[], order: PromotionOrder): PromotionOrder[] {
  return [...without(orders, order.name), order].sort((a, b) => (a.name < b.name ? -1 : 1));
}

function without(orders: readonly PromotionOrder[], name: string): PromotionOrder[] {
  return orders.filter((order) => order.name !== name);
}

function canonical({ name, stages }: PromotionOrder): PromotionOrder {
  return {
    name,
    stages: stages.map(({ cluster, soak, withoutAgent }) => ({
      cluster,
      ...(soak && { soak }),
      ...(withoutAgent && { withoutAgent }),
    })),
  };
}

function requireDisjoint(orders: readonly PromotionOrder[]): void {
  const homes = new Map<string, string>();
  for (const { name, stages } of orders) {
    for (const { cluster } of stages) {
      const home = homes.get(cluster);
      if (home !== undefined) {
        const happened = `Cluster ${cluster} is already in the order ${home}, and has only one place.`;
        throw new Refusal('conflict', 'cluster-in-order', happened, 'Name it once, in one order.');
      }
      homes.set(cluster, name);
    }
  }
}
