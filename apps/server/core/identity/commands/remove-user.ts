import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { removeUser, users } from '#domain';
import { type CommandContext, Database, EventStore } from '#event-store';
import { leaveAllTenants } from '../../tenants/memberships.ts';

export class RemoveUser extends Command<void> {
  constructor(
    readonly context: CommandContext,
    readonly user: string,
  ) {
    super();
  }
}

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
