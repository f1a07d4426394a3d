import { Intervals } from './intervals.ts';
import { NO_PORTS, type PortSet } from './ports.ts';

/**
 * A set of ports that is edited in place. A step costs what its own ports do, where a new `PortSet` would cost the whole
 * set, and a policy may take thousands of steps.
 */
export class PortBuffer {
  /** Its own copy of the bounds, made at the first edit since `settled`. */
  private draft?: number[];

  constructor(private settled: PortSet = NO_PORTS) {}

  get ports(): PortSet {
    if (this.draft) [this.settled, this.draft] = [new Intervals(this.draft), undefined];
    return this.settled;
  }

  and(other: PortSet): PortSet {
    const [own, runs] = [this.draft ?? this.settled.bounds, other.bounds];
    if (runs.length > 2) return this.ports.and(other);
    if (runs.length === 0) return other;
    const [first, last] = [countBelow(own, runs[0]! + 1), countBelow(own, runs[1]!)];
    if (first === last) return first % 2 === 1 ? other : NO_PORTS;
    const bounds = own.slice(first, last);
    if (first % 2 === 1) bounds.unshift(runs[0]!);
    if (last % 2 === 1) bounds.push(runs[1]!);
    return new Intervals(bounds);
  }

  add(other: PortSet): void {
    if (other.bounds.length === 2 && (this.draft || !this.settled.isEmpty)) this.paint(other, 0);
    else this.settled = this.ports.or(other);
  }

  remove(other: PortSet): void {
    if (other.bounds.length === 2) this.paint(other, 1);
    else this.settled = this.ports.minus(other);
  }

  /** Each end of the run becomes a bound if it falls on the other side: outside the set to add, inside to remove. */
  private paint({ bounds: run }: PortSet, side: 0 | 1): void {
    const own = (this.draft ??= this.settled.bounds.slice());
    const [start, end] = [run[0]!, run[1]!];
    const first = countBelow(own, start);
    const last = countBelow(own, end + 1);
    const startsHere = first % 2 === side;
    const endsHere = last % 2 === side;
    if (startsHere && endsHere) own.splice(first, last - first, start, end);
    else if (startsHere || endsHere) own.splice(first, last - first, startsHere ? start : end);
    else own.splice(first, last - first);
  }
}

/** As `countUpTo`, which is shared with addresses and so is several times slower. */
function countBelow(bounds: readonly number[], limit: number): number {
  let [low, high] = [0, bounds.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (bounds[middle]! < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
