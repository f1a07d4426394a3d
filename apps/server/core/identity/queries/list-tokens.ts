import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { z } from 'zod';
import type { Page, Token, TokenQuery } from '#contracts';
import type { Actor } from '#domain';
import { Database } from '#event-store';
import { QueryOf, readCursor, toPage } from '../../api/index.ts';
import { tokensOpenTo, tokenView } from '../views.ts';

export class ListTokens extends QueryOf<{ caller: Actor; query: TokenQuery }, Page<Token>> {}

@QueryHandler(ListTokens)
export class ListTokensHandler implements IQueryHandler<ListTokens> {
  constructor(private readonly db: Database) {}

  async execute({ caller, query }: ListTokens): Promise<Page<Token>> {
    const active = { revoked: false, OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }] };
    const rows = await this.db.token.findMany({
      where: {
        user: query.user,
        position: { gt: readCursor(query, z.int32()) },
        AND: [tokensOpenTo(caller), query.all ? {} : active],
      },
      orderBy: { position: 'asc' },
      take: query.limit + 1,
    });
    const page = toPage(rows, query, ({ position }) => position);
    return { ...page, items: page.items.map(tokenView) };
  }
}
