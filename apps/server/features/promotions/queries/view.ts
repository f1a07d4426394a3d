import type { Promotion, PromotionStep } from '#contracts';
import type { Actor, Move, Stop } from '#domain';
import { nextMove, orderOf, promotionStatus, reviewOf, scopeOf, seesCluster, stagesFrom } from '#domain';
import { sentence, STOP_WORDS } from '#wording';
import { seesPolicy } from '../../../core/access/disclosure.ts';
import { isParty } from '../../../core/access/involvement.ts';
import { maySteer } from '../rights.ts';
import type { Surveyed, SurveyedStep } from '../survey.ts';

const WAYS_ON: Readonly<Record<Stop['cause'], string>> = {
  blocked: 'It goes on once the change is revised, or its errors are waived.',
  conflict: 'It goes on once the change is rebased.',
  rejected: 'Resuming opens a new change there.',
  withdrawn: 'Resuming opens a new change there.',
  reverted: 'Resuming opens a new change there.',
  failed: 'Once that is mended, resuming starts the soak again.',
  drifted: 'Once that is mended, resuming starts the soak again.',
  refused: 'Once that is mended, resuming tries again.',
};

/**
 * A promotion without the clusters in which the caller has no part in it. Nothing if that leaves only the change that
 * it began as, since its mere presence would tell of the other clusters.
 */
export function promotionView(caller: Actor, promotion: Surveyed): Promotion | undefined {
  const { state, steps, orders, circumstances } = promotion;
  const { at, stop, ended } = state;
  const stepOf = (cluster: string): SurveyedStep | undefined => steps.find((step) => step.cluster === cluster);
  const ownChange = (step?: SurveyedStep): SurveyedStep | undefined => (step?.inPlace ? undefined : step);
  const sees = (cluster: string): boolean => {
    const step = ownChange(stepOf(cluster));
    if (step) return isParty(caller, step.state);
    return seesCluster(caller, cluster) && state.policies.some((it) => seesPolicy(scopeOf(caller, cluster), it));
  };

  const ahead = at === undefined || ended ? [] : stagesFrom(orders, at).map(({ cluster }) => cluster);
  const ordered = orderOf(orders, at ?? '')?.stages.map(({ cluster }) => cluster) ?? [];
  const clusters = [...new Set([...steps.map(({ cluster }) => cluster), ...ahead])].filter(sees);
  if (clusters.every((cluster) => ordered.includes(cluster)))
    clusters.sort((a, b) => ordered.indexOf(a) - ordered.indexOf(b));
  const first = steps.find((step) => !step.inPlace && sees(step.cluster));
  const seesAll = scopeOf(caller, first?.cluster ?? '').everything && ordered.every((it) => seesCluster(caller, it));
  if (!first || (clusters.length === 1 && first === steps[0] && !(seesAll && at !== undefined))) return undefined;

  const move = circumstances && nextMove(state, circumstances);
  const views = clusters.map((cluster): PromotionStep => {
    const step = stepOf(cluster);
    const stopped = !ended && stop?.cluster === cluster ? stop : undefined;
    const now = step
      ? stepView(caller, promotion, step, cluster === at ? move : undefined)
      : { state: 'ahead' as const };
    if (!stopped || now.state === stopped.cause) return { cluster, ...now };
    // A refusal may name any of its policies.
    return {
      cluster,
      ...now,
      state: stopped.cause,
      detail: maySee(caller, promotion, cluster) ? stopped.detail : undefined,
    };
  });

  const standsIn = stop?.cluster ?? at;
  const isKnown = standsIn === undefined || clusters.includes(standsIn);
  const status = promotionStatus(state);
  const isFinal = stop?.cause === 'reverted' && stop.cluster === steps[0]!.cluster;
  const actions = [
    ...((status === 'stopped' || status === 'cancelled') && !isFinal && !(status === 'stopped' && goesOnByItself(stop!))
      ? (['resume'] as const)
      : []),
    ...(status === 'stopped' || status === 'under-way' ? (['cancel'] as const) : []),
  ];
  const here = views.find(({ cluster }) => cluster === standsIn);
  return {
    change: first.change,
    title: first.state.proposal.title,
    ...(isKnown && { status, detail: standingWords(promotion, here, isFinal) }),
    steps: views,
    actions: isKnown && maySteer(caller, state) ? actions : [],
  };
}

function goesOnByItself({ cause }: Stop): boolean {
  return cause === 'blocked' || cause === 'conflict';
}

function maySee(caller: Actor, { state }: Surveyed, cluster: string): boolean {
  return state.policies.every((policy) => seesPolicy(scopeOf(caller, cluster), policy));
}

function stepView(
  caller: Actor,
  { ahead }: Surveyed,
  { change: id, inPlace, arrived, revertedBy, state, uptake, delivery }: SurveyedStep,
  move: Move | undefined,
): Omit<PromotionStep, 'cluster'> {
  const change = inPlace ? undefined : id;
  if (revertedBy) return { change, state: 'reverted', detail: `Change ${revertedBy} reverted it.` };
  if (!uptake) return { change, state: 'refused', detail: 'The cluster has been deleted.' };
  if (!arrived) return { change, state: reviewOf(state) };
  if (move?.kind === 'wait' && move.for === 'soak')
    return { change, state: 'soaking', soaksUntil: move.until.toISOString() };
  if (move?.kind === 'wait' && move.for === 'turn') {
    const other = ahead && isParty(caller, ahead) ? `change ${ahead.id}` : 'another change';
    return { change, state: 'queued', detail: `It waits for ${other}, which edited the same policy before it.` };
  }
  if (uptake === 'in-force') {
    if (!delivery?.enforcement) return { change, state: 'delivered', detail: 'No agent says whether it is enforced.' };
    return { change, state: uptake, detail: inPlace && 'The cluster already had it.' };
  }
  const noAgent = !delivery?.enforcement && 'No agent has reported on this cluster. Run one, or mark it as without.';
  return { change, state: uptake, detail: [delivery?.detail, move && noAgent].filter(Boolean).join(' ') || undefined };
}

function standingWords({ state }: Surveyed, here: PromotionStep | undefined, isFinal: boolean): string | undefined {
  const { stop, ended } = state;
  if (ended?.outcome === 'cancelled') return sentence(`Cancelled by ${ended.by}${ended.text ? `: ${ended.text}` : ''}`);
  if (ended) return ended.outcome === 'left-order' ? 'Its cluster is no longer in an order.' : undefined;
  if (!stop) return here?.detail;
  const wayOn = isFinal ? 'It holds up no other change.' : WAYS_ON[stop.cause];
  return [`Stopped in ${stop.cluster}: ${STOP_WORDS[stop.cause]}.`, here?.detail, wayOn].filter(Boolean).join(' ');
}
