import { priorityMap, type RequestedPriority } from '#checks';
import type { AtRevision, PriorityMap } from '#contracts';
import { defineRevisionTask } from '../../core/analysis/revision-task.ts';

export interface WithProposedPriorities {
  readonly proposals: readonly RequestedPriority[];
}

export default defineRevisionTask(
  import.meta.url,
  ({ model, settings }, query: AtRevision & WithProposedPriorities): PriorityMap =>
    priorityMap(model, settings.checks, query.proposals),
);
