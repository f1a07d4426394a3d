import { memo } from '#engine';
import type { Selector } from '#manifests';
import { Refusal } from '../refusal.ts';

/** Its hash is part of every basis, so a field that says nothing is left out. */
export interface Tenant {
  readonly name: string;
  /** Those that it owns now, for whatever reason. */
  readonly namespaces: readonly string[];
  /** All of them, for whatever reason. */
  readonly members: readonly string[];
  /** Oldest first. Absent unless it has been renamed. */
  readonly formerNames?: readonly FormerName[];
  /** The namespaces that were given to it by name. Absent if they are just those that it owns. */
  readonly listed?: readonly string[];
  /** It also owns the namespaces that match this. */
  readonly selector?: Selector;
  /** And those whose name fits one of these, in which `*` is any text. */
  readonly patterns?: readonly string[];
  /** The sign-in groups whose users are its members, beside those of its origins. */
  readonly groups?: readonly string[];
  /** The members that only a group makes. */
  readonly groupMembers?: readonly string[];
  readonly origins?: readonly TenantOrigin[];
}

/** A label's value that a tenant rule leads to the tenant. */
export interface TenantOrigin {
  readonly rule: string;
  readonly value: string;
  readonly groups: readonly string[];
  /** No namespace has the value now. */
  readonly vacant?: true;
}

export interface FormerName {
  readonly name: string;
  /** The cluster's last revision that knows the tenant by this name. */
  readonly until: number;
}

export interface TenantRef {
  readonly cluster: string;
  readonly tenant: string;
}

export type NamespaceMatch = Pick<Tenant, 'selector' | 'patterns'>;

export type TenancyEvent = TenantRef &
  (
    | {
        readonly type: 'TenantCreated';
        readonly namespaces: readonly string[];
        readonly origins?: readonly TenantOrigin[];
      }
    /** Sets the listed ones. */
    | { readonly type: 'TenantNamespacesChanged'; readonly namespaces: readonly string[] }
    | ({ readonly type: 'TenantMatchChanged' } & NamespaceMatch)
    | { readonly type: 'TenantGroupsChanged'; readonly groups: readonly string[] }
    | { readonly type: 'TenantOriginsChanged'; readonly origins: readonly TenantOrigin[] }
    /** What the tenants' claims came to on the inventory. It is recorded, so that replay matches no labels. */
    | { readonly type: 'TenantNamespacesMoved'; readonly gained: readonly string[]; readonly lost: readonly string[] }
    | { readonly type: 'TenantRenamed'; readonly former: FormerName }
    /** With `unclaimed`, a rule made it and no longer leads to it. */
    | { readonly type: 'TenantDeleted'; readonly unclaimed?: true }
    /** With `group`, for as long as a group says so. Without it, a member whom a group made now stays by name. */
    | { readonly type: 'MemberAdded'; readonly user: string; readonly group?: string }
    | { readonly type: 'MemberRemoved'; readonly user: string }
  );

/** The events after which a tenant may own, or be made up of, something else. */
export const TENANCY_EVENTS = [
  'TenantCreated',
  'TenantNamespacesChanged',
  'TenantMatchChanged',
  'TenantGroupsChanged',
  'TenantOriginsChanged',
  'TenantNamespacesMoved',
  'TenantRenamed',
  'TenantDeleted',
  'MemberAdded',
  'MemberRemoved',
] as const satisfies readonly TenancyEvent['type'][];

export type Tenants = readonly Tenant[];

/** All of a cluster's tenants share one stream, so that two racing commands cannot both take a namespace. */
export const tenancy = {
  name: 'tenancy',
  initial: [] as Tenants,
  evolve(tenants: Tenants, event: TenancyEvent): Tenants {
    if (event.type === 'TenantCreated') {
      const { tenant: name, namespaces, origins } = event;
      return [...tenants, { name, namespaces, members: [], ...(origins && { origins }) }];
    }
    if (event.type === 'TenantDeleted') return tenants.filter(({ name }) => name !== event.tenant);
    const subject = event.type === 'TenantRenamed' ? event.former.name : event.tenant;
    return tenants.map((tenant) =>
      tenant.name === subject ? tidy({ ...tenant, ...changedBy(event, tenant) }) : tenant,
    );
  },
};

function changedBy(
  event: Exclude<TenancyEvent, { type: 'TenantCreated' | 'TenantDeleted' }>,
  tenant: Tenant,
): Partial<Tenant> {
  const { namespaces, members, groupMembers = [] } = tenant;
  switch (event.type) {
    case 'TenantNamespacesChanged':
      return tenant.listed ? { listed: event.namespaces } : { namespaces: event.namespaces };
    case 'TenantMatchChanged':
      return { selector: event.selector, patterns: event.patterns };
    case 'TenantGroupsChanged':
      return { groups: event.groups };
    case 'TenantOriginsChanged':
      return { origins: event.origins };
    case 'TenantNamespacesMoved':
      return { listed: listedBy(tenant), namespaces: [...without(namespaces, event.lost), ...event.gained].sort() };
    case 'TenantRenamed':
      return { name: event.tenant, formerNames: [...(tenant.formerNames ?? []), event.former] };
    case 'MemberAdded':
      return {
        members: members.includes(event.user) ? members : [...members, event.user],
        groupMembers: event.group === undefined ? without(groupMembers, [event.user]) : [...groupMembers, event.user],
      };
    case 'MemberRemoved':
      return { members: without(members, [event.user]), groupMembers: without(groupMembers, [event.user]) };
  }
}

function tidy({ listed, selector, patterns, groups, groupMembers, origins, ...rest }: Tenant): Tenant {
  const lists = Object.entries({ patterns, groups, groupMembers, origins }).filter(([, list]) => list?.length);
  return {
    ...rest,
    ...(listed && listed.join() !== rest.namespaces.join() && { listed }),
    ...(selector && { selector }),
    ...Object.fromEntries(lists),
  };
}

export function without(these: readonly string[], those: readonly string[]): string[] {
  const others = new Set(those);
  return these.filter((name) => !others.has(name));
}

export function listedBy({ listed, namespaces }: Tenant): readonly string[] {
  return listed ?? namespaces;
}

/** The members who were added by name. */
export function namedMembersOf({ members, groupMembers = [] }: Tenant): string[] {
  return without(members, groupMembers);
}

const owners = new WeakMap<Tenants, ReadonlyMap<string, Tenant>>();

export function ownerOf(tenants: Tenants, namespace: string): Tenant | undefined {
  const index = (): Map<string, Tenant> =>
    new Map(tenants.flatMap((tenant) => tenant.namespaces.map((name) => [name, tenant] as const)));
  return memo(owners, tenants, index).get(namespace);
}

/** The tenant of that name, or else the last one to have had it. */
export function tenantKnownAs(tenants: Tenants, name: string): Tenant | undefined {
  return tenants.find((tenant) => tenant.name === name) ?? formerHolders(tenants, name).at(-1)?.tenant;
}

/** Gives what a revision holds for tenants, such as its guarantees, the names that those tenants have now. */
export function underPresentNames<Item extends { readonly tenant?: string }>(
  items: readonly Item[],
  revision: number,
  tenants: Tenants,
): Item[] {
  return items.map((item) => {
    const renamed = item.tenant && formerHolders(tenants, item.tenant).find(({ until }) => until >= revision);
    return renamed ? { ...item, tenant: renamed.tenant.name } : item;
  });
}

/** In the order in which they gave the name up. */
function formerHolders(tenants: Tenants, name: string): { tenant: Tenant; until: number }[] {
  return tenants
    .flatMap(
      (tenant) => tenant.formerNames?.filter((it) => it.name === name).map(({ until }) => ({ tenant, until })) ?? [],
    )
    .sort((a, b) => a.until - b.until);
}

function unknownTenant({ cluster, tenant }: TenantRef): Refusal {
  return new Refusal(
    'not-found',
    'unknown-tenant',
    `Cluster ${cluster} has no tenant named ${tenant}.`,
    `Check the name with \`tierline tenant list --cluster ${cluster}\`.`,
  );
}

export function existingTenant(tenants: Tenants, ref: TenantRef): Tenant {
  const tenant = tenants.find(({ name }) => name === ref.tenant);
  if (!tenant) throw unknownTenant(ref);
  return tenant;
}
