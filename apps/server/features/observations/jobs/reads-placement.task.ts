import { readsPlacement } from '#engine';
import { defineTask } from '../../../core/analysis/task.ts';
import type { LiveRef } from '../../../core/live/live-state.ts';
import type { RevisionRef } from '../../../core/revisions/revisions.ts';

/** Whether a merged or a live policy goes by where pods run. */
export default defineTask(import.meta.url, async ({ at, live }: { at: RevisionRef; live: LiveRef }, models) => {
  const merged = await models.at(at);
  return readsPlacement(merged.model) || readsPlacement((await models.live(merged, live)).compiled.model);
});
