import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { editGroups, type GroupEdit, users } from '#domain';
import { EventStore } from '#event-store';
import { CommandOf } from '../../api/index.ts';

export class EditGroups extends CommandOf<{ user: string; edit: GroupEdit }> {}

@CommandHandler(EditGroups)
export class EditGroupsHandler implements ICommandHandler<EditGroups> {
  constructor(private readonly store: EventStore) {}

  async execute({ context, user, edit }: EditGroups): Promise<void> {
    await this.store.decide(context, users, user, (state) => editGroups(state, user, edit, context.caller));
  }
}
