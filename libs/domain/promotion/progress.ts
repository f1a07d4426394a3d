// How an order moves a promotion on. A job asks again and again, so what is not due yet gives no event.
import type { ChangeState } from '../change/state.ts';
import { statusOf } from '../change/state.ts';
import { Refusal } from '../refusal.ts';
import { orderOf, type PromotionOrder, soakMs, stagesFrom } from './order.ts';
import { isActive, type PromotionEvent, type PromotionState, type Step, stepIn, type Stop } from './state.ts';

/** How far the cluster is with the policies of a step that has arrived. */
export type Uptake = 'on-its-way' | 'in-force' | 'failed' | 'drifted';

/** All outside a promotion that its next move depends on, for the cluster that it is at. */
export interface Circumstances {
  readonly orders: readonly PromotionOrder[];
  /** The change of its step there. */
  readonly change: ChangeState;
  /** Absent if the cluster has been deleted. */
  readonly uptake: Uptake | undefined;
  /** An earlier promotion of one of its policies, which has yet to reach the next cluster. */
  readonly behind?: number;
  /** For a revert, the promotion of what it reverts. */
  readonly original?: PromotionState;
  readonly now: Date;
}

export type Move =
  | { readonly kind: 'wait'; readonly for: 'people' | 'delivery' | 'turn' }
  | { readonly kind: 'wait'; readonly for: 'soak'; readonly until: Date }
  | { readonly kind: 'record'; readonly event: PromotionEvent }
  | { readonly kind: 'promote'; readonly to: string };

const FOR_PEOPLE: Move = { kind: 'wait', for: 'people' };

export function nextMove(promotion: PromotionState, circumstances: Circumstances): Move {
  if (!isActive(promotion)) return FOR_PEOPLE;
  const { orders, change, uptake, behind, original, now } = circumstances;
  const { stop, at } = promotion;
  const step = stepIn(promotion, at!)!;
  const { cluster } = step;
  const [stage, ...later] = stagesFrom(orders, cluster);
  const [next] = later;
  const record = (event: PromotionEvent): Move => ({ kind: 'record', event });
  if (!stage) return record({ type: 'PromotionEnded', cluster, outcome: 'left-order' });

  const failure = failureOf(promotion, step, circumstances);
  if (failure) return failure.cause === stop?.cause ? FOR_PEOPLE : record({ type: 'PromotionStopped', ...failure });
  if (stop) {
    const isMended = resumesByItself(stop) && statusOf(change) !== 'evaluating';
    return isMended ? record({ type: 'PromotionResumed', cluster }) : FOR_PEOPLE;
  }
  if (!step.arrived) return FOR_PEOPLE;
  if (uptake !== 'in-force') return { kind: 'wait', for: 'delivery' };
  if (!next) return record({ type: 'PromotionEnded', cluster, outcome: 'completed' });
  // A revert goes only as far as what it reverts has gone, which by hand may be past a cluster that it never reached.
  if (behind === undefined && original?.at !== undefined && !later.some((it) => stepIn(original, it.cluster)?.arrived))
    return record({ type: 'PromotionEnded', cluster, outcome: 'completed' });
  if (!step.soakingSince) return record({ type: 'SoakBegan', cluster, at: now.toISOString() });

  const until = new Date(Date.parse(step.soakingSince) + soakMs(stage));
  if (until > now) return { kind: 'wait', for: 'soak', until };
  return behind === undefined ? { kind: 'promote', to: next.cluster } : { kind: 'wait', for: 'turn' };
}

/** Mending or waiving is already a person's decision to go on. A cluster that recovers by itself is not. */
export function resumesByItself({ cause }: Stop): boolean {
  return cause === 'blocked' || cause === 'conflict';
}

function failureOf({ steps }: PromotionState, step: Step, { change, uptake }: Circumstances): Stop | undefined {
  const reverted = steps.find(({ revertedBy }) => revertedBy !== undefined);
  if (reverted) return { cluster: reverted.cluster, cause: 'reverted', change: reverted.change };
  const { cluster } = step;
  if (!uptake) return { cluster, cause: 'refused', detail: `Cluster ${cluster} has been deleted.` };
  const cause = step.arrived ? uptake : reviewOf(change);
  if (cause === 'in-force' || cause === 'on-its-way' || cause === 'in-review') return undefined;
  return { cluster, cause, ...(!step.inPlace && { change: step.change }) };
}

/** Where a promoted change stands that has not merged. */
export function reviewOf(change: ChangeState): 'in-review' | 'blocked' | 'conflict' | 'rejected' | 'withdrawn' {
  const status = statusOf(change);
  if (status === 'blocked') return change.evaluation!.conflicts.length > 0 ? 'conflict' : status;
  return status === 'rejected' || status === 'withdrawn' ? status : 'in-review';
}

/** A promotion with the positions in the log at which it arrived in each cluster. */
export interface Traveller {
  readonly id: number;
  readonly state: PromotionState;
  readonly arrivals: Readonly<Record<string, number>>;
}

/** The first promotion that this one would overtake by going from one cluster to a later one of the same order. */
export function aheadOf(
  { state, arrivals }: Omit<Traveller, 'id'>,
  [from, to]: readonly [string, string],
  others: readonly Traveller[],
): Traveller | undefined {
  const arrivalOf = (other: Traveller): number => other.arrivals[from] ?? Infinity;
  const own = new Set(state.policies);
  return others
    .filter((other) => isActive(other.state) && arrivalOf(other) < (arrivals[from] ?? 0))
    .filter((other) => !stepIn(other.state, to)?.arrived && other.state.policies.some((policy) => own.has(policy)))
    .sort((a, b) => arrivalOf(a) - arrivalOf(b))[0];
}

/** A change that was closed or reverted is proposed anew, from the cluster before. Otherwise the soak starts again. */
export function resumePromotion(promotion: PromotionState, orders: readonly PromotionOrder[]): PromotionEvent[] {
  const { stop, ended } = promotion;
  const at = requireOrdered(promotion);
  if (ended ? ended.outcome !== 'cancelled' : !stop) return [];
  if (stop?.cause !== 'rejected' && stop?.cause !== 'withdrawn' && stop?.cause !== 'reverted')
    return [{ type: 'PromotionResumed', cluster: at }];

  const clusters = orderOf(orders, stop.cluster)?.stages.map(({ cluster }) => cluster) ?? [];
  const before = clusters.slice(0, clusters.indexOf(stop.cluster)).findLast((it) => stepIn(promotion, it)?.arrived);
  if (before !== undefined && stop.cluster !== promotion.steps[0]!.cluster)
    return [{ type: 'PromotionResumed', cluster: before, retry: stop.cluster }];
  const happened = `The change was ${stop.cause} in ${stop.cluster}, and no earlier cluster of its order has it.`;
  throw new Refusal('conflict', 'cannot-resume', happened, 'Submit it again, or cancel this promotion.');
}

/** A change that is open stays open, and what has merged stays merged. */
export function cancelPromotion(promotion: PromotionState, word: { by: string; text: string }): PromotionEvent[] {
  const cluster = requireOrdered(promotion);
  return promotion.ended ? [] : [{ type: 'PromotionEnded', cluster, outcome: 'cancelled', ...word }];
}

function requireOrdered({ at }: PromotionState): string {
  if (at !== undefined) return at;
  const remedy = 'Carry it to another cluster with `tierline change promote`.';
  throw new Refusal('conflict', 'not-in-order', 'No order is carrying this change.', remedy);
}
