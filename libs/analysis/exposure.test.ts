import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readSelector } from '#wording';
import { compile } from '../engine/model.ts';
import { portRange, portSetOf } from '../engine/sets/ports.ts';
import { anp, modelOf, named, np, object, pod } from '../engine/testing/manifests.ts';
import { Naive, selects } from '../engine/testing/naive.ts';
import { inventory, RUNS, SAMPLE_PORTS, state } from '../engine/testing/random-cluster.ts';
import { trace } from '../engine/trace/trace.ts';
import { exposureOf } from '../engine/explain/exposure.ts';

const NAME = 'kubernetes.io/metadata.name';
const APPS = [pod('data/db', '10.128.0.5'), pod('shop/web', '10.128.0.6')];
const letsIn = (peer) => np('data/db', `podSelector: {}, ingress: [{from: [${peer}], ports: [{port: 5432}]}]`);
const ports = { TCP: '5432' };

function exposureUnder(...policies) {
  const model = modelOf([...APPS, ...policies]);
  return exposureOf(model, model.topology.find('data/db'));
}

it('finds a pod that needs the labels of two selectors at once', () => {
  const exposure = exposureUnder(
    letsIn(`{namespaceSelector: ${named('shop')}, podSelector: {matchLabels: {app: export}}}`),
    np('shop/quiet', 'podSelector: {}, policyTypes: [Egress]'),
    np('shop/trusted', 'podSelector: {matchLabels: {tier: trusted}}, policyTypes: [Egress], egress: [{}]'),
  );
  expect(exposure).toEqual([
    { from: 'namespaces', namespaces: ['shop'], podSelector: 'app=export, tier=trusted', ports },
  ]);
});

it('names the labels that a new namespace needs', () => {
  expect(exposureUnder(letsIn('{namespaceSelector: {matchLabels: {team: ops}}}'))).toEqual([
    { from: 'namespaces', namespaces: ['(new namespace)'], namespaceSelector: 'team=ops', ports },
  ]);
});

it('names the labels that a pod must not have', () => {
  const guests = '{pods: {namespaceSelector: {}, podSelector: {matchLabels: {role: guest}}}}';
  const deny = anp('guests', 10, 'data', `ingress: [{action: Deny, from: [${guests}]}]`);
  expect(exposureUnder(letsIn('{namespaceSelector: {}}'), deny)).toEqual([
    { from: 'namespaces', namespaces: ['data', 'shop', '(new namespace)'], podSelector: 'role!=guest', ports },
  ]);
});

it('tells a tenant only of the labels that it wrote and the namespaces that it knows', () => {
  const told = (...policies) => {
    const model = modelOf([
      ...APPS,
      letsIn('{namespaceSelector: {}, podSelector: {matchLabels: {app: web}}}'),
      ...policies,
    ]);
    const audience = {
      policies: model.state.policies.filter(({ metadata }) => metadata.namespace === 'data'),
      namespaces: new Set(['data']),
      knowsNamespace: (name) => name === 'data',
    };
    return exposureOf(model, model.topology.find('data/db'), audience);
  };
  const denying = (labels) =>
    anp(
      'guard',
      10,
      'data',
      `ingress: [{action: Deny, from: [{pods: {namespaceSelector: {}, podSelector: {matchLabels: {${labels}}}}}]}]`,
    );
  const entry = { from: 'namespaces', namespaces: ['data', '(new namespace)'], podSelector: 'app=web' };

  expect(told()).toEqual([{ ...entry, ports }]);
  expect(told(np('shop/quiet', 'podSelector: {}, policyTypes: [Egress]'))).toEqual(told());
  expect(told(denying('app: secret'))).toEqual(told());
  expect(told(denying('role: secret'))).toEqual([{ ...entry, ports: {}, uncertain: ports }]);
  expect(told(denying('app: web'))).toEqual([]);
});

it('does not tell a tenant whether another namespace has the labels that it selects', () => {
  const [right, wrong] = ['ops', 'web'].map((team) => {
    const shop = object('v1', 'Namespace', 'shop', '', `labels: {team: ${team}}`);
    const model = modelOf([...APPS, shop, letsIn('{namespaceSelector: {matchLabels: {team: ops}}}')]);
    const audience = { policies: model.state.policies, namespaces: new Set(['data']), knowsNamespace: () => true };
    return exposureOf(model, model.topology.find('data/db'), audience);
  });
  expect(right).toEqual([
    { from: 'namespaces', namespaces: ['shop', '(new namespace)'], namespaceSelector: 'team=ops', ports },
  ]);
  expect(wrong).toEqual(right);
});

it('says for any pod in any namespace what the naive evaluator does', { timeout: 600_000 }, () => {
  const seen = { allow: 0, deny: 0, uncertain: 0 };
  fc.assert(
    fc.property(state, inventory, (cluster, other) => {
      const model = compile(cluster);
      const fresh = { name: 'new', labels: { ...other.namespaces[0].labels, [NAME]: 'new' } };
      const namespaces = [...cluster.inventory.namespaces, fresh];
      const newcomers = namespaces.flatMap((home) =>
        other.pods.map(({ labels }, i) => ({
          home,
          kind: 'Deployment',
          name: `new-${i}`,
          namespace: home.name,
          labels,
          ports: [],
        })),
      );
      const later = { ...cluster, inventory: { ...cluster.inventory, namespaces, workloads: newcomers } };
      const [naive, future] = [new Naive(later), compile(later)];
      const mayLeak = cluster.profile !== 'kubernetes' && JSON.stringify(cluster.policies).includes('namedPort');
      const isRight = (verdict, newcomer, running, port) => {
        if (verdict === 'uncertain') {
          // The naive evaluator knows no pod without an address. A leaked port name hangs on where pods run.
          const [from, to] = [newcomer, running].map((it) => `${it.namespace}/${it.name}`);
          return mayLeak || trace(future, { from, to, ...port }).verdict === 'uncertain';
        }
        return running.addresses.every((address) =>
          (address.includes(':') ? ['fd01:0:0:1::77', 'fd01:0:0:2::77'] : ['10.128.0.77', '10.128.1.9']).every(
            (own) => {
              const flow = { from: { pod: newcomer, address: own }, to: { pod: running, address }, ...port };
              return ![...naive.outcomes(flow)].includes(verdict === 'deny');
            },
          ),
        );
      };
      const wrong: unknown[] = [];
      for (const target of model.topology.workloads.filter(({ pods }) => pods.length > 0)) {
        const exposure = exposureOf(model, target);
        const [running] = target.pods;
        for (const newcomer of newcomers) {
          const { home, labels } = newcomer;
          const entries = exposure.filter(
            ({ from, namespaces: homes, namespaceSelector = '', podSelector = '' }) =>
              (from === 'cluster' || homes?.includes(home === fresh ? '(new namespace)' : home.name)) &&
              selects(readSelector(namespaceSelector), home.labels) &&
              selects(readSelector(podSelector), labels),
          );
          for (const port of SAMPLE_PORTS) {
            const lists = (field) =>
              entries.some((it) => portSetOf(it[field] ?? {}).covers(portRange(port.protocol, port.port)));
            const doubted = lists('uncertain') ? 'uncertain' : 'deny';
            const verdict = lists('ports') ? 'allow' : doubted;
            seen[verdict]++;
            if (!isRight(verdict, newcomer, running, port))
              wrong.push({ verdict, newcomer, target: target.id, port, exposure });
          }
        }
      }
      expect(wrong.slice(0, 1)).toEqual([]);
    }),
    RUNS,
  );
  expect(Math.min(seen.allow, seen.deny)).toBeGreaterThan(seen.uncertain);
  expect(seen.uncertain).toBeGreaterThan(0);
});
