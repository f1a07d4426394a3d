// Finds flows by taking boxes away from a box. That is exponential at worst, so the work is counted.
import type { Box } from './box.ts';
import type { World } from './world.ts';

/** In box comparisons, which take well under a microsecond each. */
const STEPS_PER_SEARCH = 200_000;
const STEPS_IN_ALL = 5_000_000;

/** A flow that meets this box is lost, unless it may `skip`: then it goes on, past that many of the next hurdles. */
export interface Hurdle {
  readonly box: Box;
  readonly skip?: number;
}

export class BudgetSpent extends Error {}

export class Search {
  private left = STEPS_IN_ALL;

  constructor(readonly world: World) {}

  /** Throws `BudgetSpent` once the searches together have done all the work that they may. */
  spend(steps: number): void {
    if ((this.left -= steps) < 0) throw new BudgetSpent();
  }

  /** A box of flows that get past every hurdle and can exist. */
  first(start: Box, hurdles: readonly Hurdle[]): Box | 'none' | 'unproved' {
    const limit = this.left - STEPS_PER_SEARCH;
    const stack = [{ box: start, position: 0 }];
    for (let next = stack.pop(); next; next = stack.pop()) {
      if (this.left < limit) return 'unproved';
      const { box } = next;
      if (!this.world.homesIn(box)) continue;
      const position = this.nextHurdle(box, hurdles, next.position);
      if (position === 'lost') continue;
      if (position === 'clear') return box;

      const { box: met, skip } = hurdles[position]!;
      if (skip !== undefined) stack.push({ box: box.and(met)!, position: position + skip + 1 });
      const pieces = box.minus(met);
      this.spend(pieces.length);
      stack.push(...pieces.reverse().map((piece) => ({ box: piece, position: position + 1 })));
    }
    return 'none';
  }

  /** Looks all the way ahead, since cutting up a box that a later hurdle takes whole is wasted work. */
  private nextHurdle(box: Box, hurdles: readonly Hurdle[], from: number): number | 'clear' | 'lost' {
    this.spend(1 + hurdles.length - from);
    let first: number | undefined;
    let skippableTo = -1;
    for (let position = from; position < hurdles.length; position++) {
      const { box: met, skip } = hurdles[position]!;
      if (!box.intersects(met)) continue;
      first ??= position;
      if (skip !== undefined) skippableTo = Math.max(skippableTo, position + skip);
      else if (position > skippableTo && met.covers(box)) return 'lost';
    }
    return first ?? 'clear';
  }
}
