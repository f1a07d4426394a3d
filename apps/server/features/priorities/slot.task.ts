import { NoSuchSlot, suggestSlot } from '#checks';
import type { Slot, SlotQuery } from '#contracts';
import { Refusal } from '#domain';
import { defineRevisionTask } from '../../core/analysis/revision-task.ts';
import type { WithProposedPriorities } from './map.task.ts';

export default defineRevisionTask(
  import.meta.url,
  ({ model, settings }, query: SlotQuery & WithProposedPriorities): Slot => {
    const { before, after, proposals } = query;
    try {
      return suggestSlot(model, before === undefined ? { after: after! } : { before }, settings.checks, proposals);
    } catch (error) {
      if (!(error instanceof NoSuchSlot)) throw error;
      throw new Refusal('conflict', 'no-such-slot', error.message, 'The priority map shows what is used and free.');
    }
  },
);
