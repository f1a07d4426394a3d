import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { NewChange } from '#contracts';
import { type Proposal, scopeOf } from '#domain';
import { EventStore, type Receipt } from '#event-store';
import type { RequestContext } from '../../../core/api/index.ts';
import { Drafts, requireEdits } from '../drafts.ts';
import { Proposals } from '../proposals.ts';

/** Its result is the new change's number. */
export class SubmitChange extends Command<Receipt<number>> {
  constructor(
    readonly context: RequestContext,
    readonly cluster: string,
    readonly request: NewChange,
  ) {
    super();
  }
}

@CommandHandler(SubmitChange)
export class SubmitChangeHandler implements ICommandHandler<SubmitChange> {
  constructor(
    private readonly store: EventStore,
    private readonly drafts: Drafts,
    private readonly proposals: Proposals,
  ) {}

  execute({ context, cluster, request }: SubmitChange): Promise<Receipt<number>> {
    const { caller } = context;
    const { title, description = '', expiresAt } = request;
    const propose = async (): Promise<Proposal> => {
      const drafted = await this.drafts.read(scopeOf(caller, cluster), cluster, request);
      requireEdits(drafted);
      await this.proposals.requireRoom(caller, cluster, drafted);
      return this.proposals.store(drafted, { title, description, expiresAt });
    };
    // Drafted inside, so that a retried request gets its first answer even if it would now be refused; and once, however
    // often the attempt loses the race for its number.
    let proposal: Proposal | undefined;
    return this.store.execute(context, async (work) =>
      this.proposals.submit(work, { cluster, author: caller, proposal: (proposal ??= await propose()) }),
    );
  }
}
