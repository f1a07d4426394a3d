import { groupBy, isOvn, OVN_MAX_PRIORITY, priorityOf, type Model, type Profile, type Tier } from '#engine/internal';
import { isAdmin } from '../written.ts';

const API_MAX_PRIORITY = 1000;

/** A policy at its priority. */
export interface Rung {
  readonly policy: string;
  readonly priority: number;
}

export function highestPriority(profile: Profile): number {
  return isOvn(profile) ? OVN_MAX_PRIORITY : API_MAX_PRIORITY;
}

/** For each tier, the policies that compete for its priorities, in the order of evaluation. */
export function laddersOf({ policies, profile }: Model): Map<Tier, Rung[]> {
  const rungs = policies.filter(isAdmin).flatMap(({ id, tier, manifest }) => {
    const priority = priorityOf(manifest);
    const unsupported = isOvn(profile) && manifest.kind === 'ClusterNetworkPolicy';
    if (priority === undefined || priority > highestPriority(profile) || unsupported) return [];
    return { tier, rung: { policy: id, priority } };
  });
  const byTier = groupBy(
    rungs.sort((a, b) => a.rung.priority - b.rung.priority),
    ({ tier }) => tier,
  );
  return new Map([...byTier].map(([tier, ofTier]) => [tier, ofTier.map(({ rung }) => rung)]));
}

/** The values from `first` to `last` that keep the minimum gap to every rung. */
export function freeValues(ladder: readonly Rung[], minimumGap: number, first: number, last: number): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, i) => first + i).filter((value) =>
    ladder.every(({ priority }) => Math.abs(priority - value) >= minimumGap),
  );
}

/** The free values that keep a rung between its neighbours, the nearest to its own first. */
export function freeInOrder(ladder: readonly Rung[], rung: Rung, minimumGap: number, highest: number): number[] {
  const others = ladder.filter((other) => other !== rung);
  const first = others.findLast(({ priority }) => priority < rung.priority)?.priority ?? 0;
  const last = others.find(({ priority }) => priority > rung.priority)?.priority ?? highest;
  const distance = (value: number): number => Math.abs(value - rung.priority);
  return freeValues(others, minimumGap, first, last).sort((a, b) => distance(a) - distance(b) || b - a);
}

/** Each pair of rungs less than `distance` apart, the lower first. */
export function pairsWithin(ladder: readonly Rung[], distance: number): [Rung, Rung][] {
  return ladder.flatMap((lower, i) =>
    ladder
      .slice(i + 1)
      .filter(({ priority }) => priority - lower.priority < distance)
      .map((upper): [Rung, Rung] => [lower, upper]),
  );
}

/** Of two that clash, first the one to blame: the one that a change edits, and else the later. */
export function blame([lower, upper]: readonly [Rung, Rung], edited: ReadonlySet<string> | undefined): [Rung, Rung] {
  return edited?.has(lower.policy) && !edited.has(upper.policy) ? [lower, upper] : [upper, lower];
}
