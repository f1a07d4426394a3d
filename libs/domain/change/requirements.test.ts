import { expect, it } from 'vitest';
import { DEFAULT_SETTINGS } from '../cluster/settings.ts';
import { approvalRequirements } from './requirements.ts';

const TENANTS = [
  { name: 'shop', namespaces: ['shop', 'shop-staging'], members: ['shop-dev'] },
  { name: 'payments', namespaces: ['payments'], members: [] },
];
const SHOP = { kind: 'tenant', tenant: 'shop', count: 1 };

const inside = (...values) => ({
  namespaceSelector: { matchExpressions: [{ key: 'kubernetes.io/metadata.name', operator: 'In', values }] },
});
const entry = (from, more = {}) => ({ from, to: inside('shop'), ...more });
const OUTSIDE = entry({ addresses: ['203.0.113.0/24'] }, { outside: true });

function needs(policies, { settings = {}, opened = [], closed = [], effects = {}, authors = ['shop-dev'] } = {}) {
  const potential = { opened: [entry(inside('shop', 'shop-staging')), ...opened], closed };
  const all = { potential, opensOutsideToday: false, hasFindings: false, ...effects };
  const change = { edits: policies.map((policy) => ({ policy })), authors, effects: all };
  return approvalRequirements(change, { ...DEFAULT_SETTINGS.review, ...settings }, TENANTS);
}

it('asks each owner once', () => {
  const policies = ['NetworkPolicy/shop/a', 'NetworkPolicy/shop-staging/a', 'NetworkPolicy/payments/a'];
  expect(needs([...policies, 'AdminNetworkPolicy/shop'], { settings: { platformApprovals: 2 } })).toEqual([
    { kind: 'platform', count: 2 },
    { kind: 'tenant', tenant: 'payments', count: 1 },
    SHOP,
  ]);
});

it('asks the platform for a namespace with no tenant, and for a new outside connection', () => {
  expect(needs(['NetworkPolicy/tools/a'])).toEqual([{ kind: 'platform', count: 1 }]);
  expect(needs(['NetworkPolicy/shop/a'], { opened: [OUTSIDE], effects: { opensOutsideToday: true } })).toEqual([
    SHOP,
    { kind: 'outside', count: 1 },
  ]);
  expect(needs(['NetworkPolicy/shop/a'], { opened: [OUTSIDE] })).toEqual([
    SHOP,
    { kind: 'outside', count: 1, later: true },
  ]);
});

it.each(['unproved', 'uncertain'])('asks the platform for an outside connection that is %s', (doubt) => {
  const opened = [{ ...OUTSIDE, [doubt]: true }];
  expect(needs(['NetworkPolicy/shop/a'], { opened })).toMatchObject([SHOP, { kind: 'outside' }]);
});

it("asks nobody for a tenant's clean change inside its own namespaces, where the cluster allows that", () => {
  expect(needs(['NetworkPolicy/shop/a'], { settings: { autoMerge: true } })).toEqual([]);
  expect(needs(['NetworkPolicy/shop/a'])).toEqual([SHOP]);
});

it.each([
  { effects: { hasFindings: true } },
  { closed: [OUTSIDE] },
  { opened: [entry({}, { unproved: true })] },
  { opened: [entry(inside('payments'), { uncertain: true })] },
  { opened: [entry({ nodeSelector: {} })] },
  { opened: [entry(inside('shop', 'payments'))] },
  { opened: [entry({ namespaceSelector: { matchLabels: { team: 'shop' } } })] },
  { authors: ['shop-dev', 'ci'] },
])('does not merge at once with %o', (more) => {
  expect(needs(['NetworkPolicy/shop/a'], { settings: { autoMerge: true }, ...more })).toEqual([SHOP]);
});
