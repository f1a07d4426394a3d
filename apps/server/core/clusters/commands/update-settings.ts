import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { type SettingsPatch, updateSettings } from '#domain';
import { type CommandContext, EventStore, type Receipt } from '#event-store';
import { decideOnCluster } from '../log.ts';

export class UpdateSettings extends Command<Receipt> {
  constructor(
    readonly context: CommandContext,
    readonly cluster: string,
    readonly patch: SettingsPatch,
  ) {
    super();
  }
}

@CommandHandler(UpdateSettings)
export class UpdateSettingsHandler implements ICommandHandler<UpdateSettings> {
  constructor(private readonly store: EventStore) {}

  execute({ context, cluster, patch }: UpdateSettings): Promise<Receipt> {
    return this.store.execute(context, async (work) => {
      await decideOnCluster(work, cluster, (state) => updateSettings(state, patch));
    });
  }
}
