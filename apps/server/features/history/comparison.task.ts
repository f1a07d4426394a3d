import type { AtRevision, Impact, ImpactQuery } from '#contracts';
import { viewOfImpact } from '../../core/analysis/impact-view.ts';
import { defineRevisionTask } from '../../core/analysis/revision-task.ts';
import { impactBetween } from '../../core/analysis/comparison.ts';

/** Asked of the revision after. */
export default defineRevisionTask(
  import.meta.url,
  async (after, query: ImpactQuery & AtRevision, models): Promise<Impact> => {
    const before = await models.at({ cluster: after.cluster, revision: query.before });
    return viewOfImpact(impactBetween(before, after), after.view.scope, query.limit);
  },
);
