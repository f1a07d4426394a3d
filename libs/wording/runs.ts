export type Run = [first: number, last: number];

/** Ascending numbers, with neighbours joined. */
export function runsOf(values: readonly number[]): Run[] {
  const runs: Run[] = [];
  for (const value of values) {
    const open = runs.at(-1);
    if (open?.[1] === value - 1) open[1] = value;
    else runs.push([value, value]);
  }
  return runs;
}

export function runWords([first, last]: Run): string {
  return first === last ? `${first}` : `${first}–${last}`;
}
