// The four kinds of policy. They are no part of the inventory, and `validation/` checks them field by field.
import { POLICY_API_VERSIONS, POLICY_KINDS } from '../names.ts';
import { nearestWord } from '../nearest.ts';
import type { Policy } from '../policy.ts';
import { groupOf, hasDottedGroup, lettersOf, type WatchedKind } from './kind.ts';

export const WATCHED_POLICY_KINDS: readonly WatchedKind[] = (
  [
    { kind: 'NetworkPolicy', plural: 'networkpolicies' },
    { kind: 'AdminNetworkPolicy', plural: 'adminnetworkpolicies', ifAbsent: 'warn' },
    { kind: 'BaselineAdminNetworkPolicy', plural: 'baselineadminnetworkpolicies', ifAbsent: 'warn' },
    { kind: 'ClusterNetworkPolicy', plural: 'clusternetworkpolicies', ifAbsent: 'ignore' },
  ] as const
).map((it) => ({ ...it, apiVersion: POLICY_API_VERSIONS[it.kind] }));

const GROUPS = Object.values(POLICY_API_VERSIONS).map(groupOf);

/**
 * The kind of policy that an object is or was meant to be: a slip in its kind or version must not make it an unrelated
 * object, to be passed over. Calico's NetworkPolicy and Antrea's ClusterNetworkPolicy are other things altogether.
 */
export function policyKindOf(apiVersion: string, kind: string): Policy['kind'] | undefined {
  if (hasDottedGroup(apiVersion) && !nearestWord(groupOf(apiVersion), GROUPS)) return undefined;
  return (
    POLICY_KINDS.find((known) => known === kind) ??
    (nearestWord(lettersOf(kind), POLICY_KINDS) as Policy['kind'] | undefined)
  );
}
