import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { NewCluster } from '#contracts';
import { clusters, createCluster } from '#domain';
import { EventStore, type Receipt } from '#event-store';
import { CommandOf } from '../../api/index.ts';

export class CreateCluster extends CommandOf<NewCluster, Receipt> {}

@CommandHandler(CreateCluster)
export class CreateClusterHandler implements ICommandHandler<CreateCluster> {
  constructor(private readonly store: EventStore) {}

  execute({ context, name, ...settings }: CreateCluster): Promise<Receipt> {
    return this.store.execute(context, async (work) => {
      await work.decide(clusters, name, (existing) => createCluster(existing, name, settings));
    });
  }
}
