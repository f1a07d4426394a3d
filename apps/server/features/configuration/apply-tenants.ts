import type { Tenant, TenantEdit } from '#domain';
import {
  createTenant,
  deleteTenant,
  editTenant,
  existingTenant,
  listedBy,
  namedMembersOf,
  putTenantRule,
  removeTenantRule,
  tenancy,
  tenantRules,
  without,
} from '#domain';
import type { NamespaceOwners } from '../../core/clusters/ownership/namespace-owners.ts';
import type { Application } from './application.ts';
import { hasEntry } from './entries.ts';
import type { Stated } from './file.ts';

type StatedTenant = Omit<Stated<'tenants'>['entry'], 'name'>;

/**
 * A tenant that the file drops is first only emptied, and deleted if the rules then do not lead to it. So a file that
 * replaces sixty lists by one rule keeps the sixty tenants, with their guarantees.
 */
export async function applyTenants(application: Application, owners: NamespaceOwners, cluster: string): Promise<void> {
  const { work, file } = application;
  const stated = file.entriesFor('tenants', cluster);
  const named = stated?.map(({ entry }) => entry) ?? [];
  const held = await work.load(tenancy, cluster);
  const dropped = stated ? application.surplus({ kind: 'tenant', cluster }, held.filter(hasEntry), named) : [];

  const { tenants } = await owners.edit(work, cluster, async () => {
    await applyRules(application, cluster);
    await createMissing(application, cluster, stated ?? []);
    const edit = (tenant: string, editOf: (now: Tenant) => TenantEdit): Promise<unknown> =>
      work.decide(tenancy, cluster, (state) =>
        editTenant(state, { cluster, tenant }, editOf(existingTenant(state, { cluster, tenant }))),
      );
    for (const name of dropped) await edit(name, (now) => removalsFor({ members: [] }, now));
    // All removals come first, so that a namespace can move between two tenants in either order.
    for (const { entry } of stated ?? []) await edit(entry.name, (now) => removalsFor(entry, now));
    for (const { path, entry } of stated ?? []) await file.at(path, () => edit(entry.name, () => additionsOf(entry)));
  });

  // A removed rule has left its tenants that have guarantees, and taken those of which the file states only the name.
  const listed = new Set(held.filter(hasEntry).map(({ name }) => name));
  const orphans = tenants.filter((tenant) => hasEntry(tenant) && !listed.has(tenant.name));
  const surplus = [...dropped, ...(stated ? application.surplus({ kind: 'tenant', cluster }, orphans, named) : [])];
  const unclaimed = tenants.filter(({ name, origins }) => surplus.includes(name) && !origins);
  if (unclaimed.length === 0 && named.every(({ name }) => tenants.some((tenant) => tenant.name === name))) return;
  await owners.edit(work, cluster, async () => {
    await createMissing(application, cluster, stated ?? []);
    for (const { name } of unclaimed)
      await work.decide(tenancy, cluster, (state) => deleteTenant(state, { cluster, tenant: name }));
  });
}

async function applyRules(application: Application, cluster: string): Promise<void> {
  const { work, file } = application;
  const stated = file.entriesFor('tenantRules', cluster);
  if (!stated) return;
  const { rules } = await work.load(tenantRules, cluster);
  for (const name of application.surplus(
    { kind: 'tenant rule', cluster },
    rules,
    stated.map(({ entry }) => entry),
  ))
    await work.decide(tenantRules, cluster, (state) => removeTenantRule(state, cluster, name));
  for (const { path, entry } of stated)
    await file.at(path, () => work.decide(tenantRules, cluster, (state) => putTenantRule(state, cluster, entry)));
}

async function createMissing(
  { work }: Application,
  cluster: string,
  stated: readonly Stated<'tenants'>[],
): Promise<void> {
  const existing = (await work.load(tenancy, cluster)).map(({ name }) => name);
  for (const tenant of without(
    stated.map(({ entry }) => entry.name),
    existing,
  ))
    await work.decide(tenancy, cluster, (state) => createTenant(state, { cluster, tenant }, []));
}

/** Without `members`, the file leaves them to tokens and to `tenant edit`. */
function removalsFor(
  { namespaces = [], selector, patterns = [], groups = [], members }: StatedTenant,
  now: Tenant,
): TenantEdit {
  return {
    removeNamespaces: without(listedBy(now), namespaces),
    selector: selector ? undefined : null,
    removePatterns: without(now.patterns ?? [], patterns),
    removeGroups: without(now.groups ?? [], groups),
    removeMembers: members && without(namedMembersOf(now), members),
  };
}

function additionsOf({ namespaces, selector, patterns, groups, members }: StatedTenant): TenantEdit {
  return { addNamespaces: namespaces, selector, addPatterns: patterns, addGroups: groups, addMembers: members };
}
