import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { pingWebhook, webhooks } from '#domain';
import { type CommandContext, EventStore } from '#event-store';

export class PingWebhook extends Command<void> {
  constructor(
    readonly context: CommandContext,
    readonly name: string,
  ) {
    super();
  }
}

@CommandHandler(PingWebhook)
export class PingWebhookHandler implements ICommandHandler<PingWebhook> {
  constructor(private readonly store: EventStore) {}

  async execute({ context, name }: PingWebhook): Promise<void> {
    await this.store.execute(context, async (work) => {
      await work.decide(webhooks, name, (state) => pingWebhook(state, name));
    });
  }
}
