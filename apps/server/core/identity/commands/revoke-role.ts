import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { revokeRole, type Role, users } from '#domain';
import { Database, EventStore } from '#event-store';
import { CommandOf } from '../../api/index.ts';
import { leaveAllTenants } from '../../tenants/memberships.ts';

export class RevokeRole extends CommandOf<{ user: string; role: Role }> {}

@CommandHandler(RevokeRole)
export class RevokeRoleHandler implements ICommandHandler<RevokeRole> {
  constructor(
    private readonly store: EventStore,
    private readonly db: Database,
  ) {}

  async execute({ context, user, role }: RevokeRole): Promise<void> {
    await this.store.execute(context, async (work) => {
      await work.decide(users, user, (state) => revokeRole(state, user, { role, by: context.actor }));
      if (role === 'member') await leaveAllTenants(work, this.db, user);
    });
  }
}
