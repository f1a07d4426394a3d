import { withCaveats } from '#analysis';
import type { FindingPage, FindingQuery } from '#contracts';
import { lintOf, type WithTenants } from '../../core/analysis/check-results.ts';
import { defineLiveTask } from '../../core/analysis/live-task.ts';
import { containing, slice, type Sliced } from '../../core/analysis/revision-task.ts';

export default defineLiveTask(
  import.meta.url,
  async (viewed, query: Sliced<FindingQuery & WithTenants>, models): Promise<FindingPage> => {
    // With the same pods on both sides, so that what comes of their moving does not pass for a revision's doing.
    const { cluster, placement } = viewed;
    const before =
      query.before === undefined ? undefined : await models.at({ cluster, revision: query.before, placement });
    const { findings, caveats } = lintOf(viewed, query.tenants, before?.state);
    const fields = (['severity', 'rule', 'policy'] as const).filter((field) => query[field] !== undefined);
    const matches = containing(query.search);
    const wanted = findings
      .filter((finding) => fields.every((field) => finding[field] === query[field]))
      .filter(({ policy = '', rule, message }) => [policy, rule, message].some(matches));
    return withCaveats({ items: slice(wanted, query) }, [...(caveats ?? []), ...viewed.live.ofPolicies()]);
  },
);
