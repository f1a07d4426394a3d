import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { IssuedToken, NewToken } from '#contracts';
import {
  isClusterRole,
  issueToken,
  joinTenant,
  Refusal,
  reportsOnly,
  rolesLacking,
  tenancy,
  type TenantRef,
  users,
} from '#domain';
import { Blobs, Database, EventStore } from '#event-store';
import { loadCluster } from '../../clusters/log.ts';
import { CommandOf } from '../../api/index.ts';
import { Projector } from '../../../platform/index.ts';
import { ofExistingClusters } from '../../tenants/memberships.ts';
import { expiryAfter } from '../lifetime.ts';
import { newToken, newTokenId, putCredential } from '../secrets.ts';
import { tokenView } from '../views.ts';

export class IssueToken extends CommandOf<NewToken, IssuedToken> {}

@CommandHandler(IssueToken)
export class IssueTokenHandler implements ICommandHandler<IssueToken> {
  constructor(
    private readonly store: EventStore,
    private readonly blobs: Blobs,
    private readonly db: Database,
    private readonly projector: Projector,
  ) {}

  async execute(command: IssueToken): Promise<IssuedToken> {
    const { context, user, role, tenants, cluster, label, expiresIn } = command;
    const { caller } = context;
    const named = [...new Set(command.clusters ?? (cluster ? [cluster] : []))].sort();
    const token = newToken();

    const receipt = await this.store.execute(context, async (work) => {
      for (const name of named) await loadCluster(this.store, name);
      // Read tables lag: a role that was revoked a moment ago must not be able to grant itself again.
      if (user === caller.user && rolesLacking(await work.load(users, user), caller).length > 0) {
        throw new Refusal('forbidden', 'forbidden', `You no longer have the ${caller.role} role.`, 'Sign in again.');
      }
      const grant = {
        tokenId: newTokenId(),
        role,
        source: 'issued' as const,
        issuers: [...new Set([...caller.issuers, caller.user])].filter((issuer) => issuer !== user),
        credential: await putCredential(this.blobs, token),
        cluster: reportsOnly(role) ? cluster : undefined,
        // Whoever holds a role for some clusters can issue only their own token, and it reaches no further than they do.
        clusters: caller.clusters ?? (isClusterRole(role) && named.length > 0 ? named : undefined),
        label,
        expiresAt: expiryAfter(expiresIn),
      };
      await work.decide(users, user, (state) => issueToken(state, user, grant));
      for (const name of tenants) {
        const ref = await this.findTenant(name, cluster);
        await work.decide(tenancy, ref.cluster, (state) => joinTenant(state, ref, user));
      }
      return grant.tokenId;
    });

    if (receipt.replayed) {
      throw new Refusal(
        'conflict',
        'token-already-issued',
        `This request has already issued token ${receipt.result}, and a secret is not kept to be shown twice.`,
        `If it never reached you, run \`tierline token revoke ${receipt.result}\` and create another.`,
      );
    }
    await this.projector.caughtUp(receipt.position);
    return { ...tokenView(await this.db.token.findUniqueOrThrow({ where: { id: receipt.result } })), token };
  }

  private async findTenant(tenant: string, cluster: string | undefined): Promise<TenantRef> {
    if (cluster) return { cluster, tenant };
    const where = { name: tenant, ...(await ofExistingClusters(this.db)) };
    const [match, ...others] = await this.db.tenant.findMany({ where, orderBy: { cluster: 'asc' } });
    if (!match) {
      throw new Refusal(
        'not-found',
        'unknown-tenant',
        `No cluster has a tenant named ${tenant}.`,
        'Check the name, or create it with `tierline tenant create`.',
      );
    }
    if (others.length > 0) {
      throw new Refusal(
        'invalid',
        'ambiguous-tenant',
        `Several clusters have a tenant named ${tenant}: ${[match, ...others].map((row) => row.cluster).join(', ')}.`,
        'Say which one with --cluster.',
      );
    }
    return { cluster: match.cluster, tenant };
  }
}
