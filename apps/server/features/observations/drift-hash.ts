import { hashOf, type Policy } from '#manifests';

/** Argo CD may put this label on whatever it applies. Unlike other tools' marks, people write it too, so it is exported. */
const TRACKING_LABEL = 'app.kubernetes.io/instance';

/** Equal for a merged policy and its faithful copy in a cluster. `hash` is the policy's own, where that is at hand. */
export function driftHash(policy: Policy, hash?: string): string {
  const { labels: { [TRACKING_LABEL]: tracking, ...labels } = {}, ...metadata } = policy.metadata;
  if (tracking === undefined) return hash ?? hashOf(policy);
  return hashOf({ ...policy, metadata: { ...metadata, ...(Object.keys(labels).length > 0 && { labels }) } });
}
