import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { z } from 'zod';
import type { Page, PageQuery, Tenant } from '#contracts';
import { scopeOf } from '#domain';
import { Database, EventStore } from '#event-store';
import type { Asker } from '../../analysis/revision-queries.ts';
import { loadCluster } from '../../clusters/log.ts';
import { QueryOf, readCursor, toPage } from '../../api/index.ts';

export class ListTenants extends QueryOf<Asker & { query: PageQuery }, Page<Tenant>> {}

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
