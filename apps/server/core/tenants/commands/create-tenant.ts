import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Tenant } from '#contracts';
import { createTenant, existingTenant, tenancy, type TenantRef } from '#domain';
import { EventStore } from '#event-store';
import { CommandOf } from '../../api/index.ts';
import { loadCluster } from '../../clusters/log.ts';

export class CreateTenant extends CommandOf<{ ref: TenantRef; namespaces: readonly string[] }, Tenant> {}

@CommandHandler(CreateTenant)
export class CreateTenantHandler implements ICommandHandler<CreateTenant> {
  constructor(private readonly store: EventStore) {}

  async execute({ context, ref, namespaces }: CreateTenant): Promise<Tenant> {
    await loadCluster(this.store, ref.cluster);
    const { result } = await this.store.execute(context, async (work) => {
      const tenants = await work.decide(tenancy, ref.cluster, (state) => createTenant(state, ref, namespaces));
      return { cluster: ref.cluster, ...existingTenant(tenants, ref) };
    });
    return result;
  }
}
