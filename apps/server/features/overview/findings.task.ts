import { reviewChange } from '#checks';
import type { Finding, FindingQuery } from '#contracts';
import { discloseFindings } from '../../core/access/disclosure.ts';
import { checkContext } from '../../core/analysis/checking.ts';
import { defineRevisionTask, slice, type Sliced } from '../../core/analysis/revision-task.ts';
import { impactBetween } from '../../core/analysis/comparison.ts';
import { findingsOf, type WithTenants } from '../../core/analysis/check-results.ts';

export default defineRevisionTask(
  import.meta.url,
  async (viewed, query: Sliced<FindingQuery & WithTenants>, models): Promise<Finding[]> => {
    const { cluster, view } = viewed;
    const before = query.before === undefined ? undefined : await models.at({ cluster, revision: query.before });
    const findings = before
      ? discloseFindings(view.scope, reviewChange(impactBetween(before, viewed), checkContext(viewed, query.tenants)))
      : findingsOf(viewed, query.tenants);
    const fields = (['severity', 'rule', 'policy'] as const).filter((field) => query[field] !== undefined);
    return slice(
      findings.filter((finding) => fields.every((field) => finding[field] === query[field])),
      query,
    );
  },
);
