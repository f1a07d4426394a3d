import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { deleteTenant, tenancy, type TenantRef } from '#domain';
import { EventStore } from '#event-store';
import { CommandOf } from '../../api/index.ts';

export class DeleteTenant extends CommandOf<{ ref: TenantRef }> {}

@CommandHandler(DeleteTenant)
export class DeleteTenantHandler implements ICommandHandler<DeleteTenant> {
  constructor(private readonly store: EventStore) {}

  async execute({ context, ref }: DeleteTenant): Promise<void> {
    await this.store.execute(context, async (work) => {
      await work.decide(tenancy, ref.cluster, (tenants) => deleteTenant(tenants, ref));
    });
  }
}
