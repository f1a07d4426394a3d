import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { requireDigest } from '#domain';
import { EventStore, type Receipt } from '#event-store';
import { loadCluster } from '../../../core/clusters/log.ts';
import type { RequestContext } from '../../../core/api/index.ts';
import { act, type ReviewAction, type Words } from '../actions.ts';
import { Bases } from '../evaluation/bases.ts';
import { reconsider } from '../evaluation/reconsider.ts';
import { decideOnChange, loadChange } from '../log.ts';

const VOUCHING = new Set<ReviewAction>(['approve', 'waive', 'emergency-merge']);

/** Approve, reject, waive, comment: any action that leaves the content as it is. */
export class ReviewChange extends Command<Receipt<number>> {
  constructor(
    readonly context: RequestContext,
    readonly id: number,
    readonly action: ReviewAction,
    readonly words: Words = {},
  ) {
    super();
  }
}

@CommandHandler(ReviewChange)
export class ReviewChangeHandler implements ICommandHandler<ReviewChange> {
  constructor(
    private readonly store: EventStore,
    private readonly bases: Bases,
  ) {}

  execute({ context, id, action, words }: ReviewChange): Promise<Receipt<number>> {
    return this.store.execute(context, async (work) => {
      const loaded = await loadChange(work, id);
      const { settings } = await loadCluster(this.store, loaded.cluster);
      if (action === 'approve') await reconsider(work, id);
      const shownAt = VOUCHING.has(action) ? (await this.bases.of(loaded))?.revision : undefined;
      await decideOnChange(work, id, (change) => {
        // Decided first, so that whoever may not act at all is told that instead.
        const events = act(change, action, context.caller, { ...words, shownAt }, settings.review.independentApprovers);
        if (settings.review.requireDigest && VOUCHING.has(action)) requireDigest(change, words.digest);
        return events;
      });
      return id;
    });
  }
}
