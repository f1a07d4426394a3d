import { hashOf } from '#manifests';
import { ascending } from '../memo.ts';

/** V8 hashes a long string by its length alone, so a Map with such keys would compare each with every other. */
const MAX_SPELT_OUT = 200;

/** Where `combine` gathers its bounds. Growing a new array for each of thousands of long sets costs more than the work. */
const scratch = { numbers: [] as number[], bigints: [] as bigint[] };

/** An immutable set of whole numbers, kept as the ascending bounds of half-open runs. */
export class Intervals<T extends number | bigint> {
  #key?: string;

  /** The bounds must ascend, without repeats. */
  constructor(readonly bounds: readonly T[]) {}

  /** The union of runs `[start, end)`, in any order. A run that ends before it starts is empty. */
  static of<T extends number | bigint>(runs: readonly (readonly [T, T])[]): Intervals<T> {
    const bounds: T[] = [];
    for (const [start, end] of runs.toSorted((a, b) => ascending(a[0], b[0]))) {
      const previousEnd = bounds.at(-1);
      if (start >= end) continue;
      if (previousEnd === undefined || start > previousEnd) bounds.push(start, end);
      else if (end > previousEnd) bounds[bounds.length - 1] = end;
    }
    return new Intervals(bounds);
  }

  get isEmpty(): boolean {
    return this.bounds.length === 0;
  }

  /** Equal for equal sets. */
  get key(): string {
    const { bounds } = this;
    return (this.#key ??= bounds.length > MAX_SPELT_OUT ? hashOf([bounds.join()]) : bounds.join());
  }

  runs(): [T, T][] {
    return Array.from({ length: this.bounds.length / 2 }, (_, i) => [this.bounds[2 * i]!, this.bounds[2 * i + 1]!]);
  }

  has(value: T): boolean {
    return countUpTo(this.bounds, value) % 2 === 1;
  }

  covers(other: Intervals<T>): boolean {
    return !this.hasPartOf(other, 'outside');
  }

  intersects(other: Intervals<T>): boolean {
    return this.bounds.length < other.bounds.length ? other.hasPartOf(this, 'inside') : this.hasPartOf(other, 'inside');
  }

  and(other: Intervals<T>): Intervals<T> {
    if (this === other || other.encloses(this)) return this;
    return this.encloses(other) ? other : this.combine(other, 0b1000);
  }

  or(other: Intervals<T>): Intervals<T> {
    if (this === other || other.isEmpty) return this;
    return this.isEmpty ? other : this.combine(other, 0b1110);
  }

  minus(other: Intervals<T>): Intervals<T> {
    if (this.isEmpty || other.isEmpty) return this;
    return other.encloses(this) ? new Intervals([]) : this.combine(other, 0b0010);
  }

  /** Whether one run holds all of the other set, which then need not be gone through. */
  private encloses({ bounds: runs }: Intervals<T>): boolean {
    if (runs.length === 0) return true;
    const next = countUpTo(this.bounds, runs[0]!);
    return next % 2 === 1 && this.bounds[next]! >= runs.at(-1)!;
  }

  /** Whether some of the other set lies inside this one, or outside it. */
  private hasPartOf({ bounds: runs }: Intervals<T>, where: 'inside' | 'outside'): boolean {
    const own = this.bounds;
    for (let run = 0; run < runs.length; run += 2) {
      const next = countUpTo(own, runs[run]!);
      if ((next % 2 === 1) === (where === 'inside') || (next < own.length && own[next]! < runs[run + 1]!)) return true;
    }
    return false;
  }

  /** `truthTable` has a bit for each of: in neither, in this, in the other, in both. */
  private combine(other: Intervals<T>, truthTable: number): Intervals<T> {
    const [a, b] = [this.bounds, other.bounds];
    const bounds = (typeof a[0] === 'number' ? scratch.numbers : scratch.bigints) as T[];
    let length = 0;
    for (let i = 0, j = 0; i < a.length || j < b.length;) {
      const next = j === b.length || (i < a.length && a[i]! < b[j]!) ? a[i]! : b[j]!;
      if (i < a.length && a[i] === next) i++;
      if (j < b.length && b[j] === next) j++;
      const inside = (truthTable >> ((i & 1) | ((j & 1) << 1))) & 1;
      if (inside !== (length & 1)) bounds[length++] = next;
    }
    // A set that comes out as it went in is not held twice, and keeps its key.
    if (a.length === length && a.every((bound, i) => bound === bounds[i])) return this;
    if (b.length === length && b.every((bound, i) => bound === bounds[i])) return other;
    return new Intervals(bounds.slice(0, length));
  }
}

/** How many of the ascending `values` are at most `limit`. */
export function countUpTo<T extends number | bigint>(values: readonly T[], limit: T): number {
  let low = 0;
  for (let high = values.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (values[middle]! > limit) high = middle;
    else low = middle + 1;
  }
  return low;
}
