// A tenant is told its exposure in the words of its own selectors, since others' may spell out their labels.
import type { Policy } from '#manifests';
import type { Box } from '../potential/box.ts';
import { labelAt, labelsAt, type Dimension } from '../potential/dimensions.ts';
import { ABSENT, Values } from '../potential/values.ts';
import { requirementsOf } from '../selectors.ts';
import { splitCriteriaOf } from '../terms/split-criteria.ts';

/** Someone who may not see the whole cluster. */
export interface Audience {
  /** Those that they may read. */
  readonly policies: readonly Policy[];
  /** Those whose labels they may read. Any other may have any labels. */
  readonly namespaces: ReadonlySet<string>;
  /** Any other counts as a new one. */
  knowsNamespace(name: string): boolean;
}

/** Widens a box until it tells sources apart only by the labels that these policies mention. */
export function inWordsOf(policies: readonly Policy[]): (box: Box) => Box {
  const unspoken = new Map<Dimension, Values>();
  for (const { namespaceSelector, podSelector } of splitCriteriaOf(policies).selections) {
    for (const [of, selector] of [
      ['namespace', namespaceSelector],
      ['pod', podSelector],
    ] as const) {
      for (const requirement of requirementsOf(selector)) {
        const dimension = labelAt('from', of, requirement.key);
        const spoken = Values.of(ABSENT, ...('values' in requirement ? requirement.values : []));
        unspoken.set(dimension, (unspoken.get(dimension) ?? Values.ANY).minus(spoken));
      }
    }
  }
  const isLabel = (it: Dimension): boolean =>
    it.startsWith(labelsAt('from', 'namespace')) || it.startsWith(labelsAt('from', 'pod'));
  return (box) =>
    [...box.bounds]
      .filter(([dimension]) => isLabel(dimension))
      .reduce((wide, [dimension, values]) => {
        const others = unspoken.get(dimension) ?? Values.ANY;
        return values.intersects(others) ? wide.with(dimension, others.or(values as Values)) : wide;
      }, box);
}
