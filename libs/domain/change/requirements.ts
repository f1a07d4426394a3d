import { type Ends, type Half, namespacesNamedIn, type Potential } from '#engine';
import { type Actor, oversees } from '../actor.ts';
import type { ReviewSettings } from '../cluster/settings.ts';
import { ownerOf, type Tenant } from '../tenancy.ts';
import type { Approval, PolicyEdit, ApprovalRequirement, ReviewerRoles } from './events.ts';

/** How far a change's effects go, as its evaluation found. */
export interface ChangeEffects {
  readonly potential: Pick<Potential, Half>;
  /** As its owners are shown it. Unlike the whole, it has an entry for a wrong guess at another namespace's labels. */
  readonly ownPotential?: Pick<Potential, Half>;
  /** What it opens once the grants in force have ended. A copy of a grant's rule opens nothing before then. */
  readonly opensAfterGrants?: Potential['opened'];
  /** A connection between one of today's workloads and the outside opens. */
  readonly opensOutsideToday: boolean;
  readonly hasFindings: boolean;
}

/** The namespace in a policy's id; absent for the cluster-scoped kinds. */
export function namespaceOf(policy: string): string | undefined {
  const [kind, namespace] = policy.split('/');
  return kind === 'NetworkPolicy' ? namespace : undefined;
}

type Edits = readonly Pick<PolicyEdit, 'policy' | 'handsOver'>[];

export function editedNamespaces(edits: Edits): string[] {
  return [...new Set(edits.flatMap(({ policy }) => namespaceOf(policy) ?? []))].sort();
}

export function reviewerRolesOf(actor: Actor, cluster: string, edits: Edits): ReviewerRoles {
  const edited = editedNamespaces(edits);
  return {
    platform: oversees(actor, cluster),
    tenants: actor.memberships
      .filter((own) => own.cluster === cluster && own.namespaces.some((namespace) => edited.includes(namespace)))
      .map(({ tenant }) => tenant),
  };
}

export function approvalRequirements(
  change: {
    readonly edits: readonly PolicyEdit[];
    readonly authors: readonly string[];
    readonly effects: ChangeEffects;
  },
  settings: ReviewSettings,
  tenants: readonly Tenant[],
): ApprovalRequirement[] {
  const { edits, authors, effects } = change;
  const owners = ownersOf(edits, tenants);
  const [owner] = owners;
  if (settings.autoMerge && owners.size === 1 && owner && isHousekeeping(owner, authors, effects)) return [];

  const requirements = ownerRequirements(edits, settings, tenants);
  if (effects.potential.opened.some(({ outside }) => outside)) {
    const when = effects.opensOutsideToday ? {} : ({ later: true } as const);
    requirements.push({ kind: 'outside', count: settings.outsideApprovals, ...when });
  } else if (effects.opensAfterGrants?.some(({ outside }) => outside)) {
    requirements.push({ kind: 'outside', count: settings.outsideApprovals, afterGrants: true });
  }
  return requirements;
}

/** One for each owner of what is edited. */
export function ownerRequirements(
  edits: Edits,
  settings: ReviewSettings,
  tenants: readonly Tenant[],
): ApprovalRequirement[] {
  const owners = ownersOf(edits, tenants);
  const requirements: ApprovalRequirement[] = [];
  if (owners.has(undefined)) requirements.push({ kind: 'platform', count: settings.platformApprovals });
  for (const tenant of [...owners].flatMap((each) => each?.name ?? []).sort()) {
    requirements.push({ kind: 'tenant', tenant, count: settings.tenantApprovals });
  }
  return requirements;
}

/** What no tenant owns is the platform's: the admin tiers, unassigned namespaces, and who writes which policy. */
function ownersOf(edits: Edits, tenants: readonly Tenant[]): Set<Tenant | undefined> {
  return new Set(
    edits.map(({ policy, handsOver }) => {
      const namespace = namespaceOf(policy);
      return namespace === undefined || handsOver ? undefined : ownerOf(tenants, namespace);
    }),
  );
}

function isHousekeeping(
  tenant: Tenant,
  authors: readonly string[],
  { potential, ownPotential = potential, opensAfterGrants = [], hasFindings }: ChangeEffects,
): boolean {
  // Only a name confines a selector: a namespace of another tenant may get any label.
  const isOwn = ({ namespaceSelector }: Ends): boolean =>
    namespacesNamedIn(namespaceSelector)?.every((namespace) => tenant.namespaces.includes(namespace)) ?? false;
  return (
    !hasFindings &&
    [potential, ownPotential, { opened: opensAfterGrants, closed: [] }]
      .flatMap(({ opened, closed }) => [...opened, ...closed])
      .every(({ from, to }) => isOwn(from) && isOwn(to)) &&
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
