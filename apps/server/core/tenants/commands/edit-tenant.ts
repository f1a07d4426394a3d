import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Tenant } from '#contracts';
import { editTenant, existingTenant, tenancy, type TenantEdit, type TenantRef, unknownUser, users } from '#domain';
import { EventStore } from '#event-store';
import { CommandOf } from '../../api/index.ts';

export class EditTenant extends CommandOf<{ ref: TenantRef; edit: TenantEdit }, Tenant> {}

@CommandHandler(EditTenant)
export class EditTenantHandler implements ICommandHandler<EditTenant> {
  constructor(private readonly store: EventStore) {}

  async execute({ context, ref, edit }: EditTenant): Promise<Tenant> {
    const { result } = await this.store.execute(context, async (work) => {
      for (const user of edit.addMembers ?? []) {
        if (!(await work.load(users, user)).exists) throw unknownUser(user);
      }
      const tenants = await work.decide(tenancy, ref.cluster, (state) => editTenant(state, ref, edit));
      return { cluster: ref.cluster, ...existingTenant(tenants, ref) };
    });
    return result;
  }
}
