import { priorityMap, type RequestedPriority } from '#checks';
import type { AtRevision, PriorityMap } from '#contracts';
import { defineReading } from '../reading/define.ts';

export interface WithProposals {
  readonly proposals: readonly RequestedPriority[];
}

export default defineReading(import.meta.url, ({ model, settings }, query: AtRevision & WithProposals): PriorityMap =>
  priorityMap(model, settings.checks, query.proposals),
);
