import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { type HeldRole, Refusal, removeUser, revokeRole, revokeToken, users } from '#domain';
import { Database, EventStore } from '#event-store';
import { CommandOf } from '../../api/index.ts';
import { leaveAllTenants } from '../../tenants/memberships.ts';
import { tokensOpenTo } from '../views.ts';

export class RevokeToken extends CommandOf<{ tokenId: string }> {}

@CommandHandler(RevokeToken)
export class RevokeTokenHandler implements ICommandHandler<RevokeToken> {
  constructor(
    private readonly store: EventStore,
    private readonly db: Database,
  ) {}

  async execute({ context, tokenId }: RevokeToken): Promise<void> {
    const open = await tokensOpenTo(this.db, context.caller);
    const token = await this.db.token.findFirst({ where: { id: tokenId, AND: open } });
    if (!token) {
      throw new Refusal(
        'not-found',
        'unknown-token-id',
        'You can see no token with that id.',
        'Find the id with `tierline token list`. It is not the secret.',
      );
    }
    await this.store.decide(context, users, token.user, (user) => revokeToken(user, token.user, tokenId));
  }
}

export class RevokeRole extends CommandOf<HeldRole & { user: string }> {}

@CommandHandler(RevokeRole)
export class RevokeRoleHandler implements ICommandHandler<RevokeRole> {
  constructor(
    private readonly store: EventStore,
    private readonly db: Database,
  ) {}

  async execute({ context, user, role, cluster }: RevokeRole): Promise<void> {
    await this.store.execute(context, async (work) => {
      await work.decide(users, user, (state) => revokeRole(state, user, { role, cluster, by: context.actor }));
      if (role === 'member') await leaveAllTenants(work, this.db, user);
    });
  }
}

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
