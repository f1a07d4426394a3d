import { Module } from '@nestjs/common';
import { CreateWebhookHandler } from './commands/create-webhook.ts';
import { DeleteWebhookHandler } from './commands/delete-webhook.ts';
import { PingWebhookHandler } from './commands/ping-webhook.ts';
import { DeliverWebhook } from './deliver-webhook.job.ts';
import { ListWebhookDeliveriesHandler } from './queries/list-webhook-deliveries.ts';
import { ListWebhooksHandler } from './queries/list-webhooks.ts';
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
