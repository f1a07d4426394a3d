import { type Finding, reviewChange } from '#checks';
import type { Impact as ImpactView } from '#contracts';
import type { ChangeContent, ChangeEffects, Tenant } from '#domain';
import { besideImpact, impactReadsPlacement, potentialOf } from '#engine';
import { readManifests } from '#manifests';
import { checkContext, proposeAt } from '../../../core/analysis/checking.ts';
import { viewOfImpact } from '../../../core/analysis/impact-view.ts';
import { defineTask } from '../../../core/analysis/task.ts';
import type { RevisionRef } from '../../../core/revisions/revisions.ts';

export interface Evaluated {
  readonly impact: ImpactView;
  readonly potentialDigest: string;
  readonly findings: readonly Finding[];
  readonly effects: ChangeEffects;
  readonly readsPlacement: boolean;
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
  const potential = potentialOf(compiled.state, content);
  return {
    impact: { ...viewOfImpact(impact), potential: besideImpact(potential, impact) },
    potentialDigest: potential.digest,
    findings,
    effects: { potential, opensOutsideToday: impact.opensOutside(), hasFindings: findings.length > 0 },
    readsPlacement: impactReadsPlacement(impact),
    closesIn: impact.namespaces('closed'),
  };
});
