import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { followProvider, issueToken, recordGroups, Refusal, users } from '#domain';
import { Database, EventStore } from '#event-store';
import { Projector } from '../../../platform/index.ts';
import { joinTenantsOf, leadsToTenant } from '../../clusters/ownership/group-members.ts';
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
    private readonly db: Database,
    private readonly projector: Projector,
  ) {}

  async execute({ account, groups, requestId }: SignOn): Promise<string> {
    const { user, subject } = account;
    const tokenId = newTokenId();

    // Someone who is left with no role is turned away only after the loss of their roles is on record.
    const { position, result: admitted } = await this.store.execute({ actor: user, requestId }, async (work) => {
      const reach = { work, db: this.db, projector: this.projector };
      const { roles, tenants } = entitlementsOf(account.groups, groups, await leadsToTenant(reach, account.groups));
      const [role] = roles;
      const state = await work.decide(users, user, (before) => followProvider(before, user, subject, roles));
      if (state.subject === undefined) return false;
      await work.decide(users, user, (before) => recordGroups(before, user, account.groups));
      await followGroups(work, user, tenants);
      await joinTenantsOf(reach, user);
      if (!role) return false;
      const grant = {
        tokenId,
        role,
        source: 'single-sign-on' as const,
        issuers: [],
        expiresAt: expiryAfter(SESSION_LIFETIME),
      };
      work.append(users, user, issueToken(state, user, grant));
      return true;
    });
    await this.projector.caughtUp(position);
    if (admitted) return tokenId;
    throw new Refusal(
      'forbidden',
      'no-role',
      'None of your groups has a role here.',
      'Ask an admin which group to join.',
    );
  }
}
