import { diff } from '#analysis';
import type { AtRevision, Impact, ImpactQuery } from '#contracts';
import { narrowed } from '../../core/access/disclosure.ts';
import { viewOfSummary } from '../../core/analysis/impact-view.ts';
import { defineRevisionTask } from '../../core/analysis/revision-task.ts';

/** Runs on the later of the two revisions. */
export default defineRevisionTask(
  import.meta.url,
  async (after, query: ImpactQuery & AtRevision, models): Promise<Impact> => {
    const before = await models.at({ cluster: after.cluster, revision: query.before });
    const { result, impact } = diff(before.state, after.state, query.limit, after.tenantView);
    const { scope } = after.view;
    const shown = viewOfSummary(result, scope, narrowed(scope, impact.opened), narrowed(scope, impact.closed));
    return { ...shown, caveats: result.caveats };
  },
);
