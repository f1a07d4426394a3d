export const ROLES = ['admin', 'reviewer', 'member', 'viewer', 'pipeline', 'agent', 'collector'] as const;
export type Role = (typeof ROLES)[number];

/** Whether a token in this role is for one cluster, which it reports on and cannot read. */
export function reportsOnly(role: Role): boolean {
  return role === 'agent' || role === 'collector';
}

/** The roles that can be held for some clusters only. */
export const CLUSTER_ROLES = ['reviewer', 'viewer', 'pipeline'] as const satisfies readonly Role[];

export function isClusterRole(role: Role): boolean {
  return CLUSTER_ROLES.some((it) => it === role);
}

/** A user's place in a group. Whoever gave it could have given it to an account of their own. */
export interface GroupMembership {
  readonly group: string;
  /** Empty when the identity provider says so. */
  readonly addedBy: readonly string[];
}

export interface Membership {
  readonly cluster: string;
  readonly tenant: string;
  readonly namespaces: readonly string[];
}

/** A user, with everyone else who has had the means to act as them. */
export interface Signer {
  readonly user: string;
  /**
   * Whoever issued the token in use, whoever issued theirs, and so on: each of them saw a secret that leads here.
   * Empty after single sign-on and for the first admin.
   */
  readonly issuers: readonly string[];
}

/** Who is calling, in the one role that their token or session carries. */
export interface Actor extends Signer {
  readonly role: Role;
  /** Empty unless the role is `member`. */
  readonly memberships: readonly Membership[];
  /** The one cluster that an agent or a collector reports on. */
  readonly cluster?: string;
  /** Given if the role is held for these clusters only. */
  readonly clusters?: readonly string[];
  /** The groups for which they may approve. */
  readonly groups?: readonly GroupMembership[];
}

/** The part of a cluster that someone may see. */
export type Scope =
  | { readonly everything: true }
  | { readonly everything: false; readonly tenants: readonly string[]; readonly namespaces: ReadonlySet<string> };

/** The clusters that exist for someone. Nothing if all do. */
export function clustersOf({ role, cluster, clusters, memberships }: Actor): string[] | undefined {
  if (reportsOnly(role)) return cluster === undefined ? [] : [cluster];
  return role === 'member' ? memberships.map((membership) => membership.cluster) : clusters && [...clusters];
}

export function seesCluster(actor: Actor, cluster: string): boolean {
  return clustersOf(actor)?.includes(cluster) ?? true;
}

/** Whether they are an admin, or a reviewer of this cluster. */
export function oversees(actor: Actor, cluster: string): boolean {
  return (actor.role === 'admin' || actor.role === 'reviewer') && seesCluster(actor, cluster);
}

export function scopeOf(actor: Actor, cluster: string): Scope {
  if (actor.role !== 'member' && !reportsOnly(actor.role) && seesCluster(actor, cluster)) return { everything: true };
  const own = actor.memberships.filter((membership) => membership.cluster === cluster);
  return {
    everything: false,
    tenants: own.map(({ tenant }) => tenant),
    namespaces: new Set(own.flatMap(({ namespaces }) => namespaces)),
  };
}

export function seesNamespace(scope: Scope, namespace: string): boolean {
  return scope.everything || scope.namespaces.has(namespace);
}

/** The users who could have acted as both signers. None means that two different people surely took part. */
export function commonHolders(one: Signer, other: Signer): string[] {
  const holders = new Set([one.user, ...one.issuers]);
  return [other.user, ...other.issuers].filter((user) => holders.has(user));
}

/** Whether one of them issued the other's token. */
export function areRelated(one: Signer, other: Signer): boolean {
  return one.issuers.includes(other.user) || other.issuers.includes(one.user);
}
