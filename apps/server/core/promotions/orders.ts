import { ALL_ORDERS, type PromotionOrder, type PromotionOrderEvent, promotionOrders } from '#domain';
import type { Work } from '#event-store';
import { loadCluster } from '../clusters/log.ts';

export function loadOrders(from: Pick<Work, 'load'>): Promise<readonly PromotionOrder[]> {
  return from.load(promotionOrders, ALL_ORDERS);
}

/** Appends what `decide` makes of the orders, and gives those events. An order that is set names only clusters that exist. */
export async function decideOnOrders(
  work: Work,
  decide: (orders: readonly PromotionOrder[]) => readonly PromotionOrderEvent[],
): Promise<readonly PromotionOrderEvent[]> {
  const events = decide(await loadOrders(work));
  const stages = events.flatMap((event) => (event.type === 'PromotionOrderSet' ? event.order.stages : []));
  for (const { cluster } of stages) await loadCluster(work, cluster);
  work.append(promotionOrders, ALL_ORDERS, events);
  return events;
}
