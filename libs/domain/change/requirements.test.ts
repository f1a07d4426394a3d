import { expect, it } from 'vitest';
import { DEFAULT_SETTINGS } from '../cluster/settings.ts';
import { approvalRequirements } from './requirements.ts';

const TENANTS = [
  { name: 'shop', namespaces: ['shop', 'shop-staging'], members: ['shop-dev'] },
  { name: 'payments', namespaces: ['payments'], members: [] },
];
const SHOP = { kind: 'tenant', tenant: 'shop', count: 1 };

function needs(policies, { settings = {}, reach = {}, authors = ['shop-dev'] } = {}) {
  const quiet = {
    namespaces: ['shop', 'shop-staging'],
    leavesNamespaces: false,
    opensOutside: false,
    hasFindings: false,
  };
  const change = { edits: policies.map((policy) => ({ policy })), authors, reach: { ...quiet, ...reach } };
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
  expect(needs(['NetworkPolicy/shop/a'], { reach: { opensOutside: true } })).toEqual([
    SHOP,
    { kind: 'outside', count: 1 },
  ]);
});

it("asks nobody for a tenant's clean change inside its own namespaces, where the cluster allows that", () => {
  expect(needs(['NetworkPolicy/shop/a'], { settings: { autoMerge: true } })).toEqual([]);
  expect(needs(['NetworkPolicy/shop/a'])).toEqual([SHOP]);
});

it.each([
  { reach: { hasFindings: true } },
  { reach: { leavesNamespaces: true } },
  { reach: { namespaces: ['shop', 'payments'] } },
  { authors: ['shop-dev', 'ci'] },
])('does not merge at once with %o', (more) => {
  expect(needs(['NetworkPolicy/shop/a'], { settings: { autoMerge: true }, ...more })).toEqual([SHOP]);
});
