import { Module } from '@nestjs/common';
import { CreateWebhookHandler, DeleteWebhookHandler, PingWebhookHandler } from './commands.ts';
import { DeliverWebhook } from './deliver-webhook.job.ts';
import { ListWebhookDeliveriesHandler, ListWebhooksHandler } from './queries.ts';
import { WebhooksController } from './webhooks.controller.ts';
import { WebhooksProjection } from './webhooks.projection.ts';

@Module({
  controllers: [WebhooksController],
  providers: [
    CreateWebhookHandler,
    DeleteWebhookHandler,
    PingWebhookHandler,
    ListWebhooksHandler,
    ListWebhookDeliveriesHandler,
    WebhooksProjection,
    DeliverWebhook,
  ],
})
export class WebhooksModule {}
