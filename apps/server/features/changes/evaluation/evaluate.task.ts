import { type Finding, reviewChange } from '#checks';
import type { Impact as ImpactView } from '#contracts';
import type { ChangeContent, ChangeEffects, Tenant } from '#domain';
import { besideImpact, type Edit, foresee, type Impact, type Model, potentialOf } from '#engine';
import { readManifests } from '#manifests';
import { checkContext, proposeAt } from '../../../core/analysis/checking.ts';
import { viewOfImpact } from '../../../core/analysis/impact-view.ts';
import { defineTask } from '../../../core/analysis/task.ts';
import type { RevisionRef } from '../../../core/revisions/revisions.ts';

export interface Evaluated {
  readonly impact: ImpactView;
  readonly impactDigest: string;
  readonly findings: readonly Finding[];
  readonly reach: ChangeEffects;
  readonly closesIn: readonly string[];
}

interface Input {
  readonly at: RevisionRef;
  readonly content: ChangeContent;
  readonly tenants: readonly Tenant[];
}

export default defineTask(import.meta.url, async ({ at, content, tenants }: Input, models): Promise<Evaluated> => {
  const compiled = await models.at(at);
  const impact = proposeAt(compiled.model, compiled, content);
  const manifests = readManifests(content.files);
  const findings = reviewChange(impact, {
    ...checkContext(compiled, tenants),
    faults: manifests.faults,
    locate: manifests.locate.bind(manifests),
  });
  const opensOutside = impact.opensOutside();
  return {
    impact: { ...viewOfImpact(impact), potential: besideImpact(potentialOf(compiled.state, content), impact) },
    impactDigest: impact.digest(),
    findings,
    reach: {
      namespaces: impact.namespaces(),
      leavesNamespaces: leavesNamespaces(impact),
      opensOutside,
      hasFindings: findings.length > 0,
      later: opensOutside ? undefined : laterReach(compiled.model, content),
    },
    closesIn: impact.namespaces('closed'),
  };
});

function leavesNamespaces({ opened, closed }: Impact): boolean {
  return [opened, closed].some(
    (half) => !half.filter({ touching: half.topology.allNodes.or(half.topology.allRanges) }).isEmpty,
  );
}

/** What cannot be foreseen is taken to open the outside, so that the platform looks at it. */
function laterReach(model: Model, edit: Edit): ChangeEffects['later'] {
  const impact = foresee(model, edit);
  return { namespaces: impact?.namespaces('opened') ?? [], opensOutside: impact?.opensOutside() ?? true };
}
