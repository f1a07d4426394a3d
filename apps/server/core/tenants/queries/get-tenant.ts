import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import type { Tenant } from '#contracts';
import { scopeOf, unknownTenant } from '#domain';
import { Database } from '#event-store';
import type { Asker } from '../../analysis/revision-queries.ts';
import { QueryOf } from '../../api/index.ts';

export class GetTenant extends QueryOf<Asker & { tenant: string }, Tenant> {}

@QueryHandler(GetTenant)
export class GetTenantHandler implements IQueryHandler<GetTenant> {
  constructor(private readonly db: Database) {}

  async execute({ caller, cluster, tenant: name }: GetTenant): Promise<Tenant> {
    const scope = scopeOf(caller, cluster);
    const visible = scope.everything || scope.tenants.includes(name);
    const tenant = visible && (await this.db.tenant.findUnique({ where: { cluster_name: { cluster, name } } }));
    if (!tenant) throw unknownTenant({ cluster, tenant: name });
    return tenant;
  }
}
