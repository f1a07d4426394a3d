// A tenant's members follow its groups from both sides: when the tenant's groups change, and when a user's do.
import { followGroupsOf, groupsOf, groupsOfTenant, tenancy, type Tenant, users } from '#domain';
import { groupBy } from '#engine';
import type { Database, Work } from '#event-store';
import type { Projector } from '../../../platform/index.ts';

interface Reach {
  readonly work: Work;
  readonly db: Database;
  readonly projector: Projector;
}

/**
 * Each side reads a table that the other writes. Both take this counter's next value, so of two that overlap one starts
 * again. Otherwise a user who leaves a group just as its tenant appears would be made a member, and stay one.
 */
async function takeTurn({ work, projector }: Reach): Promise<void> {
  await work.next('group-members');
  await projector.caughtUp();
}

/** For tenants whose groups have changed. */
export async function admitGroupMembers(reach: Reach, cluster: string, tenants: readonly Tenant[]): Promise<void> {
  if (tenants.length === 0) return;
  await takeTurn(reach);
  const rows = await reach.db.user.findMany({
    where: { groups: { hasSome: tenants.flatMap(groupsOfTenant) } },
    select: { name: true, groups: true },
    orderBy: { name: 'asc' },
  });
  const groupsByUser = new Map(rows.map(({ name, groups }) => [name, groups]));
  const places = groupBy(
    rows.flatMap(({ name, groups }) => groups.map((group) => ({ name, group }))),
    ({ group }) => group,
  );
  const events = tenants.flatMap((tenant) => {
    const due = groupsOfTenant(tenant).flatMap((group) => places.get(group)?.map(({ name }) => name) ?? []);
    return [...new Set([...(tenant.groupMembers ?? []), ...due])].flatMap((user) =>
      followGroupsOf(cluster, tenant, user, groupsByUser.get(user) ?? []),
    );
  });
  reach.work.append(tenancy, cluster, events);
}

/**
 * For users whose groups may have changed. A deleted cluster follows too, in case it is restored. `created` are the
 * clusters that this work may have made, which no table lists yet.
 */
export async function joinTenantsOf(
  reach: Reach,
  names: readonly string[],
  created: readonly string[] = [],
): Promise<void> {
  if (names.length === 0) return;
  await takeTurn(reach);
  const listed = await reach.db.cluster.findMany({ select: { name: true } });
  for (const user of names) {
    const groups = groupsOf(await reach.work.load(users, user));
    for (const cluster of new Set([...listed.map(({ name }) => name), ...created])) {
      await reach.work.decide(tenancy, cluster, (tenants) =>
        tenants.flatMap((tenant) => followGroupsOf(cluster, tenant, user, groups)),
      );
    }
  }
}

/** Whether one of these groups is a tenant's, which makes its users members. */
export async function leadsToTenant({ work, db }: Reach, groups: readonly string[]): Promise<boolean> {
  for (const { name } of await db.cluster.findMany({ where: { deletedAt: null }, select: { name: true } })) {
    const tenants = await work.load(tenancy, name);
    if (tenants.some((tenant) => groupsOfTenant(tenant).some((group) => groups.includes(group)))) return true;
  }
  return false;
}
