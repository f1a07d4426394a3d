import { isSystemNamespace } from '#checks';
import type { ClusterSettings, Tenant } from '#domain';
import type { Profile } from '#engine';
import type { Namespace } from '#manifests';

/** Where a NetworkPolicy that Tierline did not put there is taken to be an operator's. */
export function operatorNamespaces(
  namespaces: readonly Namespace[],
  profile: Profile,
  { checks }: ClusterSettings,
  tenants: readonly Tenant[],
): Set<string> {
  // `default` is a system namespace that admin policies should keep out of, but what runs in it is the users' own.
  // The same goes for a tenant's namespaces, whose policies would otherwise escape review.
  const users = new Set(['default', ...tenants.flatMap((tenant) => tenant.namespaces)]);
  const system = namespaces.filter((it) => !users.has(it.name) && isSystemNamespace(it, profile, checks));
  return new Set(system.map(({ name }) => name));
}
