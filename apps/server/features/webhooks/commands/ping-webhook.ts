import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { pingWebhook, webhooks } from '#domain';
import { EventStore } from '#event-store';
import { CommandOf } from '../../../core/api/index.ts';

export class PingWebhook extends CommandOf<{ name: string }> {}

@CommandHandler(PingWebhook)
export class PingWebhookHandler implements ICommandHandler<PingWebhook> {
  constructor(private readonly store: EventStore) {}

  async execute({ context, name }: PingWebhook): Promise<void> {
    await this.store.execute(context, async (work) => {
      await work.decide(webhooks, name, (state) => pingWebhook(state, name));
    });
  }
}
