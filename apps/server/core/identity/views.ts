import type { Me, Token } from '#contracts';
import type { Actor, GroupMembership, Role, TokenSource } from '#domain';
import type { Database, Prisma, Rows } from '#event-store';
import { rulesOf } from '../access/rules.ts';
import type { Identity } from '../api/index.ts';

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
    clusters: row.clusters.length > 0 ? row.clusters : undefined,
    label: row.label ?? undefined,
    source: row.source as TokenSource,
    issuers: row.issuers,
    status: statusOf(row),
    createdAt: row.createdAt.toISOString(),
    expiresAt: row.expiresAt?.toISOString(),
  };
}

export function admissionsIn({ admissions }: Pick<Rows.User, 'admissions'>): GroupMembership[] {
  return JSON.parse(admissions) as GroupMembership[];
}

/** An admin lists and revokes every token. Anyone else has their own, in their role, that reach no further than they do. */
export async function tokensOpenTo(db: Database, caller: Actor): Promise<Prisma.TokenWhereInput> {
  const { user, role, cluster, clusters } = caller;
  if (role === 'admin') return {};
  if (!clusters) return { user, role, cluster };
  const own = await db.token.findMany({ where: { user, role }, select: { clusters: true }, distinct: ['clusters'] });
  const others = own.flatMap((token) => token.clusters).filter((it) => !clusters.includes(it));
  return { user, role, clusters: { isEmpty: false }, NOT: { clusters: { hasSome: others } } };
}

export function meView({ actor, token, roles }: Identity): Me {
  const groups = actor.groups?.map(({ group }) => group).sort() ?? [];
  const otherRoles = token.source === 'single-sign-on' ? roles.filter((role) => role !== actor.role) : [];
  return { ...actor, groups, otherRoles, rules: rulesOf(actor.role), token };
}
