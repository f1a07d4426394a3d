import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Refusal, revokeToken, users } from '#domain';
import { Database, EventStore } from '#event-store';
import { CommandOf } from '../../api/index.ts';
import { tokensOpenTo } from '../views.ts';

export class RevokeToken extends CommandOf<{ tokenId: string }> {}

@CommandHandler(RevokeToken)
export class RevokeTokenHandler implements ICommandHandler<RevokeToken> {
  constructor(
    private readonly store: EventStore,
    private readonly db: Database,
  ) {}

  async execute({ context, tokenId }: RevokeToken): Promise<void> {
    const token = await this.db.token.findFirst({ where: { id: tokenId, AND: tokensOpenTo(context.caller) } });
    if (!token) {
      throw new Refusal(
        'not-found',
        'unknown-token-id',
        'You can see no token with that id.',
        'Find the id with `tierline token list`. It is not the secret.',
      );
    }
    await this.store.execute(context, async (work) => {
      await work.decide(users, token.user, (user) => revokeToken(user, token.user, tokenId));
    });
  }
}
