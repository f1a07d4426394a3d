import { reviewChange } from '#checks';
import type { Finding, FindingQuery } from '#contracts';
import { discloseFindings } from '../../access/disclosure.ts';
import { checkContext } from '../checking.ts';
import { defineReading, slice, type Sliced } from '../reading/define.ts';
import { impactBetween } from './comparison.ts';
import { findingsOf, type WithTenants } from './standing.ts';

export default defineReading(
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
