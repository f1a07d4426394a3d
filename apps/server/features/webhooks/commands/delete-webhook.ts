import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { deleteWebhook, webhooks } from '#domain';
import { EventStore } from '#event-store';
import { CommandOf } from '../../../core/api/index.ts';

export class DeleteWebhook extends CommandOf<{ name: string }> {}

@CommandHandler(DeleteWebhook)
export class DeleteWebhookHandler implements ICommandHandler<DeleteWebhook> {
  constructor(private readonly store: EventStore) {}

  async execute({ context, name }: DeleteWebhook): Promise<void> {
    await this.store.execute(context, async (work) => {
      await work.decide(webhooks, name, (state) => deleteWebhook(state, name));
    });
  }
}
