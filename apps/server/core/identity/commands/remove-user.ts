import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { removeUser, users } from '#domain';
import { Database, EventStore } from '#event-store';
import { CommandOf } from '../../api/index.ts';
import { leaveAllTenants } from '../../tenants/memberships.ts';

export class RemoveUser extends CommandOf<{ user: string }> {}

@CommandHandler(RemoveUser)
export class RemoveUserHandler implements ICommandHandler<RemoveUser> {
  constructor(
    private readonly store: EventStore,
    private readonly db: Database,
  ) {}

  async execute({ context, user }: RemoveUser): Promise<void> {
    await this.store.execute(context, async (work) => {
      await work.decide(users, user, (state) => removeUser(state, user, context.actor));
      await leaveAllTenants(work, this.db, user);
    });
  }
}
