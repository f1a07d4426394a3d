import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { z } from 'zod';
import type { Page, PageQuery, Webhook } from '#contracts';
import type { NoticeType } from '#domain';
import { Database } from '#event-store';
import { QueryOf, readCursor, toPage } from '../../../core/api/index.ts';

export class ListWebhooks extends QueryOf<{ query: PageQuery }, Page<Webhook>> {}

@QueryHandler(ListWebhooks)
export class ListWebhooksHandler implements IQueryHandler<ListWebhooks> {
  constructor(private readonly db: Database) {}

  async execute({ query }: ListWebhooks): Promise<Page<Webhook>> {
    const rows = await this.db.webhook.findMany({
      where: { name: { gt: readCursor(query, z.string()) } },
      omit: { address: true },
      orderBy: { name: 'asc' },
      take: query.limit + 1,
    });
    const webhooks = rows.map((row) => ({ ...row, types: row.types as NoticeType[] }));
    return toPage(webhooks, query, ({ name }) => name);
  }
}
