import { type Actor, type PromotionState, Refusal, scopeOf } from '#domain';
import { seesPolicy } from '../../core/access/disclosure.ts';
import { authorize, type Rule } from '../../core/access/rules.ts';
import { unlessRefused } from '../changes/actions.ts';

/** It looks nothing up, so its answer tells nothing of whose the policies are there, or whether they exist. */
export function requireRightIn(caller: Actor, rule: Rule, cluster: string, policies: readonly string[]): void {
  authorize(caller, rule, cluster);
  const scope = scopeOf(caller, cluster);
  if (policies.every((policy) => seesPolicy(scope, policy))) return;
  const happened = `Not all the policies that this carries are yours to edit in cluster ${cluster}.`;
  throw new Refusal('forbidden', 'not-your-policy', happened, 'Ask an admin or a reviewer.');
}

export function hasRightIn(...asked: Parameters<typeof requireRightIn>): boolean {
  return unlessRefused(() => {
    requireRightIn(...asked);
    return true;
  });
}

/** Resuming and cancelling are for those who could edit all its policies in the cluster where it stands. */
export function maySteer(caller: Actor, { at, stop, policies }: PromotionState): boolean {
  return at !== undefined && hasRightIn(caller, 'review', stop?.cluster ?? at, policies);
}
