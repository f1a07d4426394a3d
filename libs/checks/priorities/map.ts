import type { Model } from '#engine';
import { resolveSettings, type CheckSettings } from '../settings.ts';
import { freeValues, highestPriority, laddersOf, type Rung } from './ladder.ts';

/** A priority that an open change asks for. */
export interface RequestedPriority extends Rung {
  readonly change?: number;
}

/** The priorities of the admin tier. Plain JSON. */
export interface PriorityMap {
  readonly highest: number;
  readonly minimumGap: number;
  readonly band: { readonly from: number; readonly to: number };
  /** In the order of evaluation. */
  readonly used: readonly Rung[];
  /** Each with the other policies, merged or proposed, that are nearer to it than the minimum gap. */
  readonly proposed: readonly (RequestedPriority & { readonly clashes: readonly RequestedPriority[] })[];
  /** The values that keep the minimum gap to all that is used or proposed. */
  readonly free: readonly number[];
}

export function priorityMap(
  model: Model,
  stated?: CheckSettings,
  proposals: readonly RequestedPriority[] = [],
): PriorityMap {
  const { minimumGap, band } = resolveSettings(model.profile, stated);
  const highest = highestPriority(model.profile);
  const used = laddersOf(model).get('admin') ?? [];
  const proposed = proposals
    .toSorted((a, b) => a.priority - b.priority)
    .map((proposal) => {
      // A change that moves a policy frees its old place, for itself.
      const moved = new Set(proposals.filter(({ change }) => change === proposal.change).map(({ policy }) => policy));
      const others = [...used.filter(({ policy }) => !moved.has(policy)), ...proposals];
      const clashes = others.filter(
        ({ policy, priority }) => policy !== proposal.policy && Math.abs(priority - proposal.priority) < minimumGap,
      );
      return { ...proposal, clashes };
    });
  return {
    highest,
    minimumGap,
    band,
    used,
    proposed,
    free: freeValues([...used, ...proposals], minimumGap, 0, highest),
  };
}
