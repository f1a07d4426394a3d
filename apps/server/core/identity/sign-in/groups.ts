import type { Role, TenantRef } from '#domain';

/** Strongest first: a session takes the first of these that its user has. */
const PEOPLES_ROLES = ['admin', 'reviewer', 'member', 'viewer'] as const satisfies readonly Role[];

/** What each of the provider's groups gives: roles, and tenants as `cluster/tenant`. */
export type GroupMap = ReadonlyMap<string, readonly string[]>;

interface Entitlements {
  readonly roles: Role[];
  /** Every tenant that the map names. The members of any other are an admin's to choose. */
  readonly tenants: (TenantRef & { readonly belongs: boolean })[];
}

/** With `hasTenant`, a tenant names one of the groups as its own. */
export function entitlementsOf(groups: readonly string[], map: GroupMap, hasTenant = false): Entitlements {
  const granted = new Set(groups.flatMap((group) => map.get(group) ?? []));
  const tenants = [...new Set([...map.values()].flat())].flatMap((grant) => {
    const [cluster, tenant] = grant.split('/');
    return cluster && tenant ? [{ cluster, tenant, belongs: granted.has(grant) }] : [];
  });
  if (hasTenant || tenants.some(({ belongs }) => belongs)) granted.add('member');
  return { roles: PEOPLES_ROLES.filter((role) => granted.has(role)), tenants };
}
