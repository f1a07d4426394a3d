import { type IQueryHandler, Query, QueryHandler } from '@nestjs/cqrs';
import { z } from 'zod';
import type { Page, PageQuery, Tenant } from '#contracts';
import { type Actor, scopeOf } from '#domain';
import { Database, EventStore } from '#event-store';
import { loadCluster } from '../../clusters/log.ts';
import { readCursor, toPage } from '../../api/index.ts';

export class ListTenants extends Query<Page<Tenant>> {
  constructor(
    readonly caller: Actor,
    readonly cluster: string,
    readonly query: PageQuery,
  ) {
    super();
  }
}

@QueryHandler(ListTenants)
export class ListTenantsHandler implements IQueryHandler<ListTenants> {
  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
  ) {}

  async execute({ caller, cluster, query }: ListTenants): Promise<Page<Tenant>> {
    await loadCluster(this.store, cluster);
    const scope = scopeOf(caller, cluster);
    const rows = await this.db.tenant.findMany({
      where: {
        cluster,
        name: { gt: readCursor(query, z.string()), in: scope.everything ? undefined : [...scope.tenants] },
      },
      orderBy: { name: 'asc' },
      take: query.limit + 1,
    });
    return toPage(rows, query, ({ name }) => name);
  }
}
