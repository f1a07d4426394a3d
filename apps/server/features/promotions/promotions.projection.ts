import { isActive, type LoggedPromotionEvent, promotions, promotionStatus } from '#domain';
import type { PromotionState, Traveller } from '#domain';
import type { Projection, Recorded, Rows, Transaction } from '#event-store';
import { Projects } from '../../platform/index.ts';

export function travellerIn({ id, state, arrivals }: Rows.Promotion): Traveller {
  return { id, state: JSON.parse(state) as PromotionState, arrivals: arrivals as Traveller['arrivals'] };
}

@Projects()
export class PromotionsProjection implements Projection<LoggedPromotionEvent> {
  readonly name = 'promotions';
  readonly version = 1;

  async reset(tx: Transaction): Promise<void> {
    await tx.promotion.deleteMany();
  }

  async apply(tx: Transaction, recorded: Recorded<LoggedPromotionEvent>): Promise<void> {
    const { event, stream, streamVersion, position } = recorded;
    if (!stream.startsWith(`${promotions.name}/`)) return;
    const id = event.promotion;
    const row = await tx.promotion.findUnique({ where: { id } });
    const before = row && travellerIn(row);
    const state = promotions.evolve(before?.state ?? promotions.initial, event);
    const arrives = event.type === 'PromotionArrived' || event.type === 'PromotionFoundInPlace';
    const columns = {
      state: JSON.stringify(state),
      streamVersion,
      status: promotionStatus(state),
      active: isActive(state),
      changes: [...new Set(state.steps.map(({ change }) => change))],
      arrivals: { ...before?.arrivals, ...(arrives && { [event.cluster]: position }) },
    };
    await tx.promotion.upsert({ where: { id }, create: { id, ...columns }, update: columns });
  }
}
