import type { ChangeState, Entitlement } from '#domain';
import { editedNamespaces, groupsOf, hasRoleIn, ownerOf, reconsiderReview, reviewersOf, tenancy, users } from '#domain';
import type { Work } from '#event-store';
import { decideOnChange, loadChange } from '../log.ts';

/**
 * Holds a change's review against today's tenants and roles. Their streams are read through `work`, so a role that is
 * revoked before it commits makes it start over.
 */
export async function reconsider(work: Work, id: number): Promise<ChangeState> {
  const change = await loadChange(work, id);
  const { outcome, evaluation, proposal } = change;
  if (outcome || !evaluation?.report) return change;

  const tenants = await work.load(tenancy, change.cluster);
  const entitlements = new Map<string, Entitlement>();
  for (const user of reviewersOf(change)) {
    const account = await work.load(users, user);
    const { roles } = account;
    const platform = roles.includes('admin') || hasRoleIn(account, 'reviewer', change.cluster);
    const own = tenants.filter(({ members }) => roles.includes('member') && members.includes(user));
    entitlements.set(user, {
      admin: roles.includes('admin'),
      platform,
      tenants: own.map(({ name }) => name),
      groups: platform || own.length > 0 ? groupsOf(account) : [],
    });
  }
  const owners = editedNamespaces(proposal.edits).flatMap((namespace) => ownerOf(tenants, namespace)?.name ?? []);
  return decideOnChange(work, id, (state) => reconsiderReview(state, { owners, entitlements }));
}
