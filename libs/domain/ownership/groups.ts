import { isDeepStrictEqual } from 'node:util';
import { namedMembersOf, type TenancyEvent, type Tenant, without } from '../tenancy/state.ts';

/** Those stated for it, and those of its rules. */
export function groupsOfTenant({ groups = [], origins = [] }: Tenant): string[] {
  return [...new Set([...groups, ...origins.flatMap((origin) => origin.groups)])].sort();
}

/** The tenants whose members must be worked out again: their groups have changed, or a named member has left. */
export function regrouped(before: readonly Tenant[], after: readonly Tenant[]): Tenant[] {
  const earlier = new Map(before.map((tenant) => [tenant.name, tenant]));
  return after.filter((tenant) => {
    const was = earlier.get(tenant.name);
    if (was === tenant) return false;
    const groups = groupsOfTenant(tenant);
    if (!isDeepStrictEqual(groups, was ? groupsOfTenant(was) : [])) return true;
    return was !== undefined && groups.length > 0 && without(namedMembersOf(was), tenant.members).length > 0;
  });
}

/** Makes a user a member for as long as one of their groups is the tenant's. A named member is left alone. */
export function followGroupsOf(
  cluster: string,
  tenant: Tenant,
  user: string,
  groups: readonly string[],
): TenancyEvent[] {
  const about = { cluster, tenant: tenant.name, user };
  const group = groupsOfTenant(tenant).find((name) => groups.includes(name));
  if (group === undefined) return tenant.groupMembers?.includes(user) ? [{ type: 'MemberRemoved', ...about }] : [];
  return tenant.members.includes(user) ? [] : [{ type: 'MemberAdded', ...about, group }];
}
