import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { policyId } from '#manifests';
import {
  Bitset,
  compare,
  compile,
  connectionOf,
  DIRECTIONS,
  FAMILIES,
  matrixOf,
  NO_PORTS,
  propose,
  regionsOf,
  splitCriteriaOf,
  summarize,
  trace,
} from '../internal.ts';
import { listingOf, verdictIn } from '../testing/listing.ts';
import { np, pod, stateOf } from '../testing/manifests.ts';
import { inventory, policies, RUNS, state } from '../testing/random-cluster.ts';

const edits = fc.record({ cluster: state, put: policies(2), drop: fc.nat(2) }).map(({ cluster, put, drop }) => {
  const deleted = cluster.policies
    .slice(0, drop)
    .map(policyId)
    .filter((id) => !put.map(policyId).includes(id));
  const kept = cluster.policies.filter((policy) => ![...deleted, ...put.map(policyId)].includes(policyId(policy)));
  return { cluster, edit: { put, delete: deleted }, edited: { ...cluster, policies: [...kept, ...put] } };
});

const NONE = { allowed: NO_PORTS, possible: NO_PORTS };

function gains(before, after) {
  return new Map(
    [...after].flatMap(([pair, now]) => {
      const was = before.get(pair) ?? NONE;
      const possible = now.possible.minus(was.possible).or(now.allowed.minus(was.allowed));
      return possible.isEmpty ? [] : [[pair, { allowed: now.allowed.minus(was.possible), possible }]];
    }),
  );
}

/**
 * A matrix joins the families, and a node's own replicas with the others. An impact keeps them apart, so it may add
 * uncertain ports that two matrices hide.
 */
function mismatches(connections, before, after, singleStack) {
  const [listed, expected] = [listingOf(connections), gains(before, after)];
  const unsure = ({ allowed, possible } = NONE) => possible.minus(allowed);
  const hidden = (pair) =>
    pair.startsWith('node:') ? unsure(before.get(pair)).and(unsure(after.get(pair))) : NO_PORTS;
  const missed = [...expected].filter(([pair, access]) => !listed.get(pair)?.possible.covers(access.possible));
  const wrong = [...listed].filter(([pair, { allowed, possible }]) => {
    const wanted = expected.get(pair) ?? NONE;
    return allowed.key !== wanted.allowed.key || (singleStack && !wanted.possible.or(hidden(pair)).covers(possible));
  });
  return [...missed, ...wrong].map(([pair]) => pair);
}

it("may close a node's way to the replica on another node, though both matrices are uncertain of that pair", () => {
  const inventory = {
    ...stateOf([]).inventory,
    namespaces: [{ name: 'red', labels: {} }],
    nodes: [
      { name: 'n0', labels: {}, addresses: ['192.0.2.1', '198.51.100.1'], podCidrs: ['10.128.0.0/24'] },
      { name: 'n1', labels: {}, addresses: ['192.0.2.2'], podCidrs: ['10.128.1.0/24'] },
    ],
    pods: [0, 1].map((i) => ({
      name: `web-${i}`,
      namespace: 'red',
      labels: {},
      ports: [],
      owner: { kind: 'Deployment', name: 'web' },
      node: `n${i}`,
      addresses: [`10.128.${i}.5`],
    })),
  };
  const allowing = np('red/one', 'podSelector: {}, ingress: [{from: [{ipBlock: {cidr: 192.0.2.1/32}}]}]');
  const cluster = { ...stateOf([allowing, np('red/two', 'podSelector: {}')], 'kubernetes'), inventory };
  const { closed } = propose(compile(cluster), { delete: ['NetworkPolicy/red/one'] });
  expect(verdictIn(listingOf(closed).get('node:n0>red/web'), { protocol: 'TCP', port: 80 })).toBe('uncertain');
});

describe('on random clusters', () => {
  it('an incremental impact is the difference of two full matrices', () => {
    let changed = 0;
    fc.assert(
      fc.property(edits, ({ cluster, edit, edited }) => {
        const impact = propose(compile(cluster), edit);
        const fresh = compare(cluster, edited);
        const [before, after] = [fresh.before, fresh.after].map((model) => listingOf(matrixOf(model)));
        const singleStack = cluster.inventory.nodes[0].podCidrs.length < FAMILIES.length;
        expect(mismatches(impact.opened, before, after, singleStack)).toEqual([]);
        expect(mismatches(impact.closed, after, before, singleStack)).toEqual([]);
        changed += Number(!impact.isEmpty);
      }),
      RUNS,
    );
    expect(changed).toBeGreaterThan(RUNS.numRuns / 3);
  });

  it('a derived model answers exactly as a fresh one', () => {
    const answersOf = (model, edit) => ({
      endpoints: model.topology.endpoints,
      matrix: Array.from(matrixOf(model), connectionOf),
      regions: DIRECTIONS.flatMap((direction) =>
        Array.from(regionsOf(model, direction), ({ sources, destinations, hits }) => ({
          sources: sources.toArray(),
          destinations: destinations.map(({ id }) => id),
          hits: hits.map(({ term, ports }) => [term.rule, ports.key]),
        })),
      ),
      impact: summarize(propose(model, edit), Infinity),
    });
    fc.assert(
      fc.property(edits, policies(2), policies(2), ({ cluster, edit, edited }, asked, put) => {
        const warm = compile(cluster).refinedFor(splitCriteriaOf(asked));
        matrixOf(warm).count();
        const extra = splitCriteriaOf(asked.slice(1));
        const derived = propose(warm, edit).after.fittedTo(extra);
        expect(answersOf(derived, { put })).toEqual(answersOf(compile(edited, extra), { put }));
      }),
      RUNS,
    );
  });

  it('an edited model gives the verdicts of one compiled afresh', () => {
    fc.assert(
      fc.property(edits, ({ cluster, edit, edited }) => {
        const [derived, fresh] = [propose(compile(cluster), edit).after, compile(edited)];
        const names = cluster.inventory.pods
          .filter((pod) => !pod.finished)
          .map((pod) => `${pod.namespace}/${pod.name}`);
        const flows = names.flatMap((from) => names.map((to) => ({ from, to, protocol: 'TCP', port: 80 })));
        expect(flows.map((flow) => trace(derived, flow).verdict)).toEqual(
          flows.map((flow) => trace(fresh, flow).verdict),
        );
      }),
      RUNS,
    );
  });

  it('the impact between two inventories is the difference of their matrices', () => {
    fc.assert(
      fc.property(edits, inventory, ({ cluster, edited }, other) => {
        const impact = compare(cluster, { ...edited, inventory: other });
        const { before: was, after: is } = impact.standIns;
        const replaced = (index) =>
          was.at(index) && is.at(index) && !(impact.before.topology.at(index) && impact.after.topology.at(index));
        const offHosts = (connections) => {
          const { all, allNodes } = connections.topology;
          const lasting = Bitset.of(all.toArray().filter((index) => !replaced(index)));
          return connections.filter({ from: lasting.minus(allNodes), to: lasting });
        };
        const [before, after] = [impact.before, impact.after].map((model) => listingOf(offHosts(matrixOf(model))));
        const singleStack = [cluster.inventory, other].every(({ nodes }) => nodes[0].podCidrs.length === 1);
        fc.pre(cluster.inventory.nodes[0].podCidrs.length === other.nodes[0].podCidrs.length);
        expect(mismatches(offHosts(impact.opened), before, after, singleStack)).toEqual([]);
        expect(mismatches(offHosts(impact.closed), after, before, singleStack)).toEqual([]);
      }),
      RUNS,
    );
  });

  it('lists all that a workload gains or loses, although its pods are replaced', () => {
    const byWorkload = (connections) => {
      const ports = new Map();
      for (const { destination, cells } of connections.columns()) {
        for (const { sources, access } of cells) {
          for (const source of connections.topology.list(sources)) {
            const [from, to] = [source, destination].map((end) => end.workload ?? end.id);
            if (source.type === 'node' || from === to) continue;
            ports.set(`${from}>${to}`, access.possible.or(ports.get(`${from}>${to}`) ?? NO_PORTS));
          }
        }
      }
      return ports;
    };
    fc.assert(
      fc.property(edits, inventory, ({ cluster, edited }, other) => {
        const pods = other.pods.map((pod) => ({ ...pod, name: `new-${pod.name}` }));
        const impact = compare(cluster, { ...edited, inventory: { ...other, pods } });
        const [before, after] = [impact.before, impact.after].map((model) => byWorkload(matrixOf(model)));
        const unlisted = (from, to, listed) =>
          [...to].filter(
            ([pair, ports]) => !(from.get(pair) ?? NO_PORTS).or(listed.get(pair) ?? NO_PORTS).covers(ports),
          );
        expect(unlisted(before, after, byWorkload(impact.opened))).toEqual([]);
        expect(unlisted(after, before, byWorkload(impact.closed))).toEqual([]);
      }),
      RUNS,
    );
  });

  it('finds nothing when every owned pod is replaced by its like', () => {
    fc.assert(
      fc.property(state, (cluster) => {
        const pods = cluster.inventory.pods.map((pod) => (pod.owner ? { ...pod, name: `new-${pod.name}` } : pod));
        expect(
          compare(cluster, { ...cluster, inventory: { ...cluster.inventory, pods: pods.toReversed() } }).isEmpty,
        ).toBe(true);
      }),
      RUNS,
    );
  });

  it('every changed connection names what decides it on both sides of the change', () => {
    fc.assert(
      fc.property(edits, ({ cluster, edit }) => {
        const { opened, closed } = summarize(propose(compile(cluster), edit), Infinity);
        const allows = (decisions) => decisions.some(({ outcome }) => outcome === 'allow');
        const denies = (decisions) => decisions.some(({ outcome }) => outcome !== 'allow');
        expect(opened.filter(({ before, after }) => !denies(before) || !allows(after))).toEqual([]);
        expect(closed.filter(({ before, after }) => !allows(before) || !denies(after))).toEqual([]);
      }),
      RUNS,
    );
  });
});

it("lists twenty of one policy's deciding rules, and counts the rest", () => {
  const rules = Array.from({ length: 50 }, (_, i) => `{ports: [{port: ${8000 + i}}]}`);
  const closed = stateOf([
    pod('shop/web', '10.128.0.5'),
    pod('shop/db', '10.128.0.6'),
    np('shop/deny', 'podSelector: {}'),
  ]);
  const { policies: put } = stateOf([np('shop/many', `podSelector: {}, ingress: [${rules.join()}]`)]);
  const { ports, after } = summarize(propose(compile(closed), { put }), 1).opened[0];
  expect(ports).toEqual({ TCP: '8000-8049' });
  const listed = after.filter(({ policy }) => policy);
  expect(listed).toHaveLength(20);
  expect(listed.at(-1)).toMatchObject({ rule: 'ingress[19]', moreRules: 30 });
});
