import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { z } from 'zod';
import type { Page, PageQuery, Webhook, WebhookDelivery } from '#contracts';
import { type NoticeType, unknownWebhook, type WebhookFormat } from '#domain';
import { Database, type Rows } from '#event-store';
import { QueryOf, readCursor, toPage } from '../../core/api/index.ts';

export class ListWebhooks extends QueryOf<{ query: PageQuery }, Page<Webhook>> {}

@QueryHandler(ListWebhooks)
export class ListWebhooksHandler implements IQueryHandler<ListWebhooks> {
  constructor(private readonly db: Database) {}

  async execute({ query }: ListWebhooks): Promise<Page<Webhook>> {
    const rows = await this.db.webhook.findMany({
      where: { name: { gt: readCursor(query, z.string()) } },
      omit: { address: true, pausedUntil: true },
      orderBy: { name: 'asc' },
      take: query.limit + 1,
    });
    const webhooks = rows.map((row) => ({
      ...row,
      format: row.format as WebhookFormat,
      types: row.types as NoticeType[],
      goneAt: row.goneAt?.toISOString(),
    }));
    return toPage(webhooks, query, ({ name }) => name);
  }
}

export class ListWebhookDeliveries extends QueryOf<{ webhook: string; query: PageQuery }, Page<WebhookDelivery>> {}

@QueryHandler(ListWebhookDeliveries)
export class ListWebhookDeliveriesHandler implements IQueryHandler<ListWebhookDeliveries> {
  constructor(private readonly db: Database) {}

  async execute({ webhook, query }: ListWebhookDeliveries): Promise<Page<WebhookDelivery>> {
    if (!(await this.db.webhook.findUnique({ where: { name: webhook } }))) throw unknownWebhook(webhook);
    const rows = await this.db.webhookDelivery.findMany({
      where: { webhook, position: { lt: readCursor(query, z.int32()) } },
      orderBy: { position: 'desc' },
      take: query.limit + 1,
    });
    const page = toPage(rows, query, ({ position }) => position);
    return { ...page, items: page.items.map(deliveryView) };
  }
}

function deliveryView({ id, type, attempts, failure, dueAt, createdAt }: Rows.WebhookDelivery): WebhookDelivery {
  const outcome = failure === null ? 'delivered' : 'failed';
  return {
    id,
    type,
    status: dueAt ? 'pending' : outcome,
    attempts,
    failure: failure ?? undefined,
    createdAt: createdAt.toISOString(),
    nextAttemptAt: dueAt?.toISOString(),
  };
}
