import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { z } from 'zod';
import type { Page, PageQuery, Tenant, TenantConflictPage, TenantPage, TenantQuery, TenantRule } from '#contracts';
import { existingTenant, explainConflict, groupsOfTenant, scopeOf, tenancy, tenantRules } from '#domain';
import type { Tenant as StoredTenant } from '#domain';
import { ascending } from '#engine';
import { EventStore } from '#event-store';
import type { Asker } from '../analysis/revision-queries.ts';
import { QueryOf, readCursor, toPage } from '../api/index.ts';
import { loadCluster } from '../clusters/log.ts';
import { tenantView } from './views.ts';

async function visibleTenants(store: EventStore, { caller, cluster }: Asker): Promise<StoredTenant[]> {
  await loadCluster(store, cluster);
  const scope = scopeOf(caller, cluster);
  return (await store.load(tenancy, cluster)).filter(({ name }) => scope.everything || scope.tenants.includes(name));
}

function pageBy<Item>(items: readonly Item[], query: PageQuery, keyOf: (item: Item) => string): Page<Item> {
  const after = readCursor(query, z.string()) ?? '';
  const rest = items.filter((item) => keyOf(item) > after).sort((a, b) => ascending(keyOf(a), keyOf(b)));
  return toPage(rest, query, keyOf);
}

function mentions({ search = '' }: TenantQuery, texts: readonly string[]): boolean {
  const wanted = search.trim().toLowerCase();
  return texts.some((text) => text.toLowerCase().includes(wanted));
}

export class GetTenant extends QueryOf<Asker & { tenant: string }, Tenant> {}

@QueryHandler(GetTenant)
export class GetTenantHandler implements IQueryHandler<GetTenant> {
  constructor(private readonly store: EventStore) {}

  async execute(query: GetTenant): Promise<Tenant> {
    return tenantView(query.cluster, existingTenant(await visibleTenants(this.store, query), query));
  }
}

export class ListTenants extends QueryOf<Asker & { query: TenantQuery }, TenantPage> {}

@QueryHandler(ListTenants)
export class ListTenantsHandler implements IQueryHandler<ListTenants> {
  constructor(private readonly store: EventStore) {}

  async execute({ query, ...asker }: ListTenants): Promise<TenantPage> {
    const found = (await visibleTenants(this.store, asker))
      .filter((it) => mentions(query, [it.name, ...it.namespaces, ...it.members, ...groupsOfTenant(it)]))
      .map((tenant) => tenantView(asker.cluster, tenant));
    return { ...pageBy(found, query, ({ name }) => name), total: found.length };
  }
}

export class ListTenantRules extends QueryOf<{ cluster: string; query: PageQuery }, Page<TenantRule>> {}

@QueryHandler(ListTenantRules)
export class ListTenantRulesHandler implements IQueryHandler<ListTenantRules> {
  constructor(private readonly store: EventStore) {}

  async execute({ cluster, query }: ListTenantRules): Promise<Page<TenantRule>> {
    await loadCluster(this.store, cluster);
    const [{ rules }, tenants] = [await this.store.load(tenantRules, cluster), await this.store.load(tenancy, cluster)];
    const counted = rules.map((rule) => ({
      ...rule,
      tenants: tenants.filter(({ origins }) => origins?.some((origin) => origin.rule === rule.name)).length,
    }));
    return pageBy(counted, query, ({ name }) => name);
  }
}

export class ListTenantConflicts extends QueryOf<{ cluster: string; query: TenantQuery }, TenantConflictPage> {}

@QueryHandler(ListTenantConflicts)
export class ListTenantConflictsHandler implements IQueryHandler<ListTenantConflicts> {
  constructor(private readonly store: EventStore) {}

  async execute({ cluster, query }: ListTenantConflicts): Promise<TenantConflictPage> {
    await loadCluster(this.store, cluster);
    const found = (await this.store.load(tenantRules, cluster)).conflicts
      .filter(({ namespace, tenants }) => mentions(query, [namespace, ...tenants]))
      .map(explainConflict);
    return { ...pageBy(found, query, ({ namespace }) => namespace), total: found.length };
  }
}
