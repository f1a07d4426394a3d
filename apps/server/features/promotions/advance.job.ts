import type { PromotionEvent } from '#domain';
import { nextMove, Refusal, stagesFrom, stepIn, SYSTEM_USER } from '#domain';
import { EventStore, type Work } from '#event-store';
import { appendToPromotion, loadPromotion } from '../../core/promotions/log.ts';
import { loadOrders } from '../../core/promotions/orders.ts';
import { Job, type JobHandler, type OwedJob, SYSTEM } from '../../platform/index.ts';
import { decideOnChange } from '../changes/log.ts';
import { type Carried, Promoter } from './promoter.ts';
import { Survey, type Surveyed } from './survey.ts';

/** Takes each promotion through its order, one move at a time. The end of a soak is found by the sweep. */
@Job()
export class AdvancePromotions implements JobHandler<{ promotion: number }> {
  readonly name = 'promote';
  readonly wakeOn = [
    'ChangeEvaluated',
    'ChangeMerged',
    'ChangeRejected',
    'ChangeWithdrawn',
    'FindingWaived',
    'RevisionExported',
    'PoliciesObserved',
    'PromotionOrderSet',
    'PromotionOrderDeleted',
    'PromotionAdvanced',
    'PromotionStopped',
    'PromotionResumed',
    'PromotionEnded',
    'SoakBegan',
  ];

  constructor(
    private readonly store: EventStore,
    private readonly survey: Survey,
    private readonly promoter: Promoter,
  ) {}

  async owed(): Promise<OwedJob<{ promotion: number }>[]> {
    const active = await this.survey.of(await this.survey.active());
    return active
      .filter(({ state, circumstances }) => nextMove(state, circumstances!).kind !== 'wait')
      .map(({ id, state }) => ({ id: String(id), data: { promotion: id }, fairness: state.at }));
  }

  async run({ promotion: id }: { promotion: number }): Promise<void> {
    while (await this.move(id));
  }

  /** Says whether there was a move to make. It commits only if the promotion and the orders are as they were read. */
  private async move(id: number): Promise<boolean> {
    const { result } = await this.store.execute(SYSTEM, async (work) => {
      const state = await loadPromotion(work, id);
      await loadOrders(work);
      const promotion = await this.survey.one(id, state);
      const move = nextMove(state, promotion.circumstances!);
      if (move.kind === 'wait') return false;
      const events = move.kind === 'record' ? [move.event] : await this.promote(work, promotion, move.to);
      const after = await appendToPromotion(work, id, events);
      if (after.stop?.cause === 'reverted') await this.withdrawOpen(work, promotion);
      return true;
    });
    return result;
  }

  private async promote(work: Work, { state, circumstances }: Surveyed, cluster: string): Promise<PromotionEvent[]> {
    const source = circumstances!.change;
    const advanced = { type: 'PromotionAdvanced', cluster } as const;
    let carried: Carried | undefined;
    try {
      if (await this.promoter.standingIn(state, cluster)) return [advanced];
      carried = await this.promoter.carry(source, cluster);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return [{ type: 'PromotionStopped', cluster, cause: 'refused', detail: `${error.message} ${error.remedy}` }];
    }
    if (!carried) return [{ type: 'PromotionFoundInPlace', cluster, source: source.id }, advanced];
    await this.promoter.open(work, source, carried, { user: SYSTEM_USER, issuers: [] });
    return [advanced];
  }

  /** Left open, one could merge after the revert has passed its cluster by. Those promoted ahead by hand count too. */
  private async withdrawOpen(work: Work, { state, orders }: Surveyed): Promise<void> {
    const text = 'It was reverted in a cluster that it came through.';
    const steps = stagesFrom(orders, state.at!).flatMap(({ cluster }) => stepIn(state, cluster) ?? []);
    for (const { change } of steps)
      await decideOnChange(work, change, ({ outcome }) =>
        outcome ? [] : [{ type: 'ChangeWithdrawn', by: SYSTEM_USER, text }],
      );
  }
}
