import { compare } from '#analysis';
import { type Finding, mayBreakGuarantee, newlyBreaksGuarantee, reviewChange } from '#checks';
import type { Impact as ImpactView } from '#contracts';
import type { Assessment, Tenant } from '#domain';
import { arrivalsIn, besideImpact, editBetween, keepsExisting, potentialOf, readsPlacement } from '#engine';
import { checkContext, splitCriteriaAt } from '../../analysis/checking.ts';
import { NO_IMPACT, viewOfImpact } from '../../analysis/impact-view.ts';
import { differOnlyInPolicies } from '../../analysis/pool/models.ts';
import { defineTask } from '../../analysis/task.ts';
import type { RevisionRef } from '../../revisions/revisions.ts';

interface Input {
  readonly at: RevisionRef;
  readonly shapedAt: number;
  readonly tenants: readonly Tenant[];
}

interface Assessed {
  readonly impact: ImpactView;
  /** The findings that the revision introduces, as in the review of a change. */
  readonly findings: readonly Finding[];
  readonly opensBetweenExisting: boolean;
  readonly ofPolicies?: Assessment['ofPolicies'];
}

const NOTHING: Assessed = { impact: NO_IMPACT, findings: [], opensBetweenExisting: false };

/**
 * Only the arrivals, for an update of the inventory that opens nothing else and raises no flag.
 * Those come all day, and hardly anyone reads one.
 */
export default defineTask(
  import.meta.url,
  async ({ at, shapedAt, tenants }: Input, models): Promise<Assessed | { arrivals: string[] }> => {
    // Asked of the model from before the pods moved, so that no restart has to be compiled.
    const onlyMovesPods = shapedAt < at.revision;
    if (onlyMovesPods && !readsPlacement((await models.at({ ...at, revision: shapedAt })).model)) return NOTHING;

    const before = await models.at({ cluster: at.cluster, revision: at.revision - 1 });
    const after = await models.at(at);
    const isSame = differOnlyInPolicies(before, after) && (await models.haveSamePolicies(before, after));
    if (isSame) return NOTHING;

    const context = checkContext(after, tenants);
    const isUpdate = before.inventory?.hash !== after.inventory?.hash && (await models.haveSamePolicies(before, after));
    const deferred = { arrivals: arrivalsIn(before.model, after.model) };
    if (isUpdate && keepsExisting(before.model, after.model) && !mayBreakGuarantee(after.model, context))
      return deferred;

    const { impact } = compare(before.state, after.state, (state) => splitCriteriaAt(state, after));
    if (isUpdate && !impact.opensBetweenExisting('all') && !newlyBreaksGuarantee(impact, context)) return deferred;

    // Pods that come and go open and close connections all day. An edit of policies is somebody's doing, so all of it counts.
    const edit = differOnlyInPolicies(before, after) && editBetween(before.state.policies, after.state.policies);
    const potential = edit ? besideImpact(potentialOf(before.state, edit), impact) : undefined;
    return {
      impact: { ...viewOfImpact(impact, after.settings.checks), potential },
      ofPolicies: potential && { canOpen: potential.opened.length > 0, closes: !impact.closed.isEmpty },
      findings: reviewChange(impact, context),
      opensBetweenExisting: impact.opensBetweenExisting(),
    };
  },
);
