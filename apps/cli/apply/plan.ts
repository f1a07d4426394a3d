import type { Bundle } from '#contracts';
import {
  hashOf,
  isAdminPolicy,
  isBookkeeping,
  type Labels,
  LAST_APPLIED,
  type Policy,
  policyId,
  readObjects,
  syncWaveOf,
} from '#manifests';

/** A policy as the API server holds it. It need not be valid. */
export type LivePolicy = Policy & {
  readonly metadata: {
    readonly creationTimestamp: string;
    readonly finalizers?: readonly string[];
    readonly ownerReferences?: readonly object[];
    readonly managedFields?: readonly { manager: string; operation: string; subresource?: string }[];
  };
};

export interface LiveState {
  readonly policies: readonly LivePolicy[];
  /** Those that take new objects, which a terminating one does not. */
  readonly namespaces: ReadonlySet<string>;
}

export interface Step {
  readonly action: 'create' | 'replace' | 'delete';
  readonly object: Policy;
}

export interface Plan {
  /** In the order in which they are to be taken. */
  readonly steps: readonly Step[];
  readonly skipped: readonly { readonly policy: string; readonly reason: string }[];
  readonly unchanged: number;
}

/** Argo CD before 3.0 knows its objects by this label. */
const TRACKING_LABEL = 'app.kubernetes.io/instance';

/** What makes the cluster hold exactly the exported policies. No other policy is touched, unless a change deleted it. */
export function planApply(exported: readonly Policy[], deleted: Bundle['deleted'], cluster: LiveState): Plan {
  const live = new Map(cluster.policies.map((policy) => [policyId(policy), policy]));
  const writes: Step[] = [];
  const deletions: Step[] = [];
  const skipped: Plan['skipped'][number][] = [];
  let unchanged = 0;

  for (const object of exported) {
    const policy = policyId(object);
    const present = live.get(policy);
    if (present) {
      const wanted = inPlaceOf(present, object);
      if (contentOf(wanted) === contentOf(present)) unchanged++;
      else writes.push({ action: 'replace', object: wanted });
    } else if (!isAdminPolicy(object) && !cluster.namespaces.has(object.metadata.namespace)) {
      skipped.push({ policy, reason: 'Not created: its namespace does not exist, or is being deleted.' });
    } else {
      writes.push({ action: 'create', object });
    }
  }
  for (const { policy, at } of deleted) {
    const present = live.get(policy);
    if (!present) continue;
    // Marks count for nothing here: the policy was Tierline's, and one that was taken over still bears its old owner's.
    if (new Date(present.metadata.creationTimestamp) <= new Date(at))
      deletions.push({ action: 'delete', object: present });
    else skipped.push({ policy, reason: 'Not deleted: someone has created it anew since the change.' });
  }

  // Argo CD's order, which is the one that a review checks. Within a wave, what is new may stand in for what is edited.
  writes.sort((a, b) => syncWaveOf(a.object) - syncWaveOf(b.object) || a.action.localeCompare(b.action));
  deletions.sort((a, b) => syncWaveOf(b.object) - syncWaveOf(a.object));
  return { steps: [...writes, ...deletions], skipped, unchanged };
}

/** The exported policy, with what other tools keep on the live one. */
export function inPlaceOf({ metadata: live }: LivePolicy, exported: Policy): Policy {
  const kept = (map: Labels | undefined, keeps: (key: string) => boolean): Labels =>
    Object.fromEntries(Object.entries(map ?? {}).filter(([key]) => keeps(key)));
  const { labels, annotations } = exported.metadata;
  const metadata = {
    ...exported.metadata,
    labels: { ...kept(live.labels, (key) => isBookkeeping(key) || key === TRACKING_LABEL), ...labels },
    annotations: { ...kept(live.annotations, (key) => isBookkeeping(key) && key !== LAST_APPLIED), ...annotations },
    finalizers: live.finalizers,
    ownerReferences: live.ownerReferences,
  };
  return { ...exported, metadata } as Policy;
}

/** Absent for a policy with no one meaning, which no export has. */
function contentOf(object: Policy): string | undefined {
  const [policy] = readObjects([object], 'live').policies;
  return policy && hashOf(policy);
}
