import { renumber } from '#checks';
import type { AtRevision, Renumbering } from '#contracts';
import { Refusal } from '#domain';
import { defineRevisionTask } from '../../core/analysis/revision-task.ts';

export default defineRevisionTask<AtRevision, Renumbering>(import.meta.url, ({ model, settings }) => {
  const renumbering = renumber(model, settings.checks);
  if (renumbering) return renumbering;
  throw new Refusal(
    'conflict',
    'no-room',
    'The policies do not fit with the minimum gap.',
    'Join some, or lower the gap.',
  );
});
