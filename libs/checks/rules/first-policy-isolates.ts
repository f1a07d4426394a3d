import {
  Bitset,
  DIRECTIONS,
  memo,
  subjectsOf,
  type Direction,
  type EndpointSet,
  type Impact,
  type Model,
} from '#engine/internal';
import { defineCheck } from '../check.ts';
import { Collector } from '../flows/collector.ts';
import type { Flows } from '../flows/flows.ts';
import { partiesIn, workloadsIn } from '../words.ts';

export const firstPolicyIsolates = defineCheck({
  id: 'first-policy-isolates',
  severity: 'warning',
  tenantsSee: 'connections',
  reports: 'A change gives a pod its first NetworkPolicy in a direction, with what that silently closes.',
  why:
    'A policy reads as if it only allowed, but the first one to select a pod denies all that no policy allows. Only a ' +
    'change or `lint --before` can show it.',
  remedy: 'Go through the closed connections, and allow those that are in use.',
  *find({ model, policies, change }) {
    if (change?.impact.after !== model) return;
    const { topology } = model;
    const { before } = change.impact;
    for (const direction of DIRECTIONS) {
      let open = before.topology.allWorkloads.minus(isolatedIn(before, direction));
      for (const policy of policies) {
        const isolation = policy.terms.find(({ rule }) => rule.direction === direction && rule.index === undefined);
        if (!isolation || !policy.subjects.intersects(open)) continue;
        const flows = closedOn(change.impact, direction, policy.subjects.and(open));
        open = open.minus(policy.subjects);
        if (flows.isEmpty) continue;
        yield {
          key: `${policy.id} ${direction}`,
          flows,
          describe: () => ({
            policy: policy.id,
            path: ['spec', 'podSelector'],
            message:
              `This is the first ${direction} policy for ${workloadsIn(topology, flows.subjects(direction))}, so all that ` +
              `it does not allow is now denied. That closes connections ${direction === 'ingress' ? 'from' : 'to'} ${partiesIn(topology, flows.peers(direction))}.`,
            remedy: this.remedy,
            example: flows.example(topology, policy.subjects),
          }),
        };
      }
    }
  },
});

/** Every change to one revision asks this of the same rows. */
const isolated = new WeakMap<Model['rows'][Direction], EndpointSet>();

function isolatedIn(model: Model, direction: Direction): EndpointSet {
  const rows = model.rows[direction];
  return memo(isolated, rows, () =>
    Bitset.union(rows.terms.filter(({ rule }) => rule.index === undefined).map(subjectsOf)),
  );
}

function closedOn({ closed, after }: Impact, direction: Direction, subjects: EndpointSet): Flows {
  // A workload that is gone has lost its connections too, but not to this policy.
  const { all } = after.topology;
  const ends = direction === 'ingress' ? { from: all, to: subjects } : { from: subjects, to: all };
  const collector = new Collector();
  for (const { destination, cells } of closed.filter(ends).columns()) {
    for (const { sources, access } of cells) collector.add(sources, destination, access.possible);
  }
  return collector.flows();
}
