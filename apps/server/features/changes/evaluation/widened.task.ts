import { type Edit, widenedByRelabelling } from '#engine';
import { defineTask } from '../../../core/analysis/task.ts';
import type { RevisionRef } from '../../../core/revisions/revisions.ts';

interface Input {
  /** The hash of the inventory that a reviewer was shown the change on. */
  readonly shownOn: string;
  readonly at: RevisionRef;
  readonly edit: Edit;
}

export default defineTask(import.meta.url, async ({ shownOn, at, edit }: Input, models) =>
  widenedByRelabelling(await models.inventory(shownOn), (await models.at(at)).model, edit),
);
