import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { NewCluster } from '#contracts';
import { clusters, createCluster, type SettingsPatch, updateSettings } from '#domain';
import { EventStore, type Receipt } from '#event-store';
import { CommandOf } from '../../api/index.ts';
import { decideOnCluster } from '../log.ts';

export class CreateCluster extends CommandOf<NewCluster, Receipt> {}

@CommandHandler(CreateCluster)
export class CreateClusterHandler implements ICommandHandler<CreateCluster> {
  constructor(private readonly store: EventStore) {}

  execute({ context, name, ...settings }: CreateCluster): Promise<Receipt> {
    return this.store.decide(context, clusters, name, (existing) => createCluster(existing, name, settings));
  }
}

export class UpdateSettings extends CommandOf<{ cluster: string; patch: SettingsPatch }, Receipt> {}

@CommandHandler(UpdateSettings)
export class UpdateSettingsHandler implements ICommandHandler<UpdateSettings> {
  constructor(private readonly store: EventStore) {}

  execute({ context, cluster, patch }: UpdateSettings): Promise<Receipt> {
    return this.store.execute(context, async (work) => {
      await decideOnCluster(work, cluster, (state) => updateSettings(state, patch));
    });
  }
}
