import { requireMeaning } from '#analysis';
import type { AdoptedPolicy, ClusterSettings, Tenant } from '#domain';
import type { Profile } from '#engine';
import { type Namespace, readObjects } from '#manifests';
import { defineTask } from '../../analysis/task.ts';
import { operatorNamespaces } from '../operators.ts';

interface Input {
  readonly manifests: readonly unknown[];
  readonly namespaces: readonly Namespace[];
  readonly profile: Profile;
  readonly settings: ClusterSettings;
  readonly tenants: readonly Tenant[];
}

/** Validates the policies of a starting state, and tells operators' apart. */
export default defineTask(import.meta.url, (input: Input): AdoptedPolicy[] => {
  const { manifests, namespaces, profile, settings, tenants } = input;
  const { policies } = requireMeaning(readObjects(manifests, 'adopt', { policiesOnly: true }));
  const operators = operatorNamespaces(namespaces, profile, settings, tenants);
  return policies.map((policy) => ({
    policy,
    managed: policy.kind !== 'NetworkPolicy' || !operators.has(policy.metadata.namespace),
  }));
});
