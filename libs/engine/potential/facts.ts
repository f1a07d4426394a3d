import type { Labels } from '#manifests';
import { labelOf } from '../selectors.ts';
import { Box, type Bound } from './box.ts';
import type { Dimension, Extent } from './dimensions.ts';
import type { RuleBox } from './rule-boxes.ts';
import { ABSENT, Values } from './values.ts';

/** What is known of all the flows in question. Nothing for a dimension that is free. */
export type Facts = (dimension: Dimension) => Extent | undefined;

/** Exactly these labels, in one family of dimensions. */
export function labelFacts(prefix: string, labels: Labels): Facts {
  return (dimension) =>
    dimension.startsWith(prefix) ? Values.of(labelOf(labels, dimension.slice(prefix.length)) ?? ABSENT) : undefined;
}

/** The rules that can match such flows, without the conditions that those meet anyway. */
export function given(rules: readonly RuleBox[], facts: Facts): RuleBox[] {
  return rules.flatMap((rule) => {
    const open: Bound[] = [];
    for (const [dimension, extent] of rule.box.bounds) {
      const known = facts(dimension);
      if (!known) open.push([dimension, extent]);
      else if (!extent.intersects(known)) return [];
      else if (!extent.covers(known)) open.push([dimension, listingOnly(known, extent)]);
    }
    return { ...rule, box: Box.of(open)! };
  });
}

/** The same among the known values. It lists no other, as taken in or as left out. */
function listingOnly(known: Extent, extent: Extent): Extent {
  return extent instanceof Values && !extent.isFinite
    ? Values.ANY.minus(known.minus(extent) as Values)
    : extent.and(known);
}
