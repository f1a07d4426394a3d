import type { ChangeContent } from '#domain';
import { hostsDiffer, impactReadsPlacement } from '#engine';
import { proposeAt } from '../../../core/analysis/checking.ts';
import { defineTask } from '../../../core/analysis/task.ts';
import type { GrantsAround } from '../../../core/grants/grants.ts';
import type { RevisionRef } from '../../../core/revisions/revisions.ts';
import { completed } from './upkeep.ts';

interface Input {
  readonly at: RevisionRef;
  /** The name of the inventory with the pods where they run now. */
  readonly moved: string;
  readonly content: ChangeContent;
  readonly grants: GrantsAround;
}

/** Whether a change could come out otherwise on the pods as they run now than on those of the revision. */
export default defineTask(import.meta.url, async ({ at, moved, content, grants }: Input, models): Promise<boolean> => {
  const compiled = await models.at(at);
  const impact = proposeAt(compiled.model, compiled, completed(compiled.model, content, grants).content);
  if (impactReadsPlacement(impact)) return true;
  const workloads = impact.changedForNodes();
  return workloads.length > 0 && hostsDiffer(workloads, compiled.model.inventory, await models.inventory(moved));
});
