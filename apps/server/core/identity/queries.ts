import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { z } from 'zod';
import type { Page, Token, TokenQuery, User, UserQuery } from '#contracts';
import { type Actor, type HeldRole, roleNamed, ROLES } from '#domain';
import { Database } from '#event-store';
import { holding, QueryOf, readCursor, toPage } from '../api/index.ts';
import { ofExistingClusters } from '../tenants/memberships.ts';
import { tokensOpenTo, tokenView } from './views.ts';

export class ListUsers extends QueryOf<{ query: UserQuery }, Page<User>> {}

@QueryHandler(ListUsers)
export class ListUsersHandler implements IQueryHandler<ListUsers> {
  constructor(private readonly db: Database) {}

  async execute({ query }: ListUsers): Promise<Page<User>> {
    const rows = await this.db.user.findMany({
      where: {
        name: { gt: readCursor(query, z.string()), ...(query.search && holding(query.search)) },
        ...(query.group && { groups: { has: query.group } }),
      },
      orderBy: { name: 'asc' },
      take: query.limit + 1,
    });
    const tenants = await this.db.tenant.findMany({
      where: { members: { hasSome: rows.map(({ name }) => name) }, ...(await ofExistingClusters(this.db)) },
      select: { cluster: true, name: true, members: true },
      orderBy: [{ cluster: 'asc' }, { name: 'asc' }],
    });
    const users = rows.map((row) => ({
      name: row.name,
      roles: ROLES.filter((role) => row.roles.includes(role)),
      clusterRoles: row.clusterRoles.toSorted().map((name) => roleNamed(name) as Required<HeldRole>),
      tenants: tenants
        .filter(({ members }) => members.includes(row.name))
        .map(({ cluster, name }) => ({ cluster, tenant: name })),
      groups: row.groups,
      singleSignOn: row.singleSignOn,
      createdAt: row.createdAt.toISOString(),
    }));
    return toPage(users, query, ({ name }) => name);
  }
}

export class ListTokens extends QueryOf<{ caller: Actor; query: TokenQuery }, Page<Token>> {}

@QueryHandler(ListTokens)
export class ListTokensHandler implements IQueryHandler<ListTokens> {
  constructor(private readonly db: Database) {}

  async execute({ caller, query }: ListTokens): Promise<Page<Token>> {
    const active = { revoked: false, OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] };
    const text = query.search && holding(query.search);
    const rows = await this.db.token.findMany({
      where: {
        user: query.user,
        OR: text ? [{ user: text }, { role: text }, { label: text }] : undefined,
        position: { gt: readCursor(query, z.int32()) },
        AND: [await tokensOpenTo(this.db, caller), query.all ? {} : active],
      },
      orderBy: { position: 'asc' },
      take: query.limit + 1,
    });
    const page = toPage(rows, query, ({ position }) => position);
    return { ...page, items: page.items.map(tokenView) };
  }
}
