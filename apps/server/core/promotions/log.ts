import type { ChangeState, LoggedPromotionEvent, PromotionEvent, PromotionState } from '#domain';
import { changes, promotionIdOf, promotions, stagesFrom, stepIn } from '#domain';
import type { Database, Work } from '#event-store';
import { loadOrders } from './orders.ts';

export function loadPromotion(from: Pick<Work, 'load'>, id: number): Promise<PromotionState> {
  return from.load(promotions, String(id));
}

/** Gives the promotion after the events. */
export function appendToPromotion(work: Work, id: number, events: readonly PromotionEvent[]): Promise<PromotionState> {
  const logged = events.map((event): LoggedPromotionEvent => ({ ...event, promotion: id }));
  return work.decide(promotions, String(id), () => logged);
}

/**
 * Appends what a merge means for promotions. It is part of the merge's transaction, so the log alone says whether a
 * change merged before its cluster had an order, and in which order two changes arrived.
 */
export async function followMerge(work: Work, db: Database, change: ChangeState): Promise<void> {
  const { id, cluster, proposal, reverts, promotedFrom } = change;
  const original = reverts === undefined ? undefined : await work.load(changes, String(reverts));
  if (original) await noteRevert(work, original, id);

  const goesOn = stagesFrom(await loadOrders(work), cluster).length > 1 && !(await staysPut(db, change, original));
  if (!goesOn && !promotedFrom) return;

  const policies = proposal.edits.map(({ policy }) => policy);
  const promotion = promotionIdOf(change);
  const { at } = await appendToPromotion(work, promotion, [
    { type: 'PromotionArrived', cluster, change: id, policies },
  ]);
  if (goesOn && at === undefined) await appendToPromotion(work, promotion, [{ type: 'PromotionAdvanced', cluster }]);
}

/** An access that was asked for, or given for a time, is for one cluster. So is the choice of a policy's owner. */
async function staysPut(db: Database, change: ChangeState, original: ChangeState | undefined): Promise<boolean> {
  const both = original ? [change, original] : [change];
  const isLocal = ({ proposal, ends }: ChangeState): boolean =>
    ends !== undefined || proposal.expiresAt !== undefined || proposal.edits.some(({ handsOver }) => handsOver);
  const where = { cluster: change.cluster, change: { in: both.map(({ id }) => id) } };
  return both.some(isLocal) || (await db.accessRequest.count({ where })) > 0;
}

async function noteRevert(work: Work, original: ChangeState, revert: number): Promise<void> {
  const { id: change, cluster } = original;
  const id = promotionIdOf(original);
  if (stepIn(await loadPromotion(work, id), cluster)?.change !== change) return;
  await appendToPromotion(work, id, [{ type: 'PromotionReverted', cluster, change, revert }]);
}
