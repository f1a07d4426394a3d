import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { type SettingsPatch, updateSettings } from '#domain';
import { EventStore, type Receipt } from '#event-store';
import { CommandOf } from '../../api/index.ts';
import { NamespaceOwners } from '../ownership/namespace-owners.ts';
import { decideOnCluster } from '../log.ts';

export class UpdateSettings extends CommandOf<{ cluster: string; patch: SettingsPatch }, Receipt> {}

@CommandHandler(UpdateSettings)
export class UpdateSettingsHandler implements ICommandHandler<UpdateSettings> {
  constructor(
    private readonly store: EventStore,
    private readonly owners: NamespaceOwners,
  ) {}

  execute({ context, cluster, patch }: UpdateSettings): Promise<Receipt> {
    return this.store.execute(context, async (work) => {
      const { changed } = await decideOnCluster(work, cluster, (state) => updateSettings(state, patch));
      // The settings say which namespaces are the platform's.
      if (changed) await this.owners.follow(work, cluster);
    });
  }
}
