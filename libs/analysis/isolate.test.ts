import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { lint } from '#checks';
import { compile } from '#engine';
import { planIsolation } from '#generators';
import { policyId } from '#manifests';
import { anp, banp, from, labelled, named, namespace, NODES, np, pod, read } from '../checks/testing/cluster.ts';
import { spaces, SYSTEM, tcp } from '../checks/testing/cluster.ts';
import { Naive } from '../engine/testing/naive.ts';
import { RUNS } from '../engine/testing/random-cluster.ts';
import { isolate, isolationStatuses, lint as lintState, stateOfModel } from './index.ts';

const label = 'tenant';
const ANY = spaces({ matchExpressions: [{ key: label, operator: 'Exists' }] });
const tenants = (count) => Array.from({ length: count }, (_, i) => `t${i}`);
const objectsOf = (values) =>
  values.flatMap((value, i) =>
    ['a', 'b'].flatMap((suffix, j) => [
      namespace(`${value}-${suffix}`, { [label]: value }),
      pod(`${value}-${suffix}/web`, `10.${129 + j}.${i >> 7}.${1 + (i % 128)}`),
    ]),
  );
const modelWith = (values, policies = [], more = []) =>
  compile(read(policies, { cluster: [...NODES, ...SYSTEM, ...objectsOf(values), ...more] }).state);
const run = (values, policies = [], options = {}, more = []) =>
  isolate(stateOfModel(modelWith(values, policies, more)), { label, ...options });
const applied = (policies, { manifests, delete: deleted }) => [
  ...policies.filter((it) => ![...deleted, ...manifests.map(policyId)].includes(policyId(it))),
  ...manifests,
];
const priorities = ({ manifests }) => manifests.flatMap(({ spec }) => spec.priority ?? []);

/** By the naive evaluator. */
function reaches({ state }) {
  const naive = new Naive(state);
  const parties = new Map(state.inventory.pods.map((it) => [it.namespace, { pod: it, address: it.addresses[0] }]));
  return (source, destination) =>
    [...naive.outcomes({ from: parties.get(source), to: parties.get(destination), protocol: 'TCP', port: 80 })].join();
}

it.each([
  ['deny', 1, 5],
  ['deny', 3, 6],
  ['deny', 300, 12],
  ['pass', 2, 8],
  ['pass', 40, 11],
  ['baseline', 40, 1],
])('in the mode %s keeps %i tenants apart with %i policies that lint clean', (mode, count, policies) => {
  const isolation = run(tenants(count), [], { mode });
  expect(isolation).toMatchObject({ proof: { proved: true, anyPod: { status: 'holds' } }, breaks: [] });
  expect(isolation.manifests).toHaveLength(policies);
  const findings = lint(modelWith(tenants(count), isolation.manifests));
  expect(findings.filter(({ rule }) => rule !== 'overlapping-selectors')).toEqual([]);
  expect(run(tenants(count), isolation.manifests)).toMatchObject({ mode, put: [], delete: [], added: [] });
});

it('splits every pair and no tenant from itself, as tenants come and go', { timeout: 600_000 }, () => {
  const step = fc.record({ values: fc.subarray(tenants(18), { minLength: 1 }), prune: fc.boolean() });
  const codeOf = (policies, value) =>
    policies
      .filter(({ spec }) =>
        spec.subject.namespaces.matchExpressions.some((it) => it.operator === 'In' && it.values.includes(value)),
      )
      .map(({ metadata }) => metadata.name)
      .sort();
  fc.assert(
    fc.property(fc.array(step, { minLength: 2, maxLength: 4 }), fc.constantFrom('deny', 'pass'), (history, mode) => {
      let policies = [];
      for (const { values, prune } of history) {
        const model = modelWith(values, policies);
        const { edit, added } = planIsolation(model, { label, mode, prune });
        const next = model.edited(edit);
        const [behind, level] = [reaches(model), reaches(next)];
        const wrong = values.flatMap((one) =>
          values.filter((other) => {
            const wasOpen = policies.length > 0 && one !== other && behind(`${one}-a`, `${other}-b`) !== 'false';
            return wasOpen || level(`${one}-a`, `${other}-b`) !== String(one === other);
          }),
        );
        expect(wrong).toEqual([]);
        const kept = values.filter((value) => codeOf(policies, value).length > 0);
        expect(kept.map((it) => codeOf(next.state.policies, it))).toEqual(kept.map((it) => codeOf(policies, it)));
        expect(added.length).toBe(values.length - kept.length);
        policies = next.state.policies;
      }
    }),
    { ...RUNS, numRuns: RUNS.numRuns / 2 },
  );
});

describe('a new tenant', () => {
  it.each([34, 35])('after %i edits five policies, and waits for that', (count) => {
    const { manifests } = run(tenants(count));
    const grown = [...tenants(count), 'late'];
    expect(isolationStatuses(modelWith(grown, manifests))).toMatchObject([{ label, behind: true, waiting: ['late'] }]);
    const update = run(grown, manifests);
    expect(update).toMatchObject({ added: ['late'], total: { opened: 2, closed: 0 }, withinTenants: { opened: 2 } });
    expect(update.put).toHaveLength(5);
    expect(isolationStatuses(modelWith(grown, update.manifests))).toMatchObject([{ behind: false }]);
  });

  it('need not wait if its code was reserved', () => {
    const { manifests, unused } = run(['a', 'b'], [], { reserve: ['c'] });
    expect(unused).toEqual(['c']);
    expect(run(['a', 'b', 'c'], manifests).put).toEqual([]);
  });

  it('gets a code of its own where two changes gave it the same as another', () => {
    const { manifests } = run(['a', 'b']);
    const merged = JSON.parse(JSON.stringify(manifests).replaceAll('"b"', '"b","c"'));
    expect(run(['a', 'b', 'c'], merged)).toMatchObject({ added: ['c'], proof: { proved: true } });
  });
});

describe('among other policies', () => {
  const exception = anp('exception', 50, {
    subject: spaces(named('a-a')),
    ingress: [from('Allow', spaces(named('b-a')))],
  });

  it('lets them decide first, and says what that leaves open', () => {
    const after = run(['a', 'b'], [exception]);
    expect(priorities(after)).toEqual([52, 54, 56, 58, 60, 62]);
    expect(after.proof).toMatchObject({ proved: false, today: { pairs: 1, trace: { from: 'b-a/web' } } });
    expect(run(['a', 'b'], [exception], { priority: 44 })).toMatchObject({ overrides: [policyId(exception)] });
    expect(run(['a', 'b'], [exception], { priority: 30 }).proof.proved).toBe(true);
  });

  it('keeps the gap to them and to open changes, within the range', () => {
    const last = anp('last', 97, { subject: ANY, ingress: [from('Deny', ANY, [tcp(22)])] });
    const proposals = [{ policy: 'AdminNetworkPolicy/next', priority: 92 }];
    expect(priorities(run(['a', 'b'], [last], { proposals }))).toEqual([99, 95, 90, 88, 86, 84]);
    expect(() => run(['a', 'b'], [], { priority: 92 })).toThrow('needs 6 priorities');
  });

  it('keeps what people added to its own, also when it is removed', () => {
    const { manifests } = run(['a', 'b']);
    const [rule, annotations] = [from('Allow', spaces(named('b-a')), [tcp(443)]), { note: 'kept' }];
    const edited = manifests.with(1, {
      ...manifests[1],
      metadata: { ...manifests[1].metadata, annotations },
      spec: { ...manifests[1].spec, ingress: [rule, ...manifests[1].spec.ingress] },
    });
    const grown = run(['a', 'b', 'c'], edited).manifests;
    expect(grown[1]).toMatchObject({ metadata: { annotations }, spec: { ingress: [rule, {}] } });
    expect(applied(grown, run(['a', 'b', 'c'], grown, { remove: true }))).toMatchObject([
      { spec: { ingress: [rule] } },
    ]);
  });

  it('refuses a name that is taken, and a label that is not there', () => {
    expect(() => run(['a'], [anp('isolate-tenant-01', 10, { subject: ANY })])).toThrow('is no part of an isolation');
    expect(() => run(['a'], [], { label: 'tenants' })).toThrow('Did you mean tenant?');
  });
});

describe('over a baseline', () => {
  const admits = np('admits', { ingress: [{ from: [{ namespaceSelector: named('b-a') }] }] }, 'a-a');

  it("leaves it to the tenants' policies, and says what each mode does within a tenant", () => {
    const [pass, baseline] = ['pass', 'baseline'].map((mode) => run(['a', 'b'], [admits], { mode }));
    expect(pass).toMatchObject({ proof: { proved: true }, leftOpen: 1, withinTenants: { opened: 1, closed: 0 } });
    expect(baseline).toMatchObject({ proof: { proved: true }, leftOpen: 1, withinTenants: { opened: 0, closed: 3 } });
  });

  it('joins the one that is there, and leaves it as it was', () => {
    const own = read([banp({ subject: ANY, ingress: [from('Deny', ANY, [tcp(22)])] })]).state.policies;
    const joined = applied(own, run(['a', 'b'], own, { mode: 'pass' }));
    expect(joined.at(-1).spec.ingress.map(({ name }) => name)).toEqual([undefined, 'isolate-other-tenants']);
    expect(applied(joined, run(['a', 'b'], joined, { remove: true }))).toEqual(own);
    expect(applied(joined, run(['a', 'b'], joined, { mode: 'deny' }))).toContainEqual(own[0]);
  });

  it('refuses one that leaves a tenant out, or is full', () => {
    const narrow = banp({ subject: spaces(labelled({ tenant: 'a' })), ingress: [from('Deny', ANY)] });
    expect(() => run(['a', 'b'], [narrow], { mode: 'pass' })).toThrow('leaves out b-a/web');
    const full = banp({ subject: ANY, ingress: tenants(100).map((_, i) => from('Deny', ANY, [tcp(i + 1)])) });
    expect(() => run(['a', 'b'], [full], { mode: 'pass' })).toThrow('100 ingress rules');
  });
});

it.each(['deny', 'pass', 'baseline'])(
  'in the mode %s spares system namespaces and lifelines that have the label',
  (mode) => {
    const platform = ['kube-public', 'dns', 'metrics'].flatMap((name, i) => [
      namespace(name, { [label]: 'platform' }),
      pod(`${name}/web`, `10.128.0.${50 + i}`),
    ]);
    const settings = { lifelines: { dns: { namespace: 'dns' }, monitoring: { namespace: 'metrics' } } };
    const { manifests, proof, breaks, findings } = run(['a', 'b'], [], { mode, settings }, platform);
    expect([proof.proved, breaks, findings.filter(({ severity }) => severity !== 'info')]).toEqual([true, [], []]);
    const reach = reaches(modelWith(['a', 'b'], manifests, platform));
    expect([reach('a-a', 'dns'), reach('metrics', 'a-a'), reach('a-a', 'kube-public')]).toEqual([
      'true',
      'true',
      'true',
    ]);
    expect([reach('dns', 'a-a'), reach('a-a', 'metrics')]).toEqual(['false', 'false']);
  },
);

it('says that a namespace whose labels the input lacks is left out, as does the guarantee', () => {
  const stray = [pod('stray/web', '10.128.0.60')];
  const { caveats, guarantee } = run(['a', 'b'], [], {}, stray);
  const linted = lintState(stateOfModel(modelWith(['a', 'b'], [np('closed', {}, 'a-a')], stray)), {
    guarantees: [guarantee],
  });
  expect([caveats, linted.caveats]).toMatchObject([[{ code: 'no-namespace' }], [{ code: 'no-namespace' }]]);
});

it('names the grants that it cuts', () => {
  const grants = ['b-a', 'a-b'].map((home, id) => ({
    id,
    ask: { from: `${home}/web`, to: 'a-a/web', protocol: 'TCP', port: 80 },
  }));
  expect(run(['a', 'b'], [], { grants }).grants).toMatchObject([{ id: 0, from: 'b-a/web' }]);
});
