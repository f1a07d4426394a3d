import { caveatsOfImpact, caveatsOfTraffic, withCaveats } from '#analysis';
import type { Finding, Review } from '#checks';
import type { ChangeContent, ChangeEffects, Rulebook, TrafficBasis, Undoing } from '#domain';
import { ruleRequirements } from '#domain';
import { besideImpact, impactReadsPlacement, potentialOf, sumOfPotentials } from '#engine';
import { hashOf } from '#manifests';
import type { StoredImpact } from '../../../core/access/disclosure.ts';
import { proposeAt, reviewContent } from '../../../core/analysis/checking.ts';
import { partsForOwners, viewOfImpact } from '../../../core/analysis/impact-view.ts';
import { defineTask } from '../../../core/analysis/task.ts';
import type { GrantsAround } from '../../../core/grants/grants.ts';
import type { RevisionRef } from '../../../core/revisions/revisions.ts';
import type { TrafficRef } from '../../../core/traffic/stored.ts';
import { isPlatforms, openedAfterGrants } from './after-grants.ts';
import { type Completed, completed } from './upkeep.ts';

export interface Evaluated extends Review {
  readonly impact: StoredImpact;
  readonly potentialDigest: string;
  readonly effects: ChangeEffects;
  readonly readsPlacement: boolean;
  readonly closesIn: readonly string[];
  /** Given if Tierline adds anything to the change. */
  readonly completed?: Completed;
  /** The traffic that it was held against, and the digest of what it cuts of that. */
  readonly traffic?: TrafficBasis;
  readonly cuts?: string;
}

interface Input extends Rulebook {
  readonly at: RevisionRef;
  readonly content: ChangeContent;
  readonly traffic?: TrafficRef;
  readonly grants: GrantsAround;
  /** Of the grants whose policies people wrote. */
  readonly undoings?: readonly Undoing[];
}

export default defineTask(import.meta.url, async (input: Input, models): Promise<Evaluated> => {
  const { at, tenants, grants, undoings = [] } = input;
  const compiled = await models.at(at);
  const { content, upkeep } = completed(compiled.model, input.content, grants);
  const impact = proposeAt(compiled.model, compiled, content);
  const traffic = await models.traffic(input.traffic);
  const { findings, advice } = reviewContent(impact, compiled, tenants, content, traffic?.summary);
  const potential = potentialOf(compiled.state, content);
  const forOwners = partsForOwners(impact, content, tenants, traffic?.summary);
  const whole = {
    ...viewOfImpact(impact, compiled.settings.checks, undefined, undefined, traffic?.summary),
    potential: besideImpact(potential, impact),
  };
  const ownPotential = sumOfPotentials(forOwners.potentialIn);
  const opensAfterGrants =
    isPlatforms(input.content) && input.rules.length === 0
      ? []
      : openedAfterGrants(compiled.state, input.content, grants.before, undoings);
  // With the owners' own potential in it, what the rules ask does not hang on a guess at another's labels.
  const opened = { now: [...potential.opened, ...(ownPotential?.opened ?? [])], afterGrants: opensAfterGrants };
  const doubts = caveatsOfTraffic(impact, traffic?.summary);
  return {
    traffic: traffic?.basis,
    cuts: digestOfCuts(whole, findings, doubts),
    impact: { ...withCaveats(whole, [...doubts, ...caveatsOfImpact(impact)]), ...forOwners },
    potentialDigest: potential.digest,
    findings,
    advice,
    effects: {
      potential,
      ownPotential,
      opensAfterGrants,
      ruled: input.rules.length > 0 ? ruleRequirements(opened, input, compiled.state) : [],
      opensOutsideToday: impact.opensOutside(),
      hasFindings: findings.length > 0,
    },
    readsPlacement: impactReadsPlacement(impact),
    closesIn: impact.namespaces('closed'),
    ...(upkeep.length > 0 && { completed: { content, upkeep } }),
  };
});

/** All that the traffic adds to a report, but for its counts and times of day. */
function digestOfCuts(
  { breaks = [] }: StoredImpact,
  findings: readonly Finding[],
  doubts: readonly object[],
): string | undefined {
  const parts = [
    ...breaks.flatMap(({ seen, ...broken }) => (seen ? hashOf([broken, seen.last?.slice(0, 10)]) : [])).sort(),
    ...findings.flatMap(({ rule, fingerprint }) => (rule === 'traffic-cut' ? fingerprint : [])).sort(),
    ...doubts,
  ];
  return parts.length > 0 ? hashOf(parts) : undefined;
}
