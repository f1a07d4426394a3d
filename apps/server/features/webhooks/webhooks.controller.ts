import { Body, Controller, Param, Query } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { NewWebhook, type Page, pageOf, PageQuery, Webhook, WebhookDelivery } from '#contracts';
import { Context, type RequestContext, Route } from '../../core/api/index.ts';
import { CreateWebhook, DeleteWebhook, PingWebhook } from './commands.ts';
import { ListWebhookDeliveries, ListWebhooks } from './queries.ts';

@Controller()
export class WebhooksController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
  ) {}

  @Route('POST /webhooks', {
    summary: 'Create a webhook',
    allow: 'administer',
    body: NewWebhook,
    returns: Webhook,
    status: 201,
  })
  createWebhook(@Context() context: RequestContext, @Body() body: NewWebhook): Promise<Webhook> {
    return this.commands.execute(new CreateWebhook(context, body));
  }

  @Route('GET /webhooks', { summary: 'List webhooks', allow: 'administer', query: PageQuery, returns: pageOf(Webhook) })
  listWebhooks(@Query() query: PageQuery): Promise<Page<Webhook>> {
    return this.queries.execute(new ListWebhooks({ query }));
  }

  @Route('DELETE /webhooks/:name', { summary: 'Delete a webhook, and what it is still owed', allow: 'administer' })
  deleteWebhook(@Context() context: RequestContext, @Param('name') name: string): Promise<void> {
    return this.commands.execute(new DeleteWebhook(context, { name }));
  }

  @Route('POST /webhooks/:name/pings', { summary: 'Send a webhook a test notice', allow: 'administer' })
  pingWebhook(@Context() context: RequestContext, @Param('name') name: string): Promise<void> {
    return this.commands.execute(new PingWebhook(context, { name }));
  }

  @Route('GET /webhooks/:name/deliveries', {
    summary: "List a webhook's deliveries, newest first",
    allow: 'administer',
    query: PageQuery,
    returns: pageOf(WebhookDelivery),
  })
  listWebhookDeliveries(@Param('name') name: string, @Query() query: PageQuery): Promise<Page<WebhookDelivery>> {
    return this.queries.execute(new ListWebhookDeliveries({ webhook: name, query }));
  }
}
