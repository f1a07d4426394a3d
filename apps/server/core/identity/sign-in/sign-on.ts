import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { followProvider, issueToken, recordGroups, Refusal, type Role, type User, users } from '#domain';
import { Database, EventStore } from '#event-store';
import { Projector } from '../../../platform/index.ts';
import { joinTenantsOf, leadsToTenant } from '../../clusters/ownership/group-members.ts';
import { followGroups } from '../../tenants/memberships.ts';
import { Authenticator } from '../authenticator.ts';
import { expiryAfter } from '../lifetime.ts';
import { newTokenId } from '../secrets.ts';
import { entitlementsOf, type GroupMap, sessionRole } from './groups.ts';
import type { Account } from './account.ts';
import { SESSION_LIFETIME } from './sessions.ts';

/** Brings a user in line with their groups, and answers with the id of the token for their session. */
export class SignOn extends Command<string> {
  constructor(
    readonly account: Account,
    readonly groups: GroupMap,
    readonly requestId: string,
    readonly asRole?: Role,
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
    private readonly authenticator: Authenticator,
  ) {}

  async execute({ account, groups, requestId, asRole }: SignOn): Promise<string> {
    const { subject } = account;
    const user = await this.nameOf(account);
    const tokenId = newTokenId();

    // Someone who is left with no role is turned away only after the loss of their roles is on record.
    const { position, result: admitted } = await this.store.execute({ actor: user, requestId }, async (work) => {
      const reach = { work, db: this.db, projector: this.projector };
      const { roles, tenants } = entitlementsOf(account.groups, groups, await leadsToTenant(reach, account.groups));
      const role = sessionRole(roles, asRole);
      if (!account.verified) requireNewOrLinked(await work.load(users, user), user);
      const state = await work.decide(users, user, (before) => followProvider(before, user, subject, roles));
      if (state.subject === undefined) return false;
      await work.decide(users, user, (before) => recordGroups(before, user, account.groups));
      await followGroups(work, user, tenants);
      await joinTenantsOf(reach, [user]);
      if (!role) return false;
      const grant = {
        tokenId,
        ...role,
        source: 'single-sign-on' as const,
        issuers: [],
        expiresAt: expiryAfter(SESSION_LIFETIME),
      };
      work.append(users, user, issueToken(state, user, grant));
      return true;
    });
    await this.projector.caughtUp(position);
    // Their other tokens may just have lost a role or a tenant.
    this.authenticator.forget();
    if (admitted) return tokenId;
    throw new Refusal(
      'forbidden',
      'no-role',
      account.groups.length === 0
        ? `The identity provider named no groups for ${user}.`
        : `None of the groups of ${user} has a role here: ${account.groups.slice(0, 20).join(', ')}.`,
      'Check TIERLINE_OIDC_GROUPS, and that the provider sends the claim that TIERLINE_OIDC_GROUPS_CLAIM names.',
    );
  }

  /** An account keeps its first name. Under a second one, its owner could approve their own change. */
  private async nameOf({ subject, user }: Account): Promise<string> {
    const linked = await this.db.user.findMany({ where: { subject }, orderBy: { createdAt: 'desc' } });
    return (linked.find(({ name }) => name === user) ?? linked[0])?.name ?? user;
  }
}

/** Taking a user over gives their tokens' tenants and their history, so it takes a name that the provider stands by. */
function requireNewOrLinked({ exists, subject }: User, name: string): void {
  if (!exists || subject !== undefined) return;
  throw new Refusal(
    'forbidden',
    'name-taken',
    `The name ${name} belongs to a user with tokens, and the identity provider gave no verified address to prove it.`,
    'Remove that user, or set TIERLINE_OIDC_USER_CLAIM=preferred_username if people cannot choose their login names.',
  );
}
