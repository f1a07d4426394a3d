import type { Promotion, PromotionStep } from '#contracts';
import type { Actor, Move, PromotionState, Stop } from '#domain';
import { nextMove, orderOf, promotionStatus, resumesByItself, reviewOf, scopeOf, stagesFrom } from '#domain';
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

const NO_AGENT = 'No agent has reported on this cluster. Run one, or say in the order that it has none.';

/**
 * A promotion without the clusters in which the caller has no part in it. A member gets nothing if that leaves only
 * the change that it began as, since its mere presence would tell of the other clusters.
 */
export function promotionView(caller: Actor, promotion: Surveyed): Promotion | undefined {
  const { state, steps } = promotion;
  const clusters = routeOf(promotion).filter((cluster) => hasPartIn(caller, promotion, cluster));
  const first = steps.find(({ cluster, inPlace }) => !inPlace && clusters.includes(cluster));
  if (!first) return undefined;
  if (clusters.length === 1 && first === steps[0] && !scopeOf(caller, first.cluster).everything) return undefined;

  const views = clusters.map((cluster) => stepView(caller, promotion, cluster));
  const here = views.find(({ cluster }) => cluster === (state.stop?.cluster ?? state.at));
  const isKnown = here !== undefined || state.at === undefined;
  return {
    change: first.change,
    title: first.state.proposal.title,
    ...(isKnown && { status: promotionStatus(state), detail: standingWords(state, here) }),
    steps: views,
    actions: isKnown && maySteer(caller, state) ? actionsOf(state) : [],
  };
}

/** The clusters that it has been to and those that lie ahead. Any that are outside its order come first. */
function routeOf({ state: { steps, at, ended }, orders }: Surveyed): string[] {
  const ahead = at === undefined || ended ? [] : stagesFrom(orders, at);
  const ordered = orderOf(orders, at ?? '')?.stages.map(({ cluster }) => cluster) ?? [];
  const clusters = new Set([...steps, ...ahead].map(({ cluster }) => cluster));
  return [...clusters].sort((a, b) => ordered.indexOf(a) - ordered.indexOf(b));
}

function hasPartIn(caller: Actor, { state, steps }: Surveyed, cluster: string): boolean {
  const step = steps.find((it) => it.cluster === cluster && !it.inPlace);
  return step ? isParty(caller, step.state) : state.policies.some((it) => seesPolicy(scopeOf(caller, cluster), it));
}

function stepView(caller: Actor, promotion: Surveyed, cluster: string): PromotionStep {
  const { state, steps, circumstances } = promotion;
  const step = steps.find((it) => it.cluster === cluster);
  const move = circumstances && cluster === state.at ? nextMove(state, circumstances) : undefined;
  const view: PromotionStep = step
    ? { cluster, change: step.inPlace ? undefined : step.change, ...progressOf(caller, promotion, step, move) }
    : { cluster, state: 'ahead' };
  const { stop, ended, policies } = state;
  if (ended || stop?.cluster !== cluster || stop.cause === view.state) return view;
  // A refusal may name any of its policies.
  const seesAll = policies.every((policy) => seesPolicy(scopeOf(caller, cluster), policy));
  return { ...view, state: stop.cause, detail: seesAll ? stop.detail : undefined };
}

function progressOf(
  caller: Actor,
  { ahead }: Surveyed,
  { inPlace, arrived, revertedBy, state, uptake, delivery, error }: SurveyedStep,
  move: Move | undefined,
): Omit<PromotionStep, 'cluster' | 'change'> {
  if (revertedBy) return { state: 'reverted', detail: `Change ${revertedBy} reverted it.` };
  if (!uptake) return { state: 'refused', detail: 'The cluster has been deleted.' };
  if (!arrived) return { state: reviewOf(state), detail: error };
  if (move?.kind === 'wait' && move.for === 'soak') return { state: 'soaking', soaksUntil: move.until.toISOString() };
  if (move?.kind === 'wait' && move.for === 'turn') {
    const other = ahead && isParty(caller, ahead) ? `change ${ahead.id}` : 'another change';
    return { state: 'queued', detail: `It waits for ${other}, which edited the same policy before it.` };
  }
  if (uptake !== 'in-force') {
    const lacksAgent =
      !delivery?.enforcement && !delivery?.heldBack && (delivery?.export?.state ?? 'exported') === 'exported';
    return { state: uptake, detail: lacksAgent ? NO_AGENT : delivery?.detail };
  }
  const isConfirmed = delivery?.state === 'enforced' || delivery?.state === 'present';
  const unconfirmed = isConfirmed ? undefined : 'No agent has confirmed it.';
  return { state: isConfirmed ? uptake : 'delivered', detail: inPlace ? 'The cluster already had it.' : unconfirmed };
}

function isRevertedAtStart({ stop, steps }: PromotionState): boolean {
  return stop?.cause === 'reverted' && stop.cluster === steps[0]!.cluster;
}

function actionsOf(state: PromotionState): Promotion['actions'] {
  const resume = isRevertedAtStart(state) ? [] : (['resume'] as const);
  switch (promotionStatus(state)) {
    case 'under-way':
      return ['cancel'];
    case 'stopped':
      return resumesByItself(state.stop!) ? ['cancel'] : [...resume, 'cancel'];
    case 'cancelled':
      return [...resume];
    default:
      return [];
  }
}

function standingWords(state: PromotionState, here: PromotionStep | undefined): string | undefined {
  const { stop, ended } = state;
  if (ended?.outcome === 'cancelled') return sentence(`Cancelled by ${ended.by}${ended.text ? `: ${ended.text}` : ''}`);
  if (ended) return ended.outcome === 'left-order' ? 'Its cluster is no longer in an order.' : undefined;
  if (!stop) return here?.detail;
  const wayOn = isRevertedAtStart(state) ? 'It holds up no other change.' : WAYS_ON[stop.cause];
  return [`Stopped in ${stop.cluster}: ${STOP_WORDS[stop.cause]}.`, here?.detail, wayOn].filter(Boolean).join(' ');
}
