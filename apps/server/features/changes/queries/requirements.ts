import type { ApprovalRequirement as NeedView } from '#contracts';
import type { Actor, Approval, ApprovalRequirement } from '#domain';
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
  const roles = { ...reviewerRolesOf(caller, cluster, [], needs), tenants: scope.everything ? [] : scope.tenants };
  const isOwn = (namespace?: string): boolean => namespace !== undefined && seesNamespace(scope, namespace);
  return needs.map((need) => {
    const view = { ...need, missing: stillMissing(need, approvals), yours: countsTowards(roles, need) };
    if (scope.everything || !isRuled(need)) return view;
    const isShown = view.yours && need.kind === 'tenant';
    const openings = isShown ? need.openings.filter(({ from, to }) => isOwn(from) || isOwn(to)) : undefined;
    return { ...view, openings, moreOpenings: isShown ? need.moreOpenings : undefined };
  });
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
