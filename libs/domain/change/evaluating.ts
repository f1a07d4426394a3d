// What an approval is bound to, and what a new evaluation does to the review so far.
import type { Finding } from '#checks';
import { groupBy } from '#engine';
import { hashOf } from '#manifests';
import type { Actor } from '../actor.ts';
import { Refusal } from '../refusal.ts';
import type { Basis } from './basis.ts';
import type { ApprovalRequirement, ChangeEvent, DismissalCause, Outcome, PolicyEdit, Shown } from './events.ts';
import { requireOpen } from './guards.ts';
import { dismissReview, lapseWaivers } from './merging.ts';
import { type ChangeState, hasFailed } from './state.ts';

/** What a reviewer agrees to, beside the content. It names no pod. */
export interface Terms {
  /** The digest of the potential. */
  readonly potential: string;
  readonly needs: readonly ApprovalRequirement[];
  readonly findings: readonly Finding[];
}

/** Why an agreement to `then` does not cover `now`. A finding that has gone takes nothing from it. */
export function changeOfTerms(then: Terms, now: Terms, edits: readonly PolicyEdit[]): DismissalCause | undefined {
  if (then.potential !== now.potential) return 'potential-changed';
  if (needsKey(then) !== needsKey(now)) return 'needs-changed';
  const known = new Set(concernsOf(then, edits));
  return concernsOf(now, edits).some((concern) => !known.has(concern)) ? 'new-finding' : undefined;
}

/** Without `later`, which only says whether a workload has been deployed yet. A new name may reorder them. */
function needsKey({ needs }: Terms): string {
  return needs.map(requirementKey).sort().join(' ');
}

/** Equal for requirements that ask the same of the same people. */
export function requirementKey(need: ApprovalRequirement): string {
  const who = ('tenant' in need && need.tenant) || ('group' in need && need.group) || '';
  return [need.kind, who, need.count, ...('rule' in need ? [need.rule] : [])].join();
}

/**
 * Errors and warnings by kind and place. In another's policy the rules may move, so there the place is the policy. Each
 * error counts, since one rule may break a second guarantee.
 */
function concernsOf({ findings }: Terms, edits: readonly PolicyEdit[]): string[] {
  const own = new Set<string | undefined>(edits.map(({ policy }) => policy));
  const alike = groupBy(findings.filter(isConcern), ({ rule, severity, policy, field }) =>
    [rule, severity, policy, own.has(policy) ? field : ''].join(' '),
  );
  return [...alike]
    .flatMap(([concern, some]) => (some[0].severity === 'error' ? some.map((_, i) => `${concern} ${i}`) : concern))
    .sort();
}

/** A selector matches nothing whenever its last pod ends or restarts, and the change then does less than was shown. */
function isConcern({ rule, severity }: Finding): boolean {
  return severity === 'error' || (severity === 'warning' && rule !== 'unmatched-selector');
}

/** Whether an agreement to something that was shown still stands, and if not, why. */
export interface Validity {
  readonly shown: Shown;
  readonly lapse: DismissalCause | undefined;
}

/**
 * What the reviewers so far were shown. First comes what anyone is shown now, who may be about to approve it. The first
 * with this digest counts too, since a rollout can spread a label in steps of which none widens the change.
 */
export function shownOf(change: ChangeState, revision: number): Shown[] {
  const { evaluation, firstShown, approvals, emergency } = change;
  const agreed = [...approvals.map(({ shown }) => shown), emergency?.shown];
  const all = [{ revision, report: evaluation?.report }, firstShown, ...agreed];
  return all.filter(
    (it, i): it is Shown => it?.report !== undefined && all.findIndex((other) => isSame(it, other)) === i,
  );
}

function isSame(one: Partial<Shown>, other: Partial<Shown> | undefined): boolean {
  return one.revision === other?.revision && one.report === other?.report;
}

/**
 * The digest stays for as long as every agreement does. The next one is chained to it, since relabelling ends an
 * agreement without changing its terms.
 */
export function nextDigest(change: ChangeState, terms: Terms, validities: readonly Validity[]): string {
  const { version, proposal, evaluation, retries } = change;
  if (evaluation?.report && validities.every(({ lapse }) => !lapse)) return evaluation.digest;
  const { content, expiresAt = '', edits } = proposal;
  const agreed = [terms.potential, needsKey(terms), concernsOf(terms, edits)];
  // A failure breaks the chain, and what follows it must not repeat the digest that began the chain.
  return hashOf([version, content, expiresAt, agreed, evaluation?.digest ?? retries ?? '']);
}

export interface Evaluated {
  /** The change as it was when its evaluation began. */
  readonly began: Pick<ChangeState, 'version' | 'evaluations'>;
  readonly basis: Basis;
  readonly outcome: Outcome;
  /** Of all that `shownOf` gave, in its order. */
  readonly validities: readonly Validity[];
}

/** Whether the change already has this outcome, so that there is nothing to record. */
export function hasOutcome({ evaluation }: ChangeState, outcome: Outcome): boolean {
  if (!evaluation) return false;
  const {
    revision: _revision,
    readsPlacement: _placement,
    tenants: _tenants,
    engine: _engine,
    traffic: _traffic,
    ...held
  } = evaluation;
  return hashOf(held) === hashOf(outcome);
}

/** Nothing if the change has been closed, revised or evaluated by another job in the meantime. */
export function recordEvaluation(change: ChangeState, { began, basis, outcome, validities }: Evaluated): ChangeEvent[] {
  const { version, evaluations } = change;
  if (change.outcome || version !== began.version || evaluations !== began.evaluations) return [];
  if (hasOutcome(change, outcome)) return [];
  // An approval that came in during the evaluation was given to what was shown last.
  const lapseOf = (shown: Shown): DismissalCause | undefined =>
    outcome.failure === undefined
      ? (validities.find((it) => isSame(it.shown, shown)) ?? validities[0])?.lapse
      : 'evaluation-failed';
  const found = new Set(outcome.blockers.map(({ fingerprint }) => fingerprint));
  // A fingerprint knows all nodes by one name, so it would let a waiver for one node pass on to the others.
  const widened = validities.some(({ lapse }) => lapse === 'relabelled');
  return [
    { type: 'ChangeEvaluated', evaluation: { ...basis, ...outcome } },
    ...dismissReview(change, lapseOf),
    ...lapseWaivers(change, ({ fingerprint }) => widened || !found.has(fingerprint)),
  ];
}

export function requestEvaluation(change: ChangeState, { actor }: { actor: Actor }): ChangeEvent[] {
  requireOpen(change);
  if (!change.evaluation) return [];
  if (hasFailed(change)) return [{ type: 'EvaluationRequested', by: actor.user }];
  const happened = `The evaluation of change ${change.id} has not failed.`;
  throw new Refusal('conflict', 'not-failed', happened, 'It is evaluated again by itself whenever the cluster moves.');
}
