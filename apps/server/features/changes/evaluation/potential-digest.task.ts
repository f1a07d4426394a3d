import { type Edit, potentialOf } from '#engine';
import { defineTask } from '../../../core/analysis/task.ts';
import type { RevisionRef } from '../../../core/revisions/revisions.ts';

export default defineTask(
  import.meta.url,
  async ({ at, edit }: { at: RevisionRef; edit: Edit }, models) =>
    potentialOf((await models.at(at)).state, edit).digest,
);
