import type { Tenant as TenantView } from '#contracts';
import type { Tenant } from '#domain';

export function tenantView(cluster: string, { formerNames: _formerNames, ...tenant }: Tenant): TenantView {
  return { cluster, ...tenant };
}
