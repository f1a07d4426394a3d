import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { NewCluster } from '#contracts';
import { clusters, createCluster } from '#domain';
import { type CommandContext, EventStore, type Receipt } from '#event-store';

export class CreateCluster extends Command<Receipt> {
  constructor(
    readonly context: CommandContext,
    readonly request: NewCluster,
  ) {
    super();
  }
}

@CommandHandler(CreateCluster)
export class CreateClusterHandler implements ICommandHandler<CreateCluster> {
  constructor(private readonly store: EventStore) {}

  execute({ context, request: { name, ...settings } }: CreateCluster): Promise<Receipt> {
    return this.store.execute(context, async (work) => {
      await work.decide(clusters, name, (existing) => createCluster(existing, name, settings));
    });
  }
}
