import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { deleteTenant, tenancy, type TenantRef } from '#domain';
import { type CommandContext, EventStore } from '#event-store';

export class DeleteTenant extends Command<void> {
  constructor(
    readonly context: CommandContext,
    readonly ref: TenantRef,
  ) {
    super();
  }
}

@CommandHandler(DeleteTenant)
export class DeleteTenantHandler implements ICommandHandler<DeleteTenant> {
  constructor(private readonly store: EventStore) {}

  async execute({ context, ref }: DeleteTenant): Promise<void> {
    await this.store.execute(context, async (work) => {
      await work.decide(tenancy, ref.cluster, (tenants) => deleteTenant(tenants, ref));
    });
  }
}
