import { ascending } from '../memo.ts';
import { wholeOf, type Dimension, type Extent } from './dimensions.ts';
import type { Values } from './values.ts';

export type Bound = readonly [Dimension, Extent];

/** The flows that lie within an extent in each dimension. It is never empty, and holds only the dimensions it narrows. */
export class Box {
  static readonly ALL = new Box(new Map());
  #key?: string;

  private constructor(readonly bounds: ReadonlyMap<Dimension, Extent>) {}

  /** Nothing if the bounds contradict each other. */
  static of(bounds: Iterable<Bound>): Box | undefined {
    return Box.ALL.within(bounds);
  }

  /** Equal for equal boxes. */
  get key(): string {
    return (this.#key ??= JSON.stringify(
      Array.from(this.bounds, ([dimension, { key }]) => [dimension, key] as const).sort((a, b) =>
        ascending(a[0], b[0]),
      ),
    ));
  }

  get<T extends Extent>(dimension: Dimension<T>): T {
    return (this.bounds.get(dimension) ?? wholeOf(dimension)) as T;
  }

  /** The narrowed dimensions of one family, such as a pod's labels, sorted by what follows the prefix. */
  family(prefix: string): [name: string, values: Values][] {
    return [...this.bounds.keys()]
      .filter((dimension) => dimension.startsWith(prefix))
      .sort(ascending)
      .map((dimension) => [dimension.slice(prefix.length), this.get(dimension as Dimension<Values>)]);
  }

  within(bounds: Iterable<Bound>): Box | undefined {
    const narrowed = new Map(this.bounds);
    for (const [dimension, extent] of bounds) {
      const own = narrowed.get(dimension) ?? wholeOf(dimension);
      if (!extent.intersects(own)) return undefined;
      if (!extent.covers(own)) narrowed.set(dimension, own.and(extent));
    }
    return new Box(narrowed);
  }

  and(other: Box): Box | undefined {
    return this.within(other.bounds);
  }

  /** With one dimension set to an extent that is not empty. */
  with(dimension: Dimension, extent: Extent): Box {
    return this.without((it) => it === dimension).within([[dimension, extent]])!;
  }

  without(drops: (dimension: Dimension) => boolean): Box {
    return new Box(new Map([...this.bounds].filter(([dimension]) => !drops(dimension))));
  }

  intersects(other: Box): boolean {
    for (const [dimension, extent] of other.bounds) {
      if (this.bounds.get(dimension)?.intersects(extent) === false) return false;
    }
    return true;
  }

  covers(other: Box): boolean {
    for (const [dimension, extent] of this.bounds) {
      const inner = other.bounds.get(dimension);
      if (!inner || !extent.covers(inner)) return false;
    }
    return true;
  }

  /** The dimensions in which the other box leaves out a part of this one. */
  cutBy(other: Box): Dimension[] {
    return [...other.bounds.keys()].filter((dimension) => !other.get(dimension).covers(this.get(dimension)));
  }

  /** What lies outside a box that intersects this one, as boxes that do not overlap. */
  minus(other: Box): Box[] {
    const inside = new Map(this.bounds);
    return this.cutBy(other).map((dimension) => {
      const [own, cut] = [this.get(dimension), other.get(dimension)];
      const piece = new Box(new Map(inside).set(dimension, own.minus(cut)));
      inside.set(dimension, own.and(cut));
      return piece;
    });
  }
}
