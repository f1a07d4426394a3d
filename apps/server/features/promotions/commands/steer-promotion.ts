import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { PromotionState } from '#domain';
import { cancelPromotion, nextMove, promotionIdOf, Refusal, resumePromotion } from '#domain';
import { EventStore, type Receipt } from '#event-store';
import { STOP_WORDS } from '#wording';
import { CommandOf } from '../../../core/api/index.ts';
import { appendToPromotion, loadPromotion } from '../../../core/promotions/log.ts';
import { loadOrders } from '../../../core/promotions/orders.ts';
import { requireView } from '../../changes/actions.ts';
import { loadChange } from '../../changes/log.ts';
import { promotionView } from '../queries/view.ts';
import { maySteer } from '../rights.ts';
import { Survey } from '../survey.ts';

/** Lets a stopped or cancelled promotion go on, or stops one for good. Any of its changes names it. */
export class SteerPromotion extends CommandOf<{ id: number; action: 'resume' | 'cancel'; reason?: string }, Receipt> {}

@CommandHandler(SteerPromotion)
export class SteerPromotionHandler implements ICommandHandler<SteerPromotion> {
  constructor(
    private readonly store: EventStore,
    private readonly survey: Survey,
  ) {}

  execute({ context, id, action, reason = '' }: SteerPromotion): Promise<Receipt> {
    const { caller } = context;
    return this.store.execute(context, async (work) => {
      const change = await loadChange(work, id);
      requireView(caller, change, 'whole');
      const promotionId = promotionIdOf(change);
      const promotion = await loadPromotion(work, promotionId);
      // One answer for both, since the second would tell of a cluster that the caller may not see.
      if (!maySteer(caller, promotion) || !promotionView(caller, await this.survey.one(promotionId, promotion))) {
        const happened = `No order is carrying change ${id}, or it stands where you cannot edit its policies.`;
        throw new Refusal('conflict', 'not-in-order', happened, `See \`tierline promotion show ${id}\`.`);
      }
      const events =
        action === 'cancel'
          ? cancelPromotion(promotion, { by: caller.user, text: reason })
          : resumePromotion(promotion, await loadOrders(work));
      const after = await appendToPromotion(work, promotionId, events);
      const { stop, ended } = promotion;
      if (action === 'resume' && stop && !ended) await this.requireWayClear(promotionId, after, stop.cluster);
    });
  }

  /** The job would stop it again at once. A failure elsewhere is left to the job, since the caller may not see that cluster. */
  private async requireWayClear(id: number, state: PromotionState, cluster: string): Promise<void> {
    const move = nextMove(state, (await this.survey.one(id, state)).circumstances!);
    const event = move.kind === 'record' ? move.event : undefined;
    if (event?.type !== 'PromotionStopped' || event.cluster !== cluster) return;
    const happened = `It is still stopped in ${cluster}: ${STOP_WORDS[event.cause]}.`;
    throw new Refusal('conflict', 'still-stopped', happened, 'Mend that first, or cancel the promotion.');
  }
}
