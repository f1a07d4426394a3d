import type { ApprovalRequirement as NeedView } from '#contracts';
import type { Actor, Approval, ApprovalRequirement, ChangeState, ReviewerRoles } from '#domain';
import { countsTowards, isRuled, reviewerRolesOf, scopeOf, seesNamespace, stillMissing } from '#domain';
import type { Database } from '#event-store';
import { approversIn } from '../../../core/identity/approvers.ts';

/**
 * A tenant is told what made a rule ask only where it is asked as the other end, and then of its own namespaces alone.
 * Anything more would say which of another's namespaces have the labels that a rule guards.
 */
export function requirementViews(
  caller: Actor,
  cluster: string,
  needs: readonly ApprovalRequirement[],
  approvals: readonly Approval[],
): NeedView[] {
  const scope = scopeOf(caller, cluster);
  const roles = rolesTowards(caller, cluster, needs);
  const isOwn = (namespace?: string): boolean => namespace !== undefined && seesNamespace(scope, namespace);
  return needs.map((need) => {
    const missing = stillMissing(need, approvals);
    if (!isRuled(need)) return { ...need, missing };
    const view = { ...need, missing, yours: countsTowards(roles, need) };
    if (scope.everything) return view;
    const isShown = view.yours && need.kind === 'tenant';
    const openings = isShown ? need.openings.filter(({ from, to }) => isOwn(from) || isOwn(to)) : undefined;
    return { ...view, openings, moreOpenings: isShown ? need.moreOpenings : undefined };
  });
}

/** A reviewer may approve any change, but that does nothing for one that only waits for a group. */
export function wouldCount(caller: Actor, { cluster, evaluation, approvals }: ChangeState): boolean {
  const needs = evaluation?.needs ?? [];
  const roles = rolesTowards(caller, cluster, needs);
  return needs.some((need) => countsTowards(roles, need) && stillMissing(need, approvals) > 0);
}

function rolesTowards(caller: Actor, cluster: string, needs: readonly ApprovalRequirement[]): ReviewerRoles {
  const scope = scopeOf(caller, cluster);
  return { ...reviewerRolesOf(caller, cluster, [], needs), tenants: scope.everything ? [] : scope.tenants };
}

/** Marks the groups that have too few people who could give what is missing. */
export async function withShortfalls(
  db: Database,
  cluster: string,
  needs: readonly NeedView[],
  authors: readonly string[],
): Promise<NeedView[]> {
  return Promise.all(
    needs.map(async (need) => {
      if (need.group === undefined || need.missing === 0) return need;
      const others = (await approversIn(db, cluster, need.group)).filter((user) => !authors.includes(user));
      return others.length < need.count ? { ...need, tooFew: true } : need;
    }),
  );
}
