import { describe, expect, it } from 'vitest';
import { compile, editBetween, propose } from '#engine';
import { policyId } from '#manifests';
import { isOwnFinding, reviewForOwners, tenantView } from './index.ts';
import {
  anp,
  app,
  banp,
  CLUSTER,
  from,
  labelled,
  lintAll,
  named,
  namespace,
  np,
  pod,
  read,
  service,
  spaces,
  TENANTS,
  to,
} from './testing/cluster.ts';

const shop = new Set(['shop']);
const cluster = [
  ...CLUSTER,
  namespace('secret', { 'secret-key': 'secret-value' }),
  pod('bank/vault', '10.128.0.21', { labels: { app: 'secret-app' } }),
  service('bank/ledger', 80, 8080),
];
const reader = { tenants: ['shop'], namespaces: shop, offered: new Set(['shop', 'bank']) };

function reviewOf(before, after, options: any = {}) {
  const [was, is] = [read(before, options), read(after, options)];
  const edit = editBetween(was.state.policies, is.state.policies);
  const edited = [...edit.put.map(policyId), ...edit.delete];
  return reviewForOwners(propose(compile(was.state), edit), { ...is.context, ...options }, edited, [reader]);
}

const reviewAll = (before, after, options?) => Object.values(reviewOf(before, after, options)).flat();
const seenBy = (own, findings) => JSON.stringify(findings.map((finding) => tenantView(finding, own)));

it("gives no hint from another namespace's labels or from the registry, but does from its own", () => {
  const peers = [
    { namespaceSelector: labelled({ 'secret-key': 'x' }) },
    { namespaceSelector: named('bank'), podSelector: app('secret-ap') },
    { podSelector: app('wbe') },
  ];
  const settings = { labels: [{ key: 'secret-key', values: ['xy'] }] };
  const findings = reviewAll([], [np('web', { ingress: [{ from: peers }] })], { cluster, settings });
  for (const hidden of ['secret-value', 'secret-app', '=xy']) {
    expect(JSON.stringify(findings)).toContain(hidden);
    expect(seenBy(shop, findings)).not.toContain(hidden);
  }
  expect(seenBy(shop, findings)).toContain('app=web');
});

it('tells of an admin rule only its name', () => {
  const guard = anp('guard', 47, {
    subject: TENANTS,
    ingress: [{ name: 'no-bank', ...from('Deny', spaces(labelled({ env: 'prod' }))) }],
  });
  const seen = seenBy(
    shop,
    reviewAll([guard], [guard, np('web', { ingress: [{ from: [{ namespaceSelector: named('bank') }] }] })])
      .filter(({ rule }) => rule === 'overridden-by-admin')
      .map((finding) => ({ ...finding, fingerprint: '' })),
  );
  expect(seen).toContain('no-bank');
  expect(seen).not.toMatch(/prod|47|ledger/);
});

it("hides another tenant's guarantee and policies, but not the flow", () => {
  const guarantees = [
    {
      name: 'secret-promise',
      expect: 'never',
      from: { namespace: 'shop' },
      to: { namespace: 'bank' },
      tenant: { name: 'secret-team', namespaces: ['bank'] },
    },
  ];
  const theirs = np('secret-policy', { ingress: [{}] }, 'bank');
  const findings = reviewAll([theirs, np('closed', { policyTypes: ['Egress'] })], [theirs], { guarantees });
  expect(JSON.stringify(findings)).toMatch(/secret-promise.*secret-policy/);
  expect(seenBy(shop, findings)).not.toContain('secret');
  expect(seenBy(shop, findings)).toContain('shop/db can reach bank/ledger');
});

it('offers a tenant a rule of its own against the baseline', () => {
  const baseline = banp({ egress: [to('Deny', spaces({}))] });
  const [cut] = reviewAll([baseline, np('open', { egress: [{}] })], [baseline]);
  expect(tenantView(cut, shop)).toMatchObject({ rule: 'lifeline-cut', fix: expect.not.stringContaining('action') });
});

it('tells only the check of a finding that is not its own', () => {
  const findings = lintAll([np('secret', { podSelector: app('x') }, 'bank'), anp('secret', 5)]);
  expect(findings.map((finding) => isOwnFinding(finding, shop))).toEqual([false, false]);
  expect(seenBy(shop, findings)).not.toMatch(/secret|bank|in\.yaml/);
});

describe("a guess at another tenant's labels", () => {
  const inBank = (name) => ({ namespaceSelector: named('bank'), podSelector: app(name) });
  const guard = anp('guard', 10, { ingress: [from('Deny', spaces(named('bank')))] });
  const http = [{ port: 'http' }, { port: 8080 }];
  const guesses = {
    'unmatched-selector': [(name) => ({ ingress: [{ from: [inBank(name)] }] })],
    'overridden-by-admin': [(name) => ({ ingress: [{ from: [inBank(name)] }] }), guard],
    'split-peer': [
      (name) => ({ ingress: [{ from: [{ namespaceSelector: named('bank') }, { podSelector: app(name) }] }] }),
    ],
    'service-port': [(name) => ({ egress: [{ to: [inBank(name)], ports: [{ port: 80 }] }] })],
    'ovn-departure': [(name) => ({ egress: [{ to: [inBank(name)], ports: http }] })],
  };
  const sealed = np('sealed', { policyTypes: ['Ingress', 'Egress'] }, 'bank');

  it.each(Object.entries(guesses))(
    'shows to the platform team in %s, but not to the tenant',
    (rule, [spec, ...rest]: any) => {
      const present = [sealed, ...rest];
      const settings = { severities: { [rule]: 'error' } };
      const [right, wrong] = ['ledger', 'ladger'].map((name) => {
        const policies = [...present, np('guess', spec(name))];
        const told = (findings) => findings.map((it) => `${it.rule} ${it.severity} ${it.field}`);
        return {
          whole: lintAll(policies, { cluster }).some((finding) => finding.rule === rule),
          // All that can block the change or keep it from merging at once.
          counting: told(reviewOf(present, policies, { cluster, settings }).findings),
          listed: told(lintAll(policies, { cluster, settings, reader })),
        };
      });
      expect(right.whole).not.toBe(wrong.whole);
      expect(right.counting).toEqual(wrong.counting);
      expect(right.listed).toEqual(wrong.listed);
    },
  );

  it('is advice to the platform team, which never blocks', () => {
    const settings = { severities: { 'unmatched-selector': 'error' } };
    const { advice } = reviewOf([], [np('guess', { ingress: [{ from: [inBank('ladger')] }] })], { settings });
    expect(advice).toMatchObject([{ rule: 'unmatched-selector', severity: 'warning', namespaces: [] }]);
  });

  it('does not tell whether a hidden namespace exists', () => {
    const [right, wrong] = ['secret', 'sparrow'].map((name) =>
      lintAll([np('guess', { ingress: [{ from: [{ namespaceSelector: named(name) }] }] })], { cluster, reader }),
    );
    expect([right, wrong]).toEqual([[], []]);
  });
});

it('does not call a rule overridden when an admin rule takes only some of the pods that it could select', () => {
  const guard = anp('guard', 10, { ingress: [from('Deny', spaces(named('bank')))] });
  const policies = [
    guard,
    np('web', { ingress: [{ from: [{ namespaceSelector: {}, podSelector: app('scraper') }] }] }),
  ];
  expect(lintAll(policies, { reader }).map(({ rule }) => rule)).not.toContain('overridden-by-admin');
});

it.each(['secret', 'sparrow'])(
  'calls a rule overridden that names %s, whether or not that namespace exists',
  (name) => {
    const guard = anp('guard', 10, { ingress: [from('Deny', spaces(named(name)))] });
    const policies = [guard, np('web', { ingress: [{ from: [{ namespaceSelector: named(name) }] }] })];
    expect(lintAll(policies, { cluster, reader }).map(({ rule }) => rule)).toEqual(['overridden-by-admin']);
  },
);

it.each([
  ['the port of its Service', named('bank'), 80, ['Name port 8080.']],
  ['its target port', named('bank'), 8080, []],
  ['that port in namespaces that may be any', labelled({ team: 'other' }), 80, []],
])('advises a tenant whose rule for another names %s', (_, namespaceSelector, port, remedies) => {
  const egress = [{ to: [{ namespaceSelector, podSelector: app('ledger') }], ports: [{ port }] }];
  const findings = lintAll([np('out', { egress })], { cluster, reader });
  expect(findings.filter(({ rule }) => rule === 'service-port').map(({ remedy }) => remedy)).toEqual(remedies);
});

it('tells a tenant its part of a finding that also concerns others', () => {
  const baseline = banp({ subject: TENANTS, egress: [to('Deny', spaces({}))] });
  expect(lintAll([baseline]).find(({ rule }) => rule === 'lifeline-cut')!.message).toContain('bank/ledger');
  const [cut] = lintAll([baseline], { reader });
  expect(cut.message).toContain('cut off from 2 workloads (shop/db and shop/web)');
});

describe('a port name in a rule for other namespaces', () => {
  const admitting = (...selectors) =>
    np('web', {
      ingress: [{ from: selectors.map((it) => ({ namespaceSelector: labelled(it) })), ports: [{ port: 'http' }] }],
    });
  const errors = (before, after, options = { cluster }) =>
    reviewOf(before, after, options).findings.filter(({ rule }) => rule === 'ovn-departure');

  it.each([
    ['gains a peer', [{ team: 'x' }, { env: 'prod' }], 1],
    ['has its peer replaced', [{ team: 'y' }], 1],
    ['has its peer narrowed', [{ team: 'x', env: 'prod' }], 0],
  ])('counts or not against an edit in which it %s', (_, selectors, count) => {
    expect(errors([admitting({ team: 'x' })], [admitting(...selectors)])).toHaveLength(count);
  });

  it('keeps its fingerprint when a workload comes elsewhere, and not when its peers change', () => {
    const fingerprint = (selector, ...more) =>
      errors([], [admitting(selector)], { cluster: [...cluster, ...more] })[0].fingerprint;
    expect(fingerprint({ team: 'x' }, pod('secret/build', '10.128.0.41'))).toBe(fingerprint({ team: 'x' }));
    expect(fingerprint({ team: 'y' })).not.toBe(fingerprint({ team: 'x' }));
  });
});

describe('a rule for namespaces with some labels', () => {
  const guard = (...more) => anp('guard', 10, { egress: [...more, to('Deny', spaces(labelled({ env: 'prod' })))] });
  const peer = (labels) => ({ namespaceSelector: labelled(labels), podSelector: app('db') });
  const overridden = (admin, ...peers) =>
    lintAll([admin, np('out', { egress: [{ to: peers }] })], { cluster, reader })
      .filter(({ rule }) => rule === 'overridden-by-admin')
      .map(({ field, message }) => [field, message]);

  it('is overridden if an admin rule covers any that could have them', () => {
    expect(overridden(guard(), peer({ env: 'prod', team: 'x' }))).toEqual([
      ['spec.egress[0]', expect.stringContaining('guard')],
    ]);
    expect(overridden(guard(), peer({ env: 'dev' }), peer({ env: 'prod' }))).toEqual([
      ['spec.egress[0].to[1]', expect.stringContaining('guard')],
    ]);
  });

  it('is not if the admin rule leaves some, or a Pass comes first', () => {
    expect(overridden(guard(), peer({ team: 'x' }))).toEqual([]);
    expect(overridden(guard(to('Pass', spaces(labelled({ team: 'x' })))), peer({ env: 'prod' }))).toEqual([]);
  });
});
