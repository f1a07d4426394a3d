import { Injectable } from '@nestjs/common';
import type { ChangeState } from '#domain';
import { changes } from '#domain';
import { EventStore } from '#event-store';
import { Log, Projector } from '../../../platform/index.ts';
import { loadChange } from '../log.ts';

/** Cancels the work on a version of a change once the change has moved on, whichever process recorded that. */
@Injectable()
export class Cancellations {
  constructor(
    private readonly store: EventStore,
    private readonly projector: Projector,
    private readonly log: Log,
  ) {}

  /** Gives nothing if `work` was cancelled. */
  async unlessMovedOn<Result>(
    { id, version }: ChangeState,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result | undefined> {
    const cancel = new AbortController();
    // The log decides, since a process may hear late of the very event that made this version.
    const check = async (): Promise<void> => {
      const now = await loadChange(this.store, id);
      if (now.outcome || now.version !== version) cancel.abort();
    };
    const stopListening = this.projector.onAdvance((events) => {
      if (!events.some(({ stream }) => stream === `${changes.name}/${id}`)) return;
      check().catch((err: unknown) => this.log.warn({ err, change: id }, 'Could not tell if a change has moved on'));
    });
    try {
      await check();
      return await work(cancel.signal);
    } catch (error) {
      if (!cancel.signal.aborted) throw error;
      this.log.info({ change: id }, 'Cancelled the evaluation of a change that has moved on');
      return undefined;
    } finally {
      stopListening();
    }
  }
}
