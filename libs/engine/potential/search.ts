// Finds flows by taking boxes away from a box. That is exponential at worst, so the work is counted.
import type { Box } from './box.ts';
import type { World } from './world.ts';

/** In box comparisons, which take well under a microsecond each. */
const STEPS_PER_SEARCH = 500_000;
const STEPS_IN_ALL = 20_000_000;

/** A flow that meets this box is lost, unless it may `skip`: then it goes on, past that many of the next hurdles. */
export interface Hurdle {
  readonly box: Box;
  readonly skip?: number;
}

export class BudgetSpent extends Error {}

export class Search {
  private left: number;

  /** Where a question has several parts, each gets a share of the budget, and enough for one hard search. */
  constructor(
    readonly world: World,
    shares = 1,
  ) {
    this.left = Math.max(STEPS_IN_ALL / shares, 2 * STEPS_PER_SEARCH);
  }

  /** Throws `BudgetSpent` once the searches together have done all the work that they may. */
  spend(steps: number): void {
    if ((this.left -= steps) < 0) throw new BudgetSpent();
  }

  /** A box of flows that get past every hurdle and can exist. */
  first(start: Box, hurdles: readonly Hurdle[]): Box | 'none' | 'unproved' {
    const [found = 'none'] = this.boxes(start, hurdles);
    return found;
  }

  /** All of those flows, as boxes that do not overlap. Throws `BudgetSpent` rather than give only some. */
  every(start: Box, hurdles: readonly Hurdle[]): Box[] {
    return Array.from(this.boxes(start, hurdles), (found) => {
      if (found === 'unproved') throw new BudgetSpent();
      return found;
    });
  }

  private *boxes(start: Box, hurdles: readonly Hurdle[]): Generator<Box | 'unproved'> {
    const limit = this.left - STEPS_PER_SEARCH;
    const stack = [{ box: start, position: 0, looksAhead: true }];
    for (let next = stack.pop(); next; next = stack.pop()) {
      if (this.left < limit) return yield 'unproved';
      const { box } = next;
      if (!this.world.homesIn(box)) continue;
      const position = this.nextHurdle(box, hurdles, next.position, next.looksAhead);
      if (position === 'clear') yield box;
      if (typeof position === 'string') continue;

      const { box: met, skip } = hurdles[position]!;
      if (skip !== undefined) stack.push({ box: box.and(met)!, position: position + skip + 1, looksAhead: true });
      const pieces = box.minus(met);
      this.spend(pieces.length * box.bounds.size);
      stack.push(...pieces.map((piece, i) => ({ box: piece, position: position + 1, looksAhead: i > 0 })).reverse());
    }
  }

  /**
   * Cutting up a box that a later hurdle takes whole is wasted work. Looking for one pays at the start and after a dead
   * end, but not on the way down, which mostly ends well.
   */
  private nextHurdle(
    box: Box,
    hurdles: readonly Hurdle[],
    from: number,
    looksAhead: boolean,
  ): number | 'clear' | 'lost' {
    let first: number | undefined;
    let skippableTo = -1;
    for (let position = from; position < hurdles.length; position++) {
      const { box: met, skip } = hurdles[position]!;
      this.spend(1);
      if (!box.intersects(met)) continue;
      first ??= position;
      if (skip !== undefined) skippableTo = Math.max(skippableTo, position + skip);
      else if (position > skippableTo && met.covers(box)) return 'lost';
      if (!looksAhead) break;
    }
    return first ?? 'clear';
  }
}
