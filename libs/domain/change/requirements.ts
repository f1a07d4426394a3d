import type { Actor } from '../actor.ts';
import type { ReviewSettings } from '../cluster/settings.ts';
import { ownerOf, type Tenant } from '../tenancy.ts';
import type { Approval, PolicyEdit, ApprovalRequirement, ReviewerRoles } from './events.ts';

/** How far a change's effects go, as its evaluation found. */
export interface ChangeEffects {
  /** Every namespace in which a connection opens or closes. */
  readonly namespaces: readonly string[];
  /** A connection to or from a node or an outside address opens or closes. */
  readonly leavesNamespaces: boolean;
  readonly opensOutside: boolean;
  readonly hasFindings: boolean;
  /** What it would open for workloads that are deployed later. Not worked out once it opens the outside today. */
  readonly later?: Pick<ChangeEffects, 'namespaces' | 'opensOutside'>;
}

/** The namespace in a policy's id; absent for the cluster-scoped kinds. */
export function namespaceOf(policy: string): string | undefined {
  const [kind, namespace] = policy.split('/');
  return kind === 'NetworkPolicy' ? namespace : undefined;
}

export function editedNamespaces(edits: readonly PolicyEdit[]): string[] {
  return [...new Set(edits.flatMap(({ policy }) => namespaceOf(policy) ?? []))].sort();
}

export function reviewerRolesOf(actor: Actor, cluster: string, edits: readonly PolicyEdit[]): ReviewerRoles {
  const edited = editedNamespaces(edits);
  return {
    platform: actor.role === 'admin' || actor.role === 'reviewer',
    tenants: actor.memberships
      .filter((own) => own.cluster === cluster && own.namespaces.some((namespace) => edited.includes(namespace)))
      .map(({ tenant }) => tenant),
  };
}

export function approvalRequirements(
  change: { readonly edits: readonly PolicyEdit[]; readonly authors: readonly string[]; readonly reach: ChangeEffects },
  settings: ReviewSettings,
  tenants: readonly Tenant[],
): ApprovalRequirement[] {
  const { edits, authors, reach } = change;
  const owners = new Set(
    edits.map(({ policy }) => {
      const namespace = namespaceOf(policy);
      return namespace === undefined ? undefined : ownerOf(tenants, namespace);
    }),
  );
  const [owner] = owners;
  if (settings.autoMerge && owners.size === 1 && owner && isHousekeeping(owner, authors, reach)) return [];

  const requirements: ApprovalRequirement[] = [];
  // What no tenant owns is the platform's: the admin tiers, and NetworkPolicies in unassigned namespaces.
  if (owners.has(undefined)) requirements.push({ kind: 'platform', count: settings.platformApprovals });
  for (const tenant of [...owners].flatMap((each) => each?.name ?? []).sort()) {
    requirements.push({ kind: 'tenant', tenant, count: settings.tenantApprovals });
  }
  if (reach.opensOutside) requirements.push({ kind: 'outside', count: settings.outsideApprovals });
  else if (reach.later?.opensOutside)
    requirements.push({ kind: 'outside', count: settings.outsideApprovals, later: true });
  return requirements;
}

function isHousekeeping(tenant: Tenant, authors: readonly string[], reach: ChangeEffects): boolean {
  return (
    !reach.hasFindings &&
    !reach.leavesNamespaces &&
    !reach.later?.opensOutside &&
    [...reach.namespaces, ...(reach.later?.namespaces ?? [])].every((namespace) =>
      tenant.namespaces.includes(namespace),
    ) &&
    authors.every((author) => tenant.members.includes(author))
  );
}

export function countsTowards(roles: ReviewerRoles, requirement: ApprovalRequirement): boolean {
  return roles.platform || (requirement.kind === 'tenant' && roles.tenants.includes(requirement.tenant));
}

export function stillMissing(requirement: ApprovalRequirement, approvals: readonly Approval[]): number {
  return Math.max(
    0,
    requirement.count - approvals.filter(({ standing }) => countsTowards(standing, requirement)).length,
  );
}
