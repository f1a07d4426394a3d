import { type Actor, scopeOf } from '../actor.ts';
import { notEntitled } from '../change/guards.ts';
import { Refusal } from '../refusal.ts';
import type { GrantEvent, GrantState } from './state.ts';

const WEEK_MS = 7 * 86_400_000;

export function isDue({ until, ended }: GrantState, now: Date): boolean {
  return !ended && until !== undefined && new Date(until) <= now;
}

/** A week before its end, or when a third of a shorter time is left. */
export function reminderTime(since: Date, until: Date): Date {
  return new Date(until.getTime() - Math.min(WEEK_MS, (until.getTime() - since.getTime()) / 3));
}

/** Nothing if its end has moved since `until` was read, or has come already. */
export function remind(grant: GrantState, told: { until: string; alsoCloses?: number }, now: Date): GrantEvent[] {
  const isOwed = grant.until === told.until && !grant.reminded && !grant.ended && !isDue(grant, now);
  return isOwed ? [{ type: 'GrantEndingSoon', ...told }] : [];
}

/**
 * Its holder, a member at either end, or an admin. A change that expires may be a restriction that a team is not to
 * lift, so that one is only its author's and the admins'.
 */
export function requireSay(grant: GrantState, actor: Actor, act: string): void {
  const { id, cluster, holder, namespaces, kind } = grant;
  const scope = scopeOf(actor, cluster);
  const ownsEnd = kind !== 'change' && !scope.everything && namespaces.some((it) => scope.namespaces.has(it));
  if (actor.role === 'admin' || (actor.user === holder && actor.role !== 'viewer') || ownsEnd) return;
  const who = kind === 'change' ? holder : `${holder}, a member of the team at either end,`;
  throw notEntitled(`Only ${who} or an admin may ${act} grant ${id}.`, 'Ask one of them.');
}

export function requireInForce({ id, ended }: GrantState): void {
  if (!ended) return;
  const happened = `Grant ${id} ${ended.cause === 'expired' ? 'has expired' : `was revoked by ${ended.by}`}.`;
  throw new Refusal('conflict', 'grant-ended', happened, 'Ask for the access anew.');
}

/**
 * Tierline knows that its own policies serve one flow. What people wrote may do more, and its approvers agreed to lose
 * that on the date, not whenever a team likes.
 */
export function requireModestEnd(
  grant: GrantState,
  actor: Actor,
  reach: { opens: boolean; cutsOthers: boolean },
): void {
  if (grant.kind === 'written' || actor.role === 'admin' || !(reach.opens || reach.cutsOthers)) return;
  const effect = reach.opens ? 'open connections' : "cut other teams' connections";
  throw notEntitled(`Ending grant ${grant.id} now would also ${effect}, so only an admin may.`, 'Ask an admin.');
}
