// What a server holds, in the file's terms. The export writes these, and a plan is their difference before and after.
import type { ConfigurationStep } from '#contracts';
import type { ClusterSettings, ClusterState, HeldRole, Tenant, User } from '#domain';
import {
  CLUSTER_ROLES,
  clusters,
  DEFAULT_SETTINGS,
  groupsOf,
  heldRoles,
  isClusterRole,
  isStated,
  listedBy,
  namedMembersOf,
  roleName,
  tenancy,
  tenantRules,
  users,
  VALUE,
} from '#domain';
import type { Guarantee } from '#checks';
import { ascending, groupBy } from '#engine';
import type { Database, Work } from '#event-store';
import { canonicalJson } from '#manifests';
import { loadOrders } from '../../core/promotions/orders.ts';

export type Reader = Pick<Work, 'load'>;

export interface Entry {
  readonly kind: ConfigurationStep['kind'];
  readonly name: string;
  readonly cluster?: string;
  /** Those that say nothing are left out. */
  readonly fields: Readonly<Record<string, unknown>>;
}

function entry(kind: Entry['kind'], name: string, fields: object, cluster?: string): Entry {
  const stated = Object.entries(fields).filter(([, it]) => it !== undefined && !(Array.isArray(it) && it.length === 0));
  return { kind, name, cluster, fields: Object.fromEntries(stated) };
}

/** The cluster's own, in force or lapsed. A tenant's are its members' to keep. */
export function clusterGuarantees({ guarantees, lapsed }: ClusterState): Guarantee[] {
  return [...guarantees, ...lapsed].flatMap(({ tenant, guarantee }) => (tenant ? [] : guarantee));
}

/** A tenant that is only a rule's needs no entry. */
export function hasEntry(tenant: Tenant): boolean {
  return !tenant.origins || isStated(tenant);
}

function gateEntries({ review, checks, approvalRules = [] }: ClusterSettings, cluster: string): Entry[] {
  return [
    entry('gates', 'review', review, cluster),
    // An empty list of system namespaces is not the default one, so here nothing is left out.
    { kind: 'gates', name: 'checks', cluster, fields: { ...checks } },
    ...approvalRules.map(({ name, ...fields }) => entry('approval rule', name, fields, cluster)),
  ];
}

export async function clusterEntries(from: Reader, cluster: string): Promise<Entry[]> {
  const state = await from.load(clusters, cluster);
  if (state?.deleted) return [];
  // A cluster starts with the default gates, so a plan that creates it names only how they differ.
  if (!state) return gateEntries(DEFAULT_SETTINGS, cluster);
  const [tenants, { rules }] = [await from.load(tenancy, cluster), await from.load(tenantRules, cluster)];
  return [
    entry('cluster', cluster, {}),
    ...gateEntries(state.settings, cluster),
    ...rules.map(({ name, label, selector, tenant, groups }) =>
      entry('tenant rule', name, { label, selector, tenant: tenant === VALUE ? undefined : tenant, groups }, cluster),
    ),
    ...tenants.filter(hasEntry).map((tenant) => {
      const { name, selector, patterns, groups } = tenant;
      const members = namedMembersOf(tenant).sort();
      return entry('tenant', name, { namespaces: listedBy(tenant), selector, patterns, groups, members }, cluster);
    }),
    ...clusterGuarantees(state).map(({ name, ...fields }) => entry('guarantee', name, fields, cluster)),
  ];
}

/** The others come with a tenant, or with an agent's token. */
export function statedRolesOf(user: User): HeldRole[] {
  return heldRoles(user).filter(({ role }) => role === 'admin' || isClusterRole(role));
}

/** Those who have a role or a group that a file can state. What single sign-on gives is the provider's to keep. */
export function statedUsers(db: Database): Promise<{ name: string }[]> {
  const stated = [
    { roles: { hasSome: ['admin', ...CLUSTER_ROLES] } },
    { clusterRoles: { isEmpty: false } },
    { groups: { isEmpty: false } },
  ];
  return db.user.findMany({
    where: { singleSignOn: false, OR: stated },
    select: { name: true },
    orderBy: { name: 'asc' },
  });
}

export async function userEntries(from: Reader, names: Iterable<string>): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const name of names) {
    const user = await from.load(users, name);
    const fields = { roles: statedRolesOf(user).map(roleName).sort(), groups: groupsOf(user).sort() };
    if (user.exists) entries.push(entry('user', name, fields));
  }
  return entries;
}

export async function orderEntries(from: Reader): Promise<Entry[]> {
  return (await loadOrders(from)).map(({ name, stages }) => entry('order', name, { stages }));
}

const KINDS: readonly Entry['kind'][] = [
  'cluster',
  'gates',
  'approval rule',
  'tenant rule',
  'tenant',
  'guarantee',
  'user',
  'order',
];

/** In the order of the file's sections, and then by name. */
function inOrder<Item extends Pick<Entry, 'kind' | 'name'>>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || ascending(a.name, b.name));
}

/** Joins the items that are the same but for their cluster. */
export function acrossClusters<Item extends Pick<Entry, 'kind' | 'name' | 'cluster'>>(
  items: readonly Item[],
): (Omit<Item, 'cluster'> & { clusters: string[] })[] {
  const alike = groupBy(inOrder(items), ({ cluster: _cluster, ...rest }) => canonicalJson(rest));
  return [...alike.values()].map((same) => {
    const { cluster: _cluster, ...rest } = same[0];
    return { ...rest, clusters: same.flatMap(({ cluster }) => cluster ?? []) };
  });
}
