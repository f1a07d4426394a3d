import { describe, expect, it } from 'vitest';
import { requireWithinTenant } from './tenant-guarantee.ts';

const TENANTS = [
  { name: 'shop', namespaces: ['shop', 'shop-jobs'], members: [] },
  { name: 'payments', namespaces: ['payments'], members: [] },
];
const named = (operator, ...values) => ({
  namespaceSelector: { matchExpressions: [{ key: 'kubernetes.io/metadata.name', operator, values }] },
});
const pods = { podSelector: { matchLabels: { app: 'db' } } };
const own = { namespace: 'shop', ...pods };

const stating = (kind, from, to) => () =>
  requireWithinTenant({ name: 'it', expect: kind, from, to }, TENANTS, { cluster: 'prod', tenant: 'shop' });

describe("a tenant's guarantee", () => {
  it.each([
    ['always', { ...named('In', 'shop', 'shop-jobs'), ...pods }, own],
    ['always', own, { cidrs: ['192.0.2.0/24'] }],
    ['never', { namespace: 'payments' }, own],
    ['never', named('NotIn', 'shop', 'shop-jobs'), own],
    ['never', own, {}],
  ])('may say %s from %j to %j', (kind, from, to) => {
    expect(stating(kind, from, to)).not.toThrow();
  });

  it.each([
    ['never', { namespace: 'payments' }, {}, 'Neither end'],
    ['never', named('In', 'shop', 'payments'), {}, 'Neither end'],
    ['always', own, { namespace: 'payments' }, 'would bind others'],
    ['never', { namespace: 'payments', ...pods }, own, 'cannot select by labels'],
    ['never', own, { namespaceSelector: { matchLabels: { env: 'prod' } } }, 'cannot select by labels'],
    ['never', own, { namespace: 'vault' }, 'No tenant owns'],
    ['never', named('NotIn', 'vault'), own, 'No tenant owns'],
  ])('may not say %s from %j to %j', (kind, from, to, why) => {
    expect(stating(kind, from, to)).toThrow(why);
  });

  it('compares labels only among its own namespaces', () => {
    const differing = (differentIn, to) => () =>
      requireWithinTenant({ name: 'it', expect: 'never', from: own, to, differentIn }, TENANTS, {
        cluster: 'prod',
        tenant: 'shop',
      });
    expect(differing('env', named('In', 'shop', 'shop-jobs'))).not.toThrow();
    expect(differing('kubernetes.io/metadata.name', {})).not.toThrow();
    expect(differing('env', {})).toThrow('cannot use `differentIn`');
  });
});
