/**
 * Each lane has a thread and models of its own, and says what a task is expected to cost. The scheduler measures what
 * it does cost, so a wrong guess holds nobody up.
 * - `quick`: milliseconds, such as a trace.
 * - `light`: someone waits for it, such as a new change or a preview.
 * - `heavy`: the whole cluster, or all of its open changes.
 * - `sync`: agents' reports and exports. They compile no model.
 * - `intake`: reading flow logs.
 */
export type Lane = 'quick' | 'light' | 'heavy' | 'sync' | 'intake';

export interface LaneRules {
  /** How long a task may keep the lane to itself. After that it is slow, and the lane goes on in another thread. */
  readonly sliceMs: number;
  /** How many slow tasks may run beside the lane. */
  readonly slowSeats: number;
  /** With every seat taken, one more slow task is stopped after this long, and starts again when a seat is free. */
  readonly patienceMs: number;
  /** For each turn. */
  readonly maxWaiting: number;
  /** The part of the model cache that its first thread gets. */
  readonly cacheShare: number;
}

export const LANES: Readonly<Record<Lane, LaneRules>> = {
  quick: { sliceMs: 400, slowSeats: 1, patienceMs: 1200, maxWaiting: 2000, cacheShare: 0.08 },
  light: { sliceMs: 400, slowSeats: 2, patienceMs: 1200, maxWaiting: 64, cacheShare: 0.16 },
  heavy: { sliceMs: 2000, slowSeats: 1, patienceMs: Infinity, maxWaiting: 32, cacheShare: 0.58 },
  sync: { sliceMs: 2000, slowSeats: 1, patienceMs: Infinity, maxWaiting: 64, cacheShare: 0.15 },
  intake: { sliceMs: Infinity, slowSeats: 0, patienceMs: Infinity, maxWaiting: 4, cacheShare: 0 },
};

const rules = Object.values(LANES);

/** What the first threads leave, divided among those that stand in for them. */
export const STAND_IN_CACHE_SHARE =
  (1 - rules.reduce((sum, it) => sum + it.cacheShare, 0)) / rules.reduce((sum, it) => sum + it.slowSeats, 0);
