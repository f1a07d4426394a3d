import type { ChangeAction } from '#contracts';
import type { Actor, ChangeEvent, ChangeState } from '#domain';
import {
  approveChange,
  declareEmergency,
  Refusal,
  rejectChange,
  requestChanges,
  requestEvaluation,
  reviewEmergency,
  waiveFinding,
  withdrawChange,
} from '#domain';
import { viewOf } from '../../core/access/involvement.ts';
import { unknownChange } from './log.ts';

/** The text that a person sends with an action. */
export interface Words {
  readonly text?: string;
  readonly digest?: string;
  readonly fingerprint?: string;
  /** Not sent: the revision that the change was last evaluated on. */
  readonly shownAt?: number;
}

interface ActionInput extends Words {
  readonly actor: Actor;
  readonly text: string;
  readonly fingerprint: string;
  readonly independent: boolean;
}

/** The actions that leave a change's content as it is. */
const DECIDERS = {
  approve: approveChange,
  'request-changes': requestChanges,
  reject: rejectChange,
  withdraw: withdrawChange,
  evaluate: requestEvaluation,
  comment: (_change, { actor, text }) => [{ type: 'ChangeCommented', by: actor.user, text }],
  waive: waiveFinding,
  'emergency-merge': declareEmergency,
  'emergency-review': reviewEmergency,
} satisfies Partial<Record<ChangeAction, (change: ChangeState, act: ActionInput) => ChangeEvent[]>>;

export type ReviewAction = keyof typeof DECIDERS;

export function act(
  change: ChangeState,
  action: ReviewAction,
  actor: Actor,
  words: Words,
  independent: boolean,
): ChangeEvent[] {
  requireView(actor, change, 'part');
  return DECIDERS[action](change, {
    ...words,
    actor,
    text: words.text ?? '',
    fingerprint: words.fingerprint ?? '',
    independent,
  });
}

export function requireView(actor: Actor, change: ChangeState, least: 'part' | 'whole'): void {
  const view = viewOf(actor, change);
  if (!view) throw unknownChange(change.id);
  if (view === 'whole' || view === least) return;
  const happened = `Change ${change.id} edits policies that are not yours.`;
  throw new Refusal('forbidden', 'not-entitled', happened, 'Take it up with an admin or a reviewer.');
}

/** Revising or reverting takes the right to edit every policy in it. A pipeline has that only for its own changes. */
export function requireEditor(actor: Actor, change: ChangeState): void {
  requireView(actor, change, 'whole');
  if (actor.role !== 'pipeline' || change.author === actor.user) return;
  const happened = `Change ${change.id} was not submitted by this pipeline.`;
  throw new Refusal('forbidden', 'not-entitled', happened, 'Submit a new change.');
}

/** Found by asking the deciders, so that what a page offers cannot drift from what they allow. */
export function actionsOpenTo(actor: Actor, change: ChangeState, independent: boolean): ChangeAction[] {
  if (actor.role === 'viewer') return [];
  const waived = new Set(change.waivers.map(({ fingerprint }) => fingerprint));
  const { fingerprint } = change.evaluation?.blockers.find((it) => it.waivable && !waived.has(it.fingerprint)) ?? {};
  const actions: ChangeAction[] = (Object.keys(DECIDERS) as ReviewAction[]).filter((action) =>
    unlessRefused(() => act(change, action, actor, { fingerprint }, independent).length > 0),
  );
  const edits = unlessRefused(() => {
    requireEditor(actor, change);
    return true;
  });
  if (edits && !change.outcome) actions.push('revise');
  if (edits && change.outcome === 'merged') actions.push('revert');
  return actions;
}

export function unlessRefused(attempt: () => boolean): boolean {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}
