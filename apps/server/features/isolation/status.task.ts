import { isolationStatuses } from '#analysis';
import type { RequestedPriority } from '#checks';
import type { AtRevision, IsolationStatus } from '#contracts';
import { defineRevisionTask } from '../../core/analysis/revision-task.ts';

type Query = AtRevision & { readonly proposals: readonly RequestedPriority[] };

export default defineRevisionTask(import.meta.url, ({ model, settings }, { proposals }: Query): IsolationStatus[] =>
  isolationStatuses(model, settings.checks, proposals),
);
