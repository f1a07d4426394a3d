import { editTenant, leaveTenant, namedMembersOf, tenancy, tenantKnownAs, type TenantRef } from '#domain';
import { groupBy } from '#engine';
import type { Database, Prisma, Work } from '#event-store';

/** Makes a user a member by name, or ends that. A tenant that does not exist is passed over. */
async function setMembership(work: Work, ref: TenantRef, user: string, belongs: boolean): Promise<void> {
  await work.decide(tenancy, ref.cluster, (tenants) => {
    const tenant = tenants.find(({ name }) => name === ref.tenant);
    if (!tenant || namedMembersOf(tenant).includes(user) === belongs) return [];
    return editTenant(tenants, ref, belongs ? { addMembers: [user] } : { removeMembers: [user] });
  });
}

/** Sign-in groups may know a tenant by a former name, or by two. The user belongs to it if any of those is theirs. */
export async function followGroups(
  work: Work,
  user: string,
  grants: readonly (TenantRef & { readonly belongs: boolean })[],
): Promise<void> {
  for (const cluster of new Set(grants.map((grant) => grant.cluster))) {
    const tenants = await work.load(tenancy, cluster);
    const here = grants.filter((grant) => grant.cluster === cluster);
    for (const [tenant, own] of groupBy(here, (grant) => tenantKnownAs(tenants, grant.tenant)?.name)) {
      const belongs = own.some((grant) => grant.belongs);
      if (tenant) await setMembership(work, { cluster, tenant }, user, belongs);
    }
  }
}

export async function leaveAllTenants(work: Work, db: Database, user: string): Promise<void> {
  for (const { cluster, name } of await db.tenant.findMany({ where: { members: { has: user } } })) {
    await work.decide(tenancy, cluster, (tenants) => leaveTenant(tenants, { cluster, tenant: name }, user));
  }
}

/** The condition for a tenant's cluster to exist. A deleted one keeps its tenants, in case it is restored. */
export async function ofExistingClusters(db: Database): Promise<Prisma.TenantWhereInput> {
  const deleted = await db.cluster.findMany({ where: { deletedAt: { not: null } }, select: { name: true } });
  return { cluster: { notIn: deleted.map(({ name }) => name) } };
}
