import type { ChangeState } from '../change/state.ts';

export type StopCause =
  | 'blocked'
  | 'conflict'
  | 'rejected'
  | 'withdrawn'
  | 'failed'
  | 'drifted'
  | 'reverted'
  /** No change could be opened in the cluster. */
  | 'refused';

export interface Stop {
  readonly cluster: string;
  readonly cause: StopCause;
  /** The promotion's change in that cluster, if it has one. */
  readonly change?: number;
  /** The words of the refusal. */
  readonly detail?: string;
}

/** What has become of a promotion in one cluster. */
export interface Step {
  readonly cluster: string;
  /** Its change here. Where the edit was already in place, the change that would have been carried. */
  readonly change: number;
  readonly inPlace?: true;
  /** The cluster's merged policies have the edit. */
  readonly arrived?: true;
  readonly soakingSince?: string;
  readonly revertedBy?: number;
}

export type PromotionEnding = 'completed' | 'cancelled' | 'left-order';

/** One edit on its way through the clusters. It has the number of the change that it began as. Plain JSON. */
export interface PromotionState {
  /** The first is where it began. */
  readonly steps: readonly Step[];
  /** Those that it has edited in any cluster. */
  readonly policies: readonly string[];
  /** The cluster that its order has brought it to. Absent while it has only been promoted by hand. */
  readonly at?: string;
  readonly stop?: Stop;
  readonly ended?: { readonly outcome: PromotionEnding; readonly by?: string; readonly text?: string };
}

export type PromotionEvent = { readonly cluster: string } & (
  | { readonly type: 'PromotionArrived'; readonly change: number; readonly policies: readonly string[] }
  | { readonly type: 'PromotionFoundInPlace'; readonly source: number }
  | { readonly type: 'ChangePromoted'; readonly change: number; readonly source: Pick<Step, 'cluster' | 'change'> }
  | { readonly type: 'PromotionAdvanced' }
  | { readonly type: 'SoakBegan'; readonly at: string }
  | { readonly type: 'PromotionReverted'; readonly change: number; readonly revert: number }
  | ({ readonly type: 'PromotionStopped' } & Stop)
  /** With `retry`, its change in that cluster is given up, so that another is opened. */
  | { readonly type: 'PromotionResumed'; readonly retry?: string }
  | ({ readonly type: 'PromotionEnded' } & NonNullable<PromotionState['ended']>)
);

export type LoggedPromotionEvent = PromotionEvent & { readonly promotion: number };

export const promotions = {
  name: 'promotion',
  initial: { steps: [], policies: [] } as PromotionState,
  evolve(this: void, promotion: PromotionState, event: PromotionEvent): PromotionState {
    const { cluster } = event;
    switch (event.type) {
      case 'PromotionArrived': {
        const policies = [...new Set([...promotion.policies, ...event.policies])].sort();
        return withStep({ ...promotion, policies }, { cluster, change: event.change, arrived: true });
      }
      case 'PromotionFoundInPlace':
        return withStep(promotion, { cluster, change: event.source, inPlace: true, arrived: true });
      case 'ChangePromoted': {
        const begun = promotion.steps.length > 0 ? promotion : withStep(promotion, { ...event.source, arrived: true });
        const stop = begun.stop?.cluster === cluster ? undefined : begun.stop;
        return withStep({ ...begun, stop }, { cluster, change: event.change });
      }
      case 'PromotionAdvanced':
        return { ...promotion, at: cluster, stop: undefined };
      case 'SoakBegan':
        return amended(promotion, cluster, { soakingSince: event.at });
      case 'PromotionReverted':
        return amended(promotion, cluster, { revertedBy: event.revert });
      case 'PromotionStopped': {
        const { cause, change, detail } = event;
        const stopped = { ...promotion, stop: { cluster, cause, change, detail } };
        // Time in which the cluster did not hold the change is no soak.
        const isInterrupted = cause === 'failed' || cause === 'drifted';
        return isInterrupted ? amended(stopped, cluster, { soakingSince: undefined }) : stopped;
      }
      case 'PromotionResumed': {
        const steps = promotion.steps.filter((step) => step.cluster !== event.retry);
        return { ...promotion, steps, at: cluster, stop: undefined, ended: undefined };
      }
      case 'PromotionEnded': {
        const ended = { ...promotion, ended: { outcome: event.outcome, by: event.by, text: event.text } };
        // Nothing watches it until it is resumed, so a failure in that time would count as soak.
        return event.outcome === 'cancelled' ? amended(ended, cluster, { soakingSince: undefined }) : ended;
      }
    }
  },
};

export function promotionIdOf({ id, promotedFrom }: ChangeState): number {
  return promotedFrom?.promotion ?? id;
}

export function stepIn({ steps }: PromotionState, cluster: string): Step | undefined {
  return steps.find((step) => step.cluster === cluster);
}

export type PromotionStatus = 'by-hand' | 'under-way' | 'stopped' | PromotionEnding;

export function promotionStatus({ at, stop, ended }: PromotionState): PromotionStatus {
  if (at === undefined) return 'by-hand';
  return ended?.outcome ?? (stop ? 'stopped' : 'under-way');
}

/** Whether an order still has to look after it. A reverted one holds up nothing, or its revert could not follow it. */
export function isActive({ at, stop, ended }: PromotionState): boolean {
  return at !== undefined && !ended && stop?.cause !== 'reverted';
}

function withStep(promotion: PromotionState, step: Step): PromotionState {
  const { steps } = promotion;
  const index = steps.findIndex(({ cluster }) => cluster === step.cluster);
  return { ...promotion, steps: index < 0 ? [...steps, step] : steps.with(index, step) };
}

function amended(promotion: PromotionState, cluster: string, fields: Partial<Step>): PromotionState {
  return withStep(promotion, { ...stepIn(promotion, cluster)!, ...fields });
}
