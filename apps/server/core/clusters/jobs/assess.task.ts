import { compare } from '#analysis';
import { type Finding, reviewChange } from '#checks';
import type { Impact as ImpactView } from '#contracts';
import type { Tenant } from '#domain';
import { checkContext, splitCriteriaAt } from '../../analysis/checking.ts';
import { NO_IMPACT, viewOfImpact } from '../../analysis/impact-view.ts';
import { differOnlyInPolicies } from '../../analysis/pool/models.ts';
import { defineTask } from '../../analysis/task.ts';
import type { RevisionRef } from '../../revisions/revisions.ts';

interface Input {
  readonly at: RevisionRef;
  readonly tenants: readonly Tenant[];
}

interface Assessed {
  readonly impact: ImpactView;
  /** The findings that the revision introduces, as in the review of a change. */
  readonly findings: readonly Finding[];
  readonly opensBetweenExisting: boolean;
}

export default defineTask(import.meta.url, async ({ at, tenants }: Input, models): Promise<Assessed> => {
  const before = await models.at({ cluster: at.cluster, revision: at.revision - 1 });
  const after = await models.at(at);
  const isSame = differOnlyInPolicies(before, after) && (await models.haveSamePolicies(before, after));
  if (isSame) return { impact: NO_IMPACT, findings: [], opensBetweenExisting: false };

  const { impact } = compare(before.state, after.state, (state) => splitCriteriaAt(state, after));
  return {
    impact: viewOfImpact(impact),
    findings: reviewChange(impact, checkContext(after, tenants)),
    opensBetweenExisting: impact.opensBetweenExisting(),
  };
});
