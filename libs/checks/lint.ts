import type { Model } from '#engine';
import type { CheckInput } from './check.ts';
import { splitCriteriaFor, type CheckContext } from './context.ts';
import type { Finding } from './finding.ts';
import { extentOf, report } from './report.ts';
import { dnsCacheIn } from './resolvers.ts';
import { breaksGuarantee, guaranteeBroken } from './rules/guarantee-broken.ts';
import { resolveSettings } from './settings.ts';
import { finderFor } from './tenant-view.ts';

/** Every finding on a model. */
export function lint(model: Model, context: CheckContext = {}): Finding[] {
  const input = inputForModel(model.refinedFor(splitCriteriaFor(model, context)), context);
  const find = finderFor(input, context.reader);
  return report(input, context, (check) => find(check).map((draft) => [draft, extentOf(draft)]));
}

/** Whether a review could find a guarantee broken in this model. It runs no other check. */
export function mayBreakGuarantee(model: Model, context: CheckContext): boolean {
  const input = inputForModel(model.refinedFor(splitCriteriaFor(model, context)), context);
  return report(input, context, (check) =>
    check === guaranteeBroken ? Array.from(check.find(input), (draft) => [draft, extentOf(draft)]) : [],
  ).some(breaksGuarantee);
}

export function inputForModel(
  model: Model,
  { settings, guarantees = [], tenantNamespaces, traffic, faults = [], duplicates = [], namespaceless }: CheckContext,
): CheckInput {
  const { all } = model.topology;
  return {
    model,
    settings: resolveSettings(model.profile, settings),
    guarantees,
    tenantNamespaces,
    traffic,
    faults,
    duplicates,
    namespaceless: new Set(namespaceless),
    dnsCache: dnsCacheIn(model.inventory, model.profile, settings),
    policies: model.policies,
    subjects: { egress: all, ingress: all },
    adminTiers: true,
  };
}
