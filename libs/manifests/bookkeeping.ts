// Labels and annotations that tools put on an object for their own use. They are no part of a policy: with them, the
// live copy of a policy would never equal its source.
import { isAdminPolicy, type Labels, type Policy } from './policy.ts';

/** Holds kubectl's copy of the whole object. */
export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const SYNC_WAVE = 'argocd.argoproj.io/sync-wave';
/** Holds the sync wave that an export added, which tells it from one that the user set. */
const ADDED_SYNC_WAVE = 'tierline/added-sync-wave';

const BOOKKEEPING = [
  /^kubectl\.kubernetes\.io\/last-applied-configuration$/,
  /^applyset\.kubernetes\.io\/part-of$/,
  /^argocd\.argoproj\.io\/(tracking-id|installation-id|instance)$/,
  /^(kustomize|helm)\.toolkit\.fluxcd\.io\/(name|namespace|checksum)$/,
  /^meta\.helm\.sh\/release-(name|namespace)$/,
  /^config\.kubernetes\.io\/(origin|path|index)$/,
  /^config\.k8s\.io\/(owning-inventory|id)$/,
  /^alpha\.config\.kubernetes\.io\/transformations$/,
  /^internal\.config\.kubernetes\.io\//,
  /^kapp\.k14s\.io\/(app|association|identity|original|original-diff-md5)$/,
];

export function isBookkeeping(key: string): boolean {
  return BOOKKEEPING.some((it) => it.test(key));
}

export function withoutBookkeeping(map: Labels | undefined): Labels | undefined {
  if (!map) return undefined;
  const added = map[SYNC_WAVE] === map[ADDED_SYNC_WAVE] ? [ADDED_SYNC_WAVE, SYNC_WAVE] : [ADDED_SYNC_WAVE];
  const kept = Object.entries(map).filter(([key]) => !added.includes(key) && !isBookkeeping(key));
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/**
 * Argo CD applies NetworkPolicies before custom resources, so a tenant's default deny would land before the admin rule
 * that keeps DNS open. An earlier wave turns that round.
 */
export function withSyncWave(policy: Policy): Policy {
  const { annotations } = policy.metadata;
  if (!isAdminPolicy(policy) || annotations?.[SYNC_WAVE] !== undefined) return policy;
  const isAdminTier = policy.kind === 'AdminNetworkPolicy' || ('tier' in policy.spec && policy.spec.tier === 'Admin');
  const wave = isAdminTier ? '-2' : '-1';
  const added = { [SYNC_WAVE]: wave, [ADDED_SYNC_WAVE]: wave };
  return { ...policy, metadata: { ...policy.metadata, annotations: { ...annotations, ...added } } };
}

/** The wave in which Argo CD applies an exported policy. It takes what is not a whole number for 0. */
export function syncWaveOf(policy: Policy): number {
  const wave = withSyncWave(policy).metadata.annotations?.[SYNC_WAVE] ?? '';
  return /^[+-]?\d{1,15}$/.test(wave) ? Number(wave) : 0;
}
