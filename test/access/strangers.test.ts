// Relabelling a tenant that nothing of blue's connects with changes no answer to blue. The tasks run in this process.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { stateOfModel } from '#analysis';
import { approvalRequirements, DEFAULT_SETTINGS, Refusal } from '#domain';
import { compile, matrixOf, propose } from '#engine';
import { policyId, PRIMARY_NETWORK_LABEL } from '#manifests';
import { discloseFindings, discloseImpact } from '../../apps/server/core/access/disclosure.ts';
import { splitCriteriaAt } from '../../apps/server/core/analysis/checking.ts';
import newFindings from '../../apps/server/core/clusters/queries/new-findings.task.ts';
import board from '../../apps/server/features/catalogue/board.task.ts';
import endpoints from '../../apps/server/features/catalogue/endpoints.task.ts';
import labels from '../../apps/server/features/catalogue/labels.task.ts';
import namespaces from '../../apps/server/features/catalogue/namespaces.task.ts';
import services from '../../apps/server/features/catalogue/services.task.ts';
import evaluate from '../../apps/server/features/changes/evaluation/evaluate.task.ts';
import count from '../../apps/server/features/connections/count.task.ts';
import explanation from '../../apps/server/features/connections/explanation.task.ts';
import matrix from '../../apps/server/features/connections/matrix.task.ts';
import trace from '../../apps/server/features/connections/trace.task.ts';
import comparison from '../../apps/server/features/history/comparison.task.ts';
import findings from '../../apps/server/features/overview/findings.task.ts';
import overview from '../../apps/server/features/overview/overview.task.ts';
import team from '../../apps/server/features/overview/team.task.ts';
import * as random from '../../libs/engine/testing/random-cluster.ts';

const NAME = 'kubernetes.io/metadata.name';
const tenants = ['blue', 'red'].map((name) => ({ name, namespaces: [name], members: [] }));
const scope = { everything: false as const, tenants: ['blue'], namespaces: new Set(['blue']) };
const SEALED = {
  apiVersion: 'networking.k8s.io/v1',
  kind: 'NetworkPolicy',
  metadata: { namespace: 'red', name: 'sealed' },
  spec: { podSelector: {}, policyTypes: ['Ingress', 'Egress'] },
};
const SERVICES = ['blue', 'green', 'red'].map((namespace, i) => ({
  namespace,
  name: 'door',
  addresses: [`172.30.0.${i + 1}`],
  selector: { app: 'a' },
  ports: [{ protocol: 'TCP', port: 81, targetPort: 8080 }],
}));

const someLabels = fc.dictionary(fc.constantFrom('app', 'constructor'), fc.constantFrom('a', 'b'), {
  noNullPrototype: true,
});
/** A namespace keeps its name and its primary network from its creation. */
const fixedLabelsOf = ({ labels }) =>
  Object.fromEntries(Object.entries(labels).filter(([key]) => key === NAME || key === PRIMARY_NETWORK_LABEL));
const inBlue = (policy) => ({ ...policy, metadata: { ...policy.metadata, namespace: 'blue' } });

const scenario = fc
  .tuple(random.state, random.policies(4), fc.array(someLabels, { minLength: 8, maxLength: 8 }))
  .map(([drawn, proposed, [ofNamespace, ...ofPods]]) => {
    // A hostNetwork pod is its node, which always connects with the pods on it, so red has none.
    const pods = drawn.inventory.pods.map((pod) =>
      pod.hostNetwork && pod.namespace === 'red' ? { ...pod, namespace: 'green' } : pod,
    );
    const inventory = { ...drawn.inventory, pods, services: SERVICES };
    const relabelled = {
      ...inventory,
      namespaces: inventory.namespaces.map((it) =>
        it.name === 'red' ? { ...it, labels: { ...ofNamespace, ...fixedLabelsOf(it) } } : it,
      ),
      pods: pods.map((pod, i) => (pod.namespace === 'red' ? { ...pod, labels: ofPods[i] } : pod)),
    };
    const own = proposed.filter(({ kind }) => kind === 'NetworkPolicy').map(inBlue);
    const put = [...new Map(own.map((policy) => [policyId(policy), policy])).values()];
    const policies = [...drawn.policies, SEALED];
    return { put, states: [inventory, relabelled].map((it): any => ({ ...drawn, policies, inventory: it })) };
  })
  .filter(({ put, states }) => put.length > 0 && states[0].inventory.pods.some(({ namespace }) => namespace === 'red'));

/** Revision 1 is the state, and revision 2 has blue's change. */
function revisionsOf(state, put) {
  const facts: any = { cluster: 'town', settings: DEFAULT_SETTINGS, guarantees: [], profile: state.profile };
  const { before, after } = propose(compile(state, splitCriteriaAt(state, facts)), { put });
  return [before, after].map((model, i) => ({ ...facts, revision: i + 1, model, state: stateOfModel(model) }));
}

function connects({ model }) {
  const [blue, red] = ['blue', 'red'].map((name) => model.topology.inNamespace(name));
  return (
    !matrixOf(model).filter({ from: blue, to: red }).isEmpty || !matrixOf(model).filter({ from: red, to: blue }).isEmpty
  );
}

/** Which of red's pods each end of each admin rule takes in. */
function adminRulesOnRed({ model: { policies, topology } }) {
  const pods = (set) =>
    topology
      .list(set.and(topology.inNamespace('red')))
      .flatMap((it) => it.pods.map(({ name }) => name))
      .sort();
  const terms = policies.flatMap(({ tier, terms: all }) => (tier === 'network' ? [] : all));
  return JSON.stringify(terms.map(({ sources, destinations }) => [pods(sources), pods(destinations)]));
}

/**
 * On OVN-Kubernetes an admin rule with a port name also hits traffic between its peers, on the nodes that host one of
 * its subjects. Where relabelling moves that, blue's own connections change in the cluster, and it must be told.
 */
function departuresBesideRed({ model: { policies, topology } }) {
  const ids = (set) => topology.list(set.minus(topology.inNamespace('red'))).map(({ id }) => id);
  const terms = policies.flatMap(({ tier, terms: all }) =>
    tier === 'network' ? [] : all.filter((it) => it.departure),
  );
  const ends = terms.map(({ rule, sources, destinations, doubt }) => [ids(sources), ids(destinations), rule, doubt]);
  return JSON.stringify(ends.filter(([sources, destinations]) => sources.length > 0 && destinations.length > 0));
}

/** `withAdminRules` adds the parts that name the admin rules which decide blue's flows with red, as blue may know. */
async function answersTo(revisions, put, withAdminRules) {
  const models: any = {
    at: ({ revision }) => Promise.resolve(revisions[revision - 1]),
    traffic: () => Promise.resolve(),
  };
  const ask = async (task, query = {}) => {
    const question = { at: { cluster: 'town', revision: 2 }, viewer: { scope, offered: 'blue red' } };
    try {
      return await task.run({ ...question, query: { tenants, offset: 0, limit: 100, ...query } }, models);
    } catch (error) {
      if (error instanceof Refusal) return error.message;
      throw error;
    }
  };
  const compared = (found) =>
    found.filter(({ rule }) => withAdminRules || !['overridden-by-admin', 'pass-falls-open'].includes(rule));

  const content = { files: [], put, delete: [], before: [], unchanged: [] };
  const none = { grants: [], keeping: [] };
  const grants = { before: none, after: none };
  const evaluated = await evaluate.run(
    { at: { cluster: 'town', revision: 1 }, content, tenants, grants, rules: [] },
    models,
  );
  const { topology } = revisions[1].model;
  const idsIn = (namespace) => [
    ...new Set<string>(topology.workloads.flatMap((it) => (it.namespace === namespace ? it.workload : []))),
  ];
  const flowsWith = (peers) =>
    idsIn('blue').flatMap((own) =>
      peers.flatMap((peer) =>
        [
          { from: own, to: peer },
          { from: peer, to: own },
        ].map((ends) => ({ ...ends, protocol: 'TCP', port: 80 })),
      ),
    );
  const { adminRules, ...ofTeam } = await ask(team, { tenant: tenants[0] });
  const explained = await Promise.all(idsIn('blue').map((endpoint) => ask(explanation, { endpoint })));

  return {
    dryRun: {
      blocked: evaluated.findings.some(({ severity }) => severity === 'error'),
      findings: compared(discloseFindings(scope, evaluated, true)),
      impact: discloseImpact(scope, evaluated.impact),
      hasFindings: withAdminRules && evaluated.effects.hasFindings,
      needs:
        withAdminRules &&
        approvalRequirements(
          { edits: put.map((it) => ({ policy: policyId(it) })), authors: [], effects: evaluated.effects },
          { ...DEFAULT_SETTINGS.review, autoMerge: true },
          tenants,
        ),
    },
    comparison: await ask(comparison, { before: 1 }),
    findings: compared((await ask(findings)).items),
    newFindings: compared(await ask(newFindings)),
    traces: await ask(trace, { flows: flowsWith([...idsIn('blue'), ...idsIn('green'), '203.0.113.5', 'node:n0']) }),
    verdictsWithRed: (await ask(trace, { flows: flowsWith(idsIn('red')) })).map((it) => it.trace?.verdict ?? it),
    explanations: explained.map((it) => ({
      ...it,
      policies: it.policies?.filter(({ tier }) => withAdminRules || tier === 'network'),
    })),
    listings: await Promise.all(
      [labels, namespaces, endpoints, services, board, matrix, count].map((task) => ask(task)),
    ),
    team: ofTeam,
    ...(withAdminRules && { adminRules, overview: await ask(overview) }),
  };
}

it(
  'changes no answer to a tenant when one that it has no connection with is relabelled',
  { timeout: 2000 * random.RUNS.numRuns },
  async () => {
    await fc.assert(
      fc.asyncProperty(scenario, async ({ put, states }) => {
        const [one, other] = states.map((state) => revisionsOf(state, put));
        fc.pre(![...one, ...other].some(connects));
        fc.pre(departuresBesideRed(one[0]) === departuresBesideRed(other[0]));
        const withAdminRules = adminRulesOnRed(one[0]) === adminRulesOnRed(other[0]);
        expect(await answersTo(other, put, withAdminRules)).toEqual(await answersTo(one, put, withAdminRules));
      }),
      { ...random.RUNS, endOnFailure: true },
    );
  },
);
