import { type HeldRole, type Role, roleNamed, type TenantRef, type TokenGrant } from '#domain';

/** Strongest first: a session takes the first of these that its user has. */
export const PEOPLES_ROLES = ['admin', 'reviewer', 'member', 'viewer'] as const satisfies readonly Role[];

/** What each of the provider's groups gives: roles, such as `viewer` or `reviewer@dev`, and tenants as `cluster/tenant`. */
export type GroupMap = ReadonlyMap<string, readonly string[]>;

interface Entitlements {
  readonly roles: HeldRole[];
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
  return { roles: [...granted].filter((grant) => !grant.includes('/')).map(roleNamed), tenants };
}

/** The role that was asked for, if it is held, and else the strongest. Nothing if they hold none. */
export function sessionRole(
  held: readonly HeldRole[],
  asked?: Role,
): Pick<TokenGrant, 'role' | 'clusters'> | undefined {
  const role = [asked, ...PEOPLES_ROLES].find((it) => held.some((own) => own.role === it));
  if (!role) return undefined;
  const clusters = held.filter((own) => own.role === role).map(({ cluster }) => cluster);
  return clusters.every((cluster) => cluster !== undefined) ? { role, clusters: clusters.sort() } : { role };
}
