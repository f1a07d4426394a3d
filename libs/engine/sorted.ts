import { firstWhere } from '#manifests';

export type Order<T> = (a: T, b: T) => number;

/** A sorted list with some items taken out and others put in their places. It reads few of the items that stay. */
export function resorted<T>(list: readonly T[], order: Order<T>, removed: readonly T[], added: readonly T[]): T[] {
  const gone = new Set(removed);
  const kept = gone.size > 0 ? list.filter((item) => !gone.has(item)) : list;
  const pieces: (readonly T[])[] = [];
  let start = 0;
  for (const item of added.toSorted(order)) {
    const end = firstWhere(kept, (other) => order(other, item) > 0);
    pieces.push(kept.slice(start, end), [item]);
    start = end;
  }
  pieces.push(kept.slice(start));
  // Concatenating is far quicker than flattening, but takes only so many arguments.
  return pieces.length > 1000 ? pieces.flat() : ([] as T[]).concat(...pieces);
}
