export type RefusalKind =
  'invalid' | 'unauthenticated' | 'forbidden' | 'not-found' | 'conflict' | 'too-large' | 'rate-limited' | 'unavailable';

/** A "no" that the caller can act on. Its text names only what the caller may see. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly kind: RefusalKind,
    /** Stable and in kebab case, such as `stale-review`: clients branch on it. */
    readonly code: string,
    happened: string,
    readonly remedy: string,
  ) {
    super(happened);
  }
}

/** Also the answer for a cluster that the caller may not see, so that its name cannot be probed. */
export function unknownCluster(name: string): Refusal {
  return new Refusal(
    'not-found',
    'unknown-cluster',
    `There is no cluster named ${name}.`,
    'Check the name with `tierline cluster list`.',
  );
}

export function deletedCluster(name: string): Refusal {
  return new Refusal(
    'not-found',
    'cluster-deleted',
    `Cluster ${name} has been deleted.`,
    `If that was a mistake, an admin can bring it back with \`tierline cluster restore ${name}\`.`,
  );
}

/** Also the answer for a change that the caller may not see. */
export function unknownChange(id: number): Refusal {
  return new Refusal(
    'not-found',
    'unknown-change',
    `There is no change ${id}.`,
    'Check the number with `tierline change list`.',
  );
}

export function unknownRequest(id: number): Refusal {
  return new Refusal(
    'not-found',
    'unknown-request',
    `There is no access request ${id}.`,
    'Check the number with `tierline access list`.',
  );
}
