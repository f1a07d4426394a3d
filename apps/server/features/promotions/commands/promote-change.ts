import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Actor, ChangeState, PromotionState } from '#domain';
import { aheadOf, promotionIdOf, Refusal, stagesFrom, stepIn } from '#domain';
import { EventStore, type Receipt } from '#event-store';
import { isParty } from '../../../core/access/involvement.ts';
import { CommandOf } from '../../../core/api/index.ts';
import { loadCluster } from '../../../core/clusters/log.ts';
import { appendToPromotion, loadPromotion } from '../../../core/promotions/log.ts';
import { loadOrders } from '../../../core/promotions/orders.ts';
import { Projector } from '../../../platform/index.ts';
import { requireView } from '../../changes/actions.ts';
import { loadChange } from '../../changes/log.ts';
import { Proposals } from '../../changes/proposals.ts';
import { Promoter } from '../promoter.ts';
import { requireRightIn } from '../rights.ts';
import { Survey } from '../survey.ts';

/** Its result is the number of the change that the cluster already has of it, or else of a new one. */
export class PromoteChange extends CommandOf<{ id: number; to: string }, Receipt<number>> {}

@CommandHandler(PromoteChange)
export class PromoteChangeHandler implements ICommandHandler<PromoteChange> {
  constructor(
    private readonly store: EventStore,
    private readonly projector: Projector,
    private readonly proposals: Proposals,
    private readonly promoter: Promoter,
    private readonly survey: Survey,
  ) {}

  execute({ context, id, to }: PromoteChange): Promise<Receipt<number>> {
    const { caller } = context;
    return this.store.execute(context, async (work) => {
      const source = await loadChange(work, id);
      requireView(caller, source, 'whole');
      const policies = [...(await this.promoter.editsOf(source)).keys()];
      for (const cluster of [source.cluster, to]) {
        requireRightIn(caller, 'propose', cluster, policies);
        await loadCluster(this.store, cluster);
      }
      const promotionId = promotionIdOf(source);
      const promotion = await loadPromotion(work, promotionId);
      if (to === source.cluster || to === promotion.steps[0]?.cluster) {
        const happened = `Change ${id} comes from cluster ${to}.`;
        throw new Refusal('invalid', 'same-cluster', happened, 'Name another cluster with --to.');
      }
      await this.projector.caughtUp();
      const standing = await this.promoter.standingIn(promotion, to);
      if (standing) return standing.id;

      const later = stagesFrom(await loadOrders(work), source.cluster).map(({ cluster }) => cluster);
      if (later.includes(to)) await this.requireTurn(caller, source, to);
      const carried = await this.promoter.carry(source, to);
      if (!carried) {
        const happened = `Cluster ${to} already is as change ${id} would have it.`;
        throw new Refusal('conflict', 'nothing-to-change', happened, 'There is nothing to promote.');
      }
      // A revert undoes what its original became there, which may reach further.
      const edited = carried.proposal.edits.map(({ policy }) => policy);
      requireRightIn(caller, 'propose', to, edited);
      await this.proposals.requireRoom(caller, to, carried.proposal);
      const change = await this.promoter.open(work, source, carried, caller);
      if (takesOrdersPlace(promotion, later, to))
        await appendToPromotion(work, promotionId, [{ type: 'PromotionAdvanced', cluster: to }]);
      return change;
    });
  }

  private async requireTurn(caller: Actor, source: ChangeState, to: string): Promise<void> {
    const own = await this.survey.find(promotionIdOf(source));
    const ahead = own && aheadOf(own, [source.cluster, to], await this.survey.active());
    if (!ahead) return;
    const other = await loadChange(this.store, stepIn(ahead.state, source.cluster)?.change ?? ahead.id);
    const name = isParty(caller, other) ? `Change ${other.id}` : 'Another change';
    throw new Refusal(
      'conflict',
      'would-overtake',
      `${name} edited one of the same policies before change ${source.id}, and has not reached ${to} yet.`,
      'Get that one merged there first, or cancel its promotion.',
    );
  }
}

/** Whether this is the step that the order would take next, or a new try at the one that stopped it. */
function takesOrdersPlace({ at, stop, ended }: PromotionState, [from, next]: readonly string[], to: string): boolean {
  return at !== undefined && !ended && ((at === from && next === to) || at === to || stop?.cluster === to);
}
