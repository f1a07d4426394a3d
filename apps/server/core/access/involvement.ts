import type { Change } from '#contracts';
import {
  type Actor,
  type ApprovalRequirement,
  type ChangeState,
  type PolicyEdit,
  reviewerRolesOf,
  scopeOf,
} from '#domain';
import type { Prisma } from '#event-store';
import { seesPolicy } from './disclosure.ts';

/** How much of a change the caller sees; nothing if they have no part in it. */
export function viewOf(caller: Actor, change: ChangeState): Change['view'] | undefined {
  const { cluster, author, proposal, evaluation } = change;
  const scope = scopeOf(caller, cluster);
  if (scope.everything) return 'whole';
  const own = ({ policy }: PolicyEdit): boolean => seesPolicy(scope, policy);
  if (proposal.edits.some(own)) return proposal.edits.every(own) ? 'whole' : 'part';
  // The change behind an access request may edit nothing but the other end's namespace.
  if (author === caller.user && scope.tenants.length > 0) return 'part';
  if (isAsked(caller, cluster, evaluation?.needs ?? [])) return 'part';
  return evaluation?.closesIn.some((namespace) => scope.namespaces.has(namespace)) ? 'affected' : undefined;
}

/** Whether the caller may read the change, or their part of it, and is not merely affected by it. */
export function isParty(caller: Actor, change: ChangeState): boolean {
  const view = viewOf(caller, change);
  return view === 'whole' || view === 'part';
}

/** Whether an approval rule asks for the caller's tenant or group. */
export function isAsked(caller: Actor, cluster: string, needs: readonly ApprovalRequirement[]): boolean {
  const { tenants, groups } = reviewerRolesOf(caller, cluster, [], needs);
  return tenants.length > 0 || groups !== undefined;
}

/** The same as `viewOf`, as a condition on the read table. */
export function involving(caller: Actor, cluster: string): Prisma.ChangeWhereInput {
  const scope = scopeOf(caller, cluster);
  if (scope.everything) return {};
  const hasSome = [...scope.namespaces];
  const groups = caller.groups?.map(({ group }) => group) ?? [];
  const asked = [{ asksIn: { hasSome } }, { asksGroups: { hasSome: groups } }];
  return { OR: [{ namespaces: { hasSome } }, { author: caller.user }, { closesIn: { hasSome } }, ...asked] };
}
