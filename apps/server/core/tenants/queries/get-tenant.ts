import { type IQueryHandler, Query, QueryHandler } from '@nestjs/cqrs';
import type { Tenant } from '#contracts';
import { type Actor, scopeOf, type TenantRef, unknownTenant } from '#domain';
import { Database } from '#event-store';

export class GetTenant extends Query<Tenant> {
  constructor(
    readonly caller: Actor,
    readonly ref: TenantRef,
  ) {
    super();
  }
}

@QueryHandler(GetTenant)
export class GetTenantHandler implements IQueryHandler<GetTenant> {
  constructor(private readonly db: Database) {}

  async execute({ caller, ref }: GetTenant): Promise<Tenant> {
    const { cluster, tenant: name } = ref;
    const scope = scopeOf(caller, cluster);
    const visible = scope.everything || scope.tenants.includes(name);
    const tenant = visible && (await this.db.tenant.findUnique({ where: { cluster_name: { cluster, name } } }));
    if (!tenant) throw unknownTenant(ref);
    return tenant;
  }
}
