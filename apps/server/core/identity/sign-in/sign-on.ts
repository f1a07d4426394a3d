import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { followProvider, issueToken, recordGroups, Refusal, users } from '#domain';
import { EventStore } from '#event-store';
import { Projector } from '../../../platform/index.ts';
import { followGroups } from '../../tenants/memberships.ts';
import { expiryAfter } from '../lifetime.ts';
import { newTokenId } from '../secrets.ts';
import { entitlementsOf, type GroupMap } from './groups.ts';
import type { Account } from './identity-provider.ts';
import { SESSION_LIFETIME } from './sessions.ts';

/** Brings a user in line with their groups, and answers with the id of the token for their session. */
export class SignOn extends Command<string> {
  constructor(
    readonly account: Account,
    readonly groups: GroupMap,
    readonly requestId: string,
  ) {
    super();
  }
}

@CommandHandler(SignOn)
export class SignOnHandler implements ICommandHandler<SignOn> {
  constructor(
    private readonly store: EventStore,
    private readonly projector: Projector,
  ) {}

  async execute({ account, groups, requestId }: SignOn): Promise<string> {
    const { user, subject } = account;
    const { roles, tenants } = entitlementsOf(account.groups, groups);
    const [role] = roles;
    const tokenId = newTokenId();

    // Someone who is left with no role is turned away only after the loss of their roles is on record.
    const { position } = await this.store.execute({ actor: user, requestId }, async (work) => {
      const state = await work.decide(users, user, (before) => followProvider(before, user, subject, roles));
      if (state.subject === undefined) return;
      await work.decide(users, user, (before) => recordGroups(before, user, account.groups));
      await followGroups(work, user, tenants);
      if (!role) return;
      const grant = {
        tokenId,
        role,
        source: 'single-sign-on' as const,
        issuers: [],
        expiresAt: expiryAfter(SESSION_LIFETIME),
      };
      work.append(users, user, issueToken(state, user, grant));
    });
    await this.projector.caughtUp(position);
    if (role) return tokenId;
    throw new Refusal(
      'forbidden',
      'no-role',
      'None of your groups has a role here.',
      'Ask an admin which group to join.',
    );
  }
}
