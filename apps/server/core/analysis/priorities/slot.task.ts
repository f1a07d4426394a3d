import { NoSuchSlot, suggestSlot } from '#checks';
import type { Slot, SlotQuery } from '#contracts';
import { Refusal } from '#domain';
import { defineReading } from '../reading/define.ts';
import type { WithProposals } from './map.task.ts';

export default defineReading(import.meta.url, ({ model, settings }, query: SlotQuery & WithProposals): Slot => {
  const { before, after, proposals } = query;
  try {
    return suggestSlot(model, before === undefined ? { after: after! } : { before }, settings.checks, proposals);
  } catch (error) {
    if (!(error instanceof NoSuchSlot)) throw error;
    throw new Refusal('conflict', 'no-such-slot', error.message, 'The priority map shows what is used and free.');
  }
});
