// What a server holds, in the file's terms. The export writes these, and a plan is their difference before and after.
import type { ConfigurationStep } from '#contracts';
import type { ClusterState, Tenant } from '#domain';
import { clusters, isStated, listedBy, namedMembersOf, tenancy, tenantRules, VALUE } from '#domain';
import type { Guarantee } from '#checks';
import { ascending, groupBy } from '#engine';
import type { Work } from '#event-store';
import { canonicalJson } from '#manifests';

export type Reader = Pick<Work, 'load'>;

export interface Entry {
  readonly kind: ConfigurationStep['kind'];
  readonly name: string;
  readonly cluster?: string;
  /** Those that say nothing are left out. */
  readonly fields: Readonly<Record<string, unknown>>;
}

export function entry(kind: Entry['kind'], name: string, fields: object, cluster?: string): Entry {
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

export async function clusterEntries(from: Reader, cluster: string): Promise<Entry[]> {
  const state = await from.load(clusters, cluster);
  if (!state || state.deleted) return [];
  const [tenants, { rules }] = [await from.load(tenancy, cluster), await from.load(tenantRules, cluster)];
  return [
    entry('cluster', cluster, {}),
    entry('gates', 'review', state.settings.review, cluster),
    // An empty list of system namespaces is not the default one, so here nothing is left out.
    { kind: 'gates', name: 'checks', cluster, fields: { ...state.settings.checks } },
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
export function inOrder<Item extends Pick<Entry, 'kind' | 'name'>>(items: readonly Item[]): Item[] {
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
