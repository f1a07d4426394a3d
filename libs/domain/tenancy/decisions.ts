import { isDeepStrictEqual } from 'node:util';
import type { Selector } from '#manifests';
import { Refusal } from '../refusal.ts';
import { existingTenant, listedBy, namedMembersOf, without } from './state.ts';
import type { TenancyEvent, Tenant, TenantOrigin, TenantRef, Tenants } from './state.ts';

export function createTenant(tenants: Tenants, ref: TenantRef, namespaces: readonly string[]): TenancyEvent[] {
  requireFreeName(tenants, ref);
  return [{ type: 'TenantCreated', ...ref, namespaces: claim(tenants, ref, namespaces) }];
}

/** `revision` is the cluster's present one. */
export function renameTenant(tenants: Tenants, ref: TenantRef, name: string, revision: number): TenancyEvent[] {
  existingTenant(tenants, ref);
  if (name === ref.tenant) return [];
  const renamed = { ...ref, tenant: name };
  requireFreeName(tenants, renamed);
  return [{ type: 'TenantRenamed', ...renamed, former: { name: ref.tenant, until: revision } }];
}

function requireFreeName(tenants: Tenants, ref: TenantRef): void {
  if (tenants.some(({ name }) => name === ref.tenant)) {
    throw new Refusal(
      'conflict',
      'tenant-exists',
      `Cluster ${ref.cluster} already has a tenant named ${ref.tenant}.`,
      'Choose another name, or change that one with `tierline tenant edit`.',
    );
  }
}

/** Additions and removals, not a whole list, so that two admins' edits do not undo each other. */
export interface TenantEdit {
  readonly addNamespaces?: readonly string[];
  readonly removeNamespaces?: readonly string[];
  /** `null` takes it away. */
  readonly selector?: Selector | null;
  readonly addPatterns?: readonly string[];
  readonly removePatterns?: readonly string[];
  readonly addMembers?: readonly string[];
  readonly removeMembers?: readonly string[];
  readonly addGroups?: readonly string[];
  readonly removeGroups?: readonly string[];
}

export function editTenant(tenants: Tenants, ref: TenantRef, edit: TenantEdit): TenancyEvent[] {
  const tenant = existingTenant(tenants, ref);
  requireRemovable(tenant, edit);
  const events: TenancyEvent[] = [];

  const listed = listedBy(tenant);
  const namespaces = claim(tenants, ref, edited(listed, edit.addNamespaces, edit.removeNamespaces));
  if (namespaces.join() !== listed.join()) events.push({ type: 'TenantNamespacesChanged', ...ref, namespaces });

  const selector = edit.selector === undefined ? tenant.selector : (edit.selector ?? undefined);
  const patterns = edited(tenant.patterns, edit.addPatterns, edit.removePatterns);
  if (!isDeepStrictEqual([selector, patterns], [tenant.selector, tenant.patterns ?? []]))
    events.push({ type: 'TenantMatchChanged', ...ref, selector, patterns });

  const groups = edited(tenant.groups, edit.addGroups, edit.removeGroups);
  if (!isDeepStrictEqual(groups, tenant.groups ?? [])) events.push({ type: 'TenantGroupsChanged', ...ref, groups });

  for (const user of new Set(without(edit.addMembers ?? [], namedMembersOf(tenant))))
    events.push({ type: 'MemberAdded', ...ref, user });
  for (const user of new Set(edit.removeMembers)) events.push({ type: 'MemberRemoved', ...ref, user });
  return events;
}

function edited(list: readonly string[] = [], add: readonly string[] = [], remove: readonly string[] = []): string[] {
  return [...new Set([...without(list, remove), ...add])].sort();
}

/** Someone who mistypes a name, or removes what would come straight back, must not believe that access was taken away. */
function requireRemovable(tenant: Tenant, edit: TenantEdit): void {
  const [namespace] = without(edit.removeNamespaces ?? [], listedBy(tenant));
  if (namespace !== undefined && tenant.namespaces.includes(namespace)) {
    throw new Refusal(
      'conflict',
      'namespace-matched',
      `Tenant ${tenant.name} owns ${namespace} by its label or name, not by a list. Nothing was changed.`,
      "Relabel the namespace, or change the tenant's selector, pattern or rule.",
    );
  }
  const [user] = without(edit.removeMembers ?? [], namedMembersOf(tenant));
  if (user !== undefined && tenant.members.includes(user)) {
    throw new Refusal(
      'conflict',
      'member-by-group',
      `${user} is a member of tenant ${tenant.name} through a group. Nothing was changed.`,
      `Take them out of the group. To end their access at once, run \`tierline user remove ${user}\`.`,
    );
  }
  const absent =
    namespace ??
    user ??
    without(edit.removePatterns ?? [], tenant.patterns ?? [])[0] ??
    without(edit.removeGroups ?? [], tenant.groups ?? [])[0];
  if (absent === undefined) return;
  const happened = `${absent} is not in tenant ${tenant.name}. Nothing was changed.`;
  throw new Refusal('conflict', 'not-in-tenant', happened, 'Check the name with `tierline tenant show`.');
}

/** For a user who is to be no member at all, whatever their groups. */
export function leaveTenant(tenants: Tenants, ref: TenantRef, user: string): TenancyEvent[] {
  const isMember = tenants.some(({ name, members }) => name === ref.tenant && members.includes(user));
  return isMember ? [{ type: 'MemberRemoved', ...ref, user }] : [];
}

/** A token does not make a member by name of someone whom a group made one: they would outstay the group. */
export function joinTenant(tenants: Tenants, ref: TenantRef, user: string): TenancyEvent[] {
  return existingTenant(tenants, ref).members.includes(user) ? [] : [{ type: 'MemberAdded', ...ref, user }];
}

export function deleteTenant(tenants: Tenants, ref: TenantRef): TenancyEvent[] {
  const origin = presentOriginOf(existingTenant(tenants, ref));
  if (origin) {
    throw new Refusal(
      'conflict',
      'tenant-of-rule',
      `Rule ${origin.rule} would make tenant ${ref.tenant} again at once, for the value ${origin.value}. Nothing was deleted.`,
      'Relabel its namespaces, or give the rule a selector that leaves the value out.',
    );
  }
  return [{ type: 'TenantDeleted', ...ref }];
}

function presentOriginOf({ origins }: Tenant): TenantOrigin | undefined {
  return origins?.find(({ vacant }) => !vacant);
}

/** Two lists that share a namespace are a mistake that can be refused. What labels bring about is only reported. */
function claim(tenants: Tenants, ref: TenantRef, namespaces: readonly string[]): string[] {
  const wanted = new Set(namespaces);
  for (const other of wanted.size > 0 ? tenants : []) {
    const namespace = other.name !== ref.tenant && listedBy(other).find((name) => wanted.has(name));
    if (namespace) {
      throw new Refusal(
        'conflict',
        'namespace-taken',
        `Namespace ${namespace} belongs to tenant ${other.name}, and a namespace has one owner.`,
        `Release it first: \`tierline tenant edit ${other.name} --cluster ${ref.cluster} --remove-namespace ${namespace}\`.`,
      );
    }
  }
  return [...wanted].sort();
}
