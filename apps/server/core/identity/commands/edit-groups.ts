import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { editGroups, type GroupEdit, users } from '#domain';
import { Database, EventStore } from '#event-store';
import { Projector } from '../../../platform/index.ts';
import { CommandOf } from '../../api/index.ts';
import { joinTenantsOf } from '../../clusters/ownership/group-members.ts';

export class EditGroups extends CommandOf<{ user: string; edit: GroupEdit }> {}

@CommandHandler(EditGroups)
export class EditGroupsHandler implements ICommandHandler<EditGroups> {
  constructor(
    private readonly store: EventStore,
    private readonly db: Database,
    private readonly projector: Projector,
  ) {}

  async execute({ context, user, edit }: EditGroups): Promise<void> {
    await this.store.execute(context, async (work) => {
      await work.decide(users, user, (state) => editGroups(state, user, edit, context.caller));
      await joinTenantsOf({ work, db: this.db, projector: this.projector }, [user]);
    });
  }
}
