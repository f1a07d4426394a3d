import {
  ALL_PORTS,
  betweenReplicas,
  columnOf,
  decisionsFor,
  groupBy,
  isClustered,
  setOf,
  type EndpointSet,
  type Model,
} from '#engine/internal';
import { defineCheck } from '../check.ts';
import { Flows } from '../flows/flows.ts';
import { namespaceNames, portsInWords, workloadsIn } from '../words.ts';

export const replicasCut = defineCheck({
  id: 'replicas-cut',
  severity: 'warning',
  tenantsSee: 'connections',
  reports:
    "A change stops the replicas of a StatefulSet, or of a headless Service's workload, from reaching each other.",
  why:
    "Databases and brokers replicate and elect a leader that way, and an impact does not count a workload's connections " +
    'to itself. Only a change or `lint --before` can show it.',
  remedy: "If they talk to each other on these ports, allow the workload's own pods as a peer.",
  *find({ model, change }) {
    if (change?.impact.after !== model) return;
    const { topology } = model;
    const cuts = betweenReplicas(change.impact, change.impact.closed).flatMap(
      ({ to: [workload], access: { possible: ports } }) => {
        if (workload.type !== 'workload' || !isClustered(topology, workload)) return [];
        const own = setOf([workload]);
        const decisions = decisionsFor(model, [workload], [workload], ports).filter(
          ({ outcome }) => outcome !== 'allow',
        );
        const blamed = decisions.find(({ policy }) => change.edited.has(policy!)) ?? decisions[0];
        // Narrowing the replicas to some ports is what a careful first policy does.
        const isFirstPolicy = blamed?.tier === 'network' && wasWideOpen(change.impact.before, own);
        if (isFirstPolicy && columnOf(model, workload, own).length > 0) return [];
        return [{ blamed, block: { sources: own, destinations: own, ports } }];
      },
    );
    for (const [policy, alike] of groupBy(cuts, ({ blamed }) => blamed?.policy)) {
      const { blamed } = alike[0];
      yield {
        key: policy ?? '',
        flows: new Flows(alike.map(({ block }) => block)),
        describe: ({ flows }) => ({
          policy,
          path: blamed?.ruleIndex === undefined ? ['spec'] : ['spec', blamed.direction, blamed.ruleIndex],
          message: `The replicas of ${workloadsIn(topology, flows.sources)} can no longer reach each other on ${portsInWords(flows.ports)}.`,
          remedy: this.remedy,
          example: flows.example(topology),
          namespaces: namespaceNames(topology, flows.sources),
        }),
      };
    }
  },
});

function wasWideOpen(before: Model, own: EndpointSet): boolean {
  return columnOf(before, before.topology.at(own.first!)!, own).some(({ access }) => access.allowed.covers(ALL_PORTS));
}
