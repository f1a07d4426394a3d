import { DIRECTIONS, judge, regionsOf, type Model } from '#engine/internal';
import { defineCheck } from '../check.ts';
import { Flows, type Block } from '../flows/flows.ts';
import { blockOf } from '../flows/of-rules.ts';
import { blame, highestPriority, laddersOf, freeInOrder, pairsWithin } from '../priorities/ladder.ts';

export const priorityDuplicate = defineCheck({
  id: 'priority-duplicate',
  severity: 'error',
  reports: 'Two admin policies with one priority, and a flow on which they disagree, if there is one.',
  why:
    'The API promises no order between them. OVN-Kubernetes installs both, reports success, and interleaves their ' +
    'rules by position, so that adding a rule to either can flip a verdict.',
  remedy: 'Give one of them a free priority.',
  *find({ model, settings, adminTiers, change }) {
    for (const ladder of adminTiers ? laddersOf(model).values() : []) {
      for (const pair of pairsWithin(ladder, 1)) {
        const [blamed, other] = blame(pair, change?.edited);
        yield {
          key: pair.map(({ policy }) => policy).join(' '),
          facts: [''],
          flows: disagreement(model, blamed.policy, other.policy),
          describe: ({ flows }) => {
            const [free] = freeInOrder(ladder, blamed, settings.minimumGap, highestPriority(model.profile));
            const outcome = flows.isEmpty
              ? 'They disagree on no flow today, but nothing orders them once they do.'
              : 'They disagree on some flows, and the API leaves open which of them wins.';
            return {
              policy: blamed.policy,
              path: ['spec', 'priority'],
              message: `Priority ${blamed.priority} is also that of ${other.policy}. ${outcome}`,
              remedy:
                free === undefined
                  ? 'No value nearby is free: `tierline priorities --renumber` makes room.'
                  : `Decide which comes first, and move one. The nearest free priority is ${free}.`,
              suggestedPriority: free,
              example: flows.example(model.topology),
            };
          },
        };
      }
    }
  },
});

/** The flows that each of two policies, taken alone, gives another action. */
function disagreement(model: Model, one: string, other: string): Flows {
  const [first, second] = [one, other].map((id) => model.policy(id)!);
  if (!first!.subjects.intersects(second!.subjects)) return Flows.NONE;
  const pair = model.edited({ delete: model.policies.map(({ id }) => id).filter((id) => id !== one && id !== other) });
  const blocks: Block[] = [];
  for (const direction of DIRECTIONS) {
    const shared = { [direction === 'ingress' ? 'destinations' : 'sources']: first!.subjects.and(second!.subjects) };
    for (const region of regionsOf(pair, direction, shared)) {
      const [ours, theirs] = [one, other].map((id) => judge(region.matches.filter((it) => it.term.rule.policy === id)));
      for (const { term, ports } of ours!.hits) {
        const opposed = theirs!.hits.filter((hit) => hit.term.rule.action !== term.rule.action);
        blocks.push(...opposed.map((hit) => blockOf(region, hit.ports.and(ports))));
      }
    }
  }
  return new Flows(blocks);
}
