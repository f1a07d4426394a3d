const UNIT_MS: Readonly<Record<string, number>> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** The milliseconds in a duration such as `90d`, which the caller has validated. */
export function durationMs(duration: string): number {
  return Number.parseInt(duration, 10) * UNIT_MS[duration.slice(-1)]!;
}
