import type { HeldRole, User } from '#domain';
import { editGroups, grantRoles, groupsOf, Refusal, revokeRole, roleName, roleNamed, users, without } from '#domain';
import { loadCluster } from '../../core/clusters/log.ts';
import type { Application } from './application.ts';
import { statedRolesOf } from './entries.ts';

/** Someone whom a tenant names is made a member here, as their first token would. */
export async function createMembers({ work, file }: Application): Promise<void> {
  for (const name of file.members()) {
    await work.decide(users, name, (user) => (user.exists ? [] : grantRoles(user, name, [{ role: 'member' }])));
  }
}

/** `held` are the users that an export would list. It answers with those whose groups it changed. */
export async function applyUsers(application: Application, held: readonly { name: string }[]): Promise<string[]> {
  const { work, file } = application;
  const stated = file.value.users;
  if (!stated) return [];
  const dropped = application.surplus({ kind: 'user' }, held, stated);
  const wanted = [
    ...stated.map((user, i) => ({ ...user, path: ['users', i] })),
    ...dropped.map((name) => ({ name, roles: [], groups: [], path: ['users'] })),
  ];
  const regrouped: string[] = [];
  for (const { name, roles = [], groups = [], path } of wanted) {
    await file.at(path, async () => {
      await setRoles(application, name, roles);
      const now = groupsOf(await work.load(users, name));
      const edit = { add: without(groups, now), remove: without(now, groups) };
      await work.decide(users, name, (user) => editGroups(user, name, edit, application.caller));
      if (edit.add.length + edit.remove.length > 0) regrouped.push(name);
    });
  }
  return regrouped;
}

async function setRoles({ work, caller }: Application, name: string, wanted: readonly string[]): Promise<void> {
  const before = await work.load(users, name);
  if (before.subject !== undefined) throw providersUser(name);
  const isWanted = (held: HeldRole): boolean => wanted.includes(roleName(held));
  // A role for one cluster cannot be taken from someone who holds it for all: it stays with that, or goes with it.
  const isRevocable = ({ role, cluster }: HeldRole, { roles }: User): boolean => !cluster || !roles.includes(role);
  for (const held of statedRolesOf(before).filter((it) => !isWanted(it) && isRevocable(it, before)))
    await work.decide(users, name, (user) => revokeRole(user, name, { ...held, by: caller.user }));

  const gained = without(wanted, statedRolesOf(before).map(roleName)).map(roleNamed);
  for (const { cluster } of gained) if (cluster) await loadCluster(work, cluster);
  await work.decide(users, name, (user) => grantRoles(user, name, [...new Set(wanted)].map(roleNamed)));
}

/** Whoever applies a file stays an admin, as `revokeRole` sees to. This keeps two admins from removing each other. */
export async function requireStillAdmin({ work, caller }: Application): Promise<void> {
  if ((await work.load(users, caller.user)).roles.includes('admin')) return;
  throw new Refusal('forbidden', 'forbidden', 'You no longer have the admin role.', 'Sign in again.');
}

function providersUser(name: string): Refusal {
  return new Refusal(
    'conflict',
    'roles-from-sign-on',
    `${name} uses single sign-on, so their next sign-in would undo this.`,
    'Remove the entry, and give one of their groups the role in TIERLINE_OIDC_GROUPS.',
  );
}
