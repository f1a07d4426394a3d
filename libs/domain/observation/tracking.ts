/** The form of a policy that does not exist. */
export const ABSENT = '';

/** One policy's merged form beside its live one. */
export interface Tracking {
  readonly merged: string;
  readonly live: string;
  /** Formerly merged forms that the cluster has not yet been seen to leave behind, oldest first. */
  readonly earlier: readonly string[];
}

export const DRIFT_KINDS = ['missing', 'edited', 'unknown'] as const;

export type Agreement = 'as-merged' | 'not-applied' | (typeof DRIFT_KINDS)[number];

export function afterMerge({ merged, live, earlier }: Tracking, form: string): Tracking {
  return afterObservation({ merged: form, live, earlier: [...earlier, merged] }, live);
}

/** A cluster only moves forward through the merged forms. To go back to one that it has left is drift. */
export function afterObservation({ merged, earlier }: Tracking, live: string): Tracking {
  return { merged, live, earlier: live === merged ? [] : earlier.slice(Math.max(0, earlier.indexOf(live))) };
}

export function agreementOf({ merged, live, earlier }: Tracking): Agreement {
  if (live === merged) return 'as-merged';
  if (earlier.includes(live)) return 'not-applied';
  if (live === ABSENT) return 'missing';
  return merged === ABSENT ? 'unknown' : 'edited';
}

/** Whether Tierline has put the policy there, or still waits to see it go. */
export function isManaged({ merged, earlier }: Tracking): boolean {
  return merged !== ABSENT || earlier.length > 0;
}
