import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { deleteWebhook, webhooks } from '#domain';
import { type CommandContext, EventStore } from '#event-store';

export class DeleteWebhook extends Command<void> {
  constructor(
    readonly context: CommandContext,
    readonly name: string,
  ) {
    super();
  }
}

@CommandHandler(DeleteWebhook)
export class DeleteWebhookHandler implements ICommandHandler<DeleteWebhook> {
  constructor(private readonly store: EventStore) {}

  async execute({ context, name }: DeleteWebhook): Promise<void> {
    await this.store.execute(context, async (work) => {
      await work.decide(webhooks, name, (state) => deleteWebhook(state, name));
    });
  }
}
