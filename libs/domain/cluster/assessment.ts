/** What a revision that nobody reviewed did to the network. */
export interface Assessment {
  readonly engine: number;
  /** The hash of its impact and findings; absent after a failure, or if it is `deferred`. */
  readonly report?: string;
  /** It flags nothing, so its impact and findings are worked out only when someone asks. */
  readonly deferred?: true;
  /** With `deferred`: the workloads and nodes that it brought. It opened only connections of theirs. */
  readonly arrivals?: readonly string[];
  readonly opensBetweenExisting: boolean;
  readonly breaksGuarantee: boolean;
  /** Given where nothing but policies changed. `canOpen` is for any pod that could exist, or the outside. */
  readonly ofPolicies?: { readonly canOpen: boolean; readonly closes: boolean };
  /** Why there is no impact to show. */
  readonly failure?: string;
}

export interface RevisionAssessed {
  readonly type: 'RevisionAssessed';
  readonly cluster: string;
  readonly revision: number;
  readonly assessment: Assessment;
}

/** A stream for each revision, apart from the cluster's, so that an assessment never gets in the way of a merge. */
export const assessments = {
  name: 'assessment',
  initial: false,
  evolve: (_assessed: boolean, _event: RevisionAssessed): boolean => true,
};

export const REVISION_FLAGS = [
  'opens-connections',
  'can-open',
  'closes-connections',
  'breaks-guarantee',
  'not-assessed',
] as const;
export type RevisionFlag = (typeof REVISION_FLAGS)[number];

export function flagsOf({ opensBetweenExisting, ofPolicies, breaksGuarantee, failure }: Assessment): RevisionFlag[] {
  const raised = {
    'opens-connections': opensBetweenExisting,
    'can-open': ofPolicies?.canOpen && !opensBetweenExisting,
    'closes-connections': ofPolicies?.closes,
    'breaks-guarantee': breaksGuarantee,
    'not-assessed': failure !== undefined,
  };
  return REVISION_FLAGS.filter((flag) => raised[flag]);
}

export function assessRevision(assessed: boolean, outcome: Omit<RevisionAssessed, 'type'>): RevisionAssessed[] {
  return assessed ? [] : [{ type: 'RevisionAssessed', ...outcome }];
}
