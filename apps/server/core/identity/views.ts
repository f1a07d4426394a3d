import type { Me, Token } from '#contracts';
import type { Actor, Role, TokenSource } from '#domain';
import type { Prisma, Rows } from '#event-store';
import { rulesOf } from '../access/rules.ts';

function statusOf({ revoked, expiresAt }: Rows.Token): Token['status'] {
  if (revoked) return 'revoked';
  return expiresAt && expiresAt <= new Date() ? 'expired' : 'active';
}

export function tokenView(row: Rows.Token): Token {
  return {
    id: row.id,
    user: row.user,
    role: row.role as Role,
    cluster: row.cluster ?? undefined,
    label: row.label ?? undefined,
    source: row.source as TokenSource,
    issuers: row.issuers,
    status: statusOf(row),
    createdAt: row.createdAt.toISOString(),
    expiresAt: row.expiresAt?.toISOString(),
  };
}

/** An admin lists and revokes every token. Anyone else has their own, in the role and cluster that they act in. */
export function tokensOpenTo({ user, role, cluster }: Actor): Prisma.TokenWhereInput {
  return role === 'admin' ? {} : { user, role, cluster };
}

export function meView({ actor, token }: { actor: Actor; token: Token }): Me {
  return { ...actor, rules: rulesOf(actor.role), token };
}
