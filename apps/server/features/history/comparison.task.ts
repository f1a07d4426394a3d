import type { AtRevision, Impact, ImpactQuery } from '#contracts';
import { viewOfImpact } from '../../core/analysis/impact-view.ts';
import { defineReading } from '../../core/analysis/reading/define.ts';
import { impactBetween } from '../../core/analysis/tasks/comparison.ts';

/** Asked of the revision after. */
export default defineReading(
  import.meta.url,
  async (after, query: ImpactQuery & AtRevision, models): Promise<Impact> => {
    const before = await models.at({ cluster: after.cluster, revision: query.before });
    return viewOfImpact(impactBetween(before, after), after.view.scope, query.limit);
  },
);
