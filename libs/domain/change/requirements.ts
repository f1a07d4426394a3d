import { type Ends, type Half, namespacesNamedIn, type Potential } from '#engine';
import { type Actor, areRelated, oversees, seesCluster, type Signer } from '../actor.ts';
import type { ReviewSettings } from '../cluster/settings.ts';
import { ownerOf, type Tenant } from '../tenancy/state.ts';
import type { Approval, PolicyEdit, ApprovalRequirement, ReviewerRoles, RuleRequirement } from './events.ts';

/** How far a change's effects go, as its evaluation found. */
export interface ChangeEffects {
  readonly potential: Pick<Potential, Half>;
  /** As its owners are shown it. Unlike the whole, it has an entry for a wrong guess at another namespace's labels. */
  readonly ownPotential?: Pick<Potential, Half>;
  /** What it opens once the grants in force have ended. A copy of a grant's rule opens nothing before then. */
  readonly opensAfterGrants?: Potential['opened'];
  /** What the cluster's approval rules ask. */
  readonly ruled?: readonly RuleRequirement[];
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

export function isRuled(need: ApprovalRequirement): need is RuleRequirement {
  return 'rule' in need;
}

/** Whom a rule asks by name: the owners of these namespaces, and these groups. */
export function askedBy(needs: readonly ApprovalRequirement[]): { namespaces: string[]; groups: string[] } {
  const ruled = needs.filter(isRuled);
  return {
    namespaces: [...new Set(ruled.flatMap((need) => (need.kind === 'tenant' ? need.namespaces : [])))],
    groups: [...new Set(ruled.flatMap((need) => (need.kind === 'group' ? need.group : [])))],
  };
}

/** As the owner of what is edited, and as someone whom one of the `needs` asks. */
export function reviewerRolesOf(
  actor: Actor,
  cluster: string,
  edits: Edits,
  needs: readonly ApprovalRequirement[] = [],
): ReviewerRoles {
  const asked = askedBy(needs);
  const edited = [...editedNamespaces(edits), ...asked.namespaces];
  const mayReview = oversees(actor, cluster) || (actor.role === 'member' && seesCluster(actor, cluster));
  const groups = asked.groups.filter((it) => mayReview && actor.groups?.some(({ group }) => group === it));
  return {
    platform: oversees(actor, cluster),
    tenants: actor.memberships
      .filter((own) => own.cluster === cluster && own.namespaces.some((namespace) => edited.includes(namespace)))
      .map(({ tenant }) => tenant),
    ...(groups.length > 0 && { groups }),
  };
}

/** Whoever put someone in a group could have put an account of their own there, so they count as an issuer. */
export function signerFor({ user, issuers, groups = [] }: Actor, roles: ReviewerRoles): Signer {
  const admitters = groups.flatMap(({ group, addedBy }) => (roles.groups?.includes(group) ? addedBy : []));
  return { user, issuers: [...new Set([...issuers, ...admitters])] };
}

/** Someone who approves again in another role adds that role. Nothing if it would add none. */
export function approvalBy(
  by: Signer,
  roles: ReviewerRoles,
  { authors, approvals }: { authors: readonly Signer[]; approvals: readonly Approval[] },
  needs: readonly ApprovalRequirement[],
): Approval | undefined {
  const related = authors.some((author) => areRelated(author, by));
  const earlier = approvals.find((it) => it.by.user === by.user);
  if (!earlier) return { by, standing: roles, related };
  const { standing } = earlier;
  const adds = (from: ReviewerRoles, to: ReviewerRoles): boolean =>
    (from.platform && !to.platform) || needs.some((need) => countsTowards(from, need) && !countsTowards(to, need));
  if (!adds(roles, standing)) return undefined;
  if (!adds(standing, roles)) return { by, standing: roles, related };
  const both = (one: readonly string[] = [], other: readonly string[] = []): string[] => [
    ...new Set([...one, ...other]),
  ];
  return {
    by: { user: by.user, issuers: both(earlier.by.issuers, by.issuers) },
    standing: {
      platform: standing.platform || roles.platform,
      tenants: both(standing.tenants, roles.tenants),
      groups: both(standing.groups, roles.groups),
    },
    related: related || earlier.related,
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
  const { ruled = [] } = effects;
  const mayMergeAtOnce = settings.autoMerge && ruled.length === 0 && owners.size === 1;
  if (mayMergeAtOnce && owner && isHousekeeping(owner, authors, effects)) return [];

  const requirements = ownerRequirements(edits, settings, tenants);
  if (effects.potential.opened.some(({ outside }) => outside)) {
    const when = effects.opensOutsideToday ? {} : ({ later: true } as const);
    requirements.push({ kind: 'outside', count: settings.outsideApprovals, ...when });
  } else if (effects.opensAfterGrants?.some(({ outside }) => outside)) {
    requirements.push({ kind: 'outside', count: settings.outsideApprovals, afterGrants: true });
  }
  return [...requirements, ...ruled];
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
  if (requirement.kind === 'group') return roles.groups?.includes(requirement.group) ?? false;
  if (requirement.kind !== 'tenant') return roles.platform;
  return roles.tenants.includes(requirement.tenant) || (roles.platform && !isRuled(requirement));
}

export function stillMissing(requirement: ApprovalRequirement, approvals: readonly Approval[]): number {
  return Math.max(
    0,
    requirement.count - approvals.filter(({ standing }) => countsTowards(standing, requirement)).length,
  );
}
