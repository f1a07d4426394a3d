import { DIRECTIONS, memo, regionsOf, type Match, type Region, type Rule } from '#engine/internal';
import { adminStripes, flowBoundsOf } from '../admin-regions.ts';
import { defineCheck } from '../check.ts';
import { Flows, type Block } from '../flows/flows.ts';
import { blockOf } from '../flows/of-rules.ts';
import { namespaceNames, ruleOfPolicy, sentence, workloadsIn } from '../words.ts';
import { pathOf } from '../written.ts';

export const passFallsOpen = defineCheck({
  id: 'pass-falls-open',
  severity: 'warning',
  tenantsSee: 'connections',
  reports: 'Passed traffic that neither a NetworkPolicy nor the baseline decides.',
  why: 'Pass leaves the decision to the tenant. Where the tenant has no policy and the baseline no rule, the default allows it.',
  remedy: 'Deny the same traffic in the BaselineAdminNetworkPolicy, so that a tenant has to allow it.',
  *find(input) {
    const { model, subjects } = input;
    const { topology } = model;
    for (const direction of DIRECTIONS) {
      if (subjects[direction].isEmpty || !model.rows[direction].terms.some(({ rule }) => isAdminPass(rule))) continue;
      // NetworkPolicies only take away from what would fall open without them, so they are asked about that alone.
      const candidates = new Flows(
        adminStripes(input, direction).flatMap(({ destinations, regions }) =>
          regions.flatMap((region) =>
            fallingOpen(region).map(({ ports }) => ({ sources: region.sources, destinations, ports })),
          ),
        ),
      );
      const scope = flowBoundsOf(
        direction,
        candidates.subjects(direction).and(subjects[direction]),
        candidates.peers(direction),
      );
      const byRule = new Map<Rule, Block[]>();
      for (const region of regionsOf(model, direction, scope)) {
        for (const { term, ports } of fallingOpen(region))
          memo(byRule, term.rule, () => []).push(blockOf(region, ports));
      }
      for (const [rule, blocks] of byRule) {
        yield {
          key: direction,
          flows: new Flows(blocks),
          describe: ({ flows }) => {
            const exposed = flows.subjects(direction);
            const message = sentence(
              `${ruleOfPolicy(rule)} passes ${direction} that nothing then decides for ${workloadsIn(topology, exposed)}, so it is allowed by default`,
            );
            return {
              policy: rule.policy,
              path: pathOf(rule),
              message,
              remedy: input.reader
                ? `Give them a NetworkPolicy for ${direction} that allows only what they need.`
                : this.remedy,
              example: flows.example(topology),
              namespaces: namespaceNames(topology, exposed),
            };
          },
        };
      }
    }
  },
});

function isAdminPass({ tier, action }: Rule): boolean {
  return tier === 'admin' && action === 'Pass';
}

function fallingOpen({ hits, undecided, allowed }: Region): Match[] {
  return hits
    .filter(({ term }) => isAdminPass(term.rule) && !term.departure)
    .map(({ term, ports }) => ({ term, ports: ports.and(undecided).and(allowed) }))
    .filter(({ ports }) => !ports.isEmpty);
}
