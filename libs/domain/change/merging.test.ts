import { describe, expect, it } from 'vitest';
import { approved, BASIS, emergency, evaluated, merged, NOW, proposal, submitted, waived } from '../testing/changes.ts';
import { specify } from '../testing/specification.ts';
import { mergeChange, reconsiderReview } from './merging.ts';
import { changes, statusOf } from './state.ts';

const given = specify(changes);
const error = (fingerprint) => ({ blockers: [{ fingerprint, waivable: true }] });

describe('reconsidering', () => {
  const reconsider = (now) => (change) =>
    reconsiderReview(change, { owners: ['shop'], entitlements: new Map(Object.entries(now)) });
  const ofTenants = (...tenants) => ({ admin: false, platform: false, tenants });

  it('dismisses a member who has left the tenant', () => {
    const spec = given(submitted(), evaluated(), approved('shop-lead', { platform: false, tenants: ['shop'] }));
    spec.when(reconsider({ 'shop-lead': ofTenants('shop') })).thenRecords();
    const change = spec.when(reconsider({ 'shop-lead': ofTenants('payments') })).thenRecords('ApprovalsDismissed');
    expect(statusOf(change)).toBe('in-review');
  });

  it('drops everything that rested on a lost role', () => {
    given(submitted(), evaluated(error('f1')), waived('f1', 'admin'), approved('admin'), emergency('admin'))
      .when(reconsider({ admin: ofTenants('shop') }))
      .thenRecords('ApprovalsDismissed', 'EmergencyLapsed', 'WaiversLapsed');
  });

  it('drops a request for changes only when its author may no longer review', () => {
    const objection = { type: 'ChangesRequested', by: 'shop-lead', text: 'Too wide' };
    const spec = given(submitted(), evaluated(), objection, approved('reviewer'));
    const reviewer = { admin: false, platform: true, tenants: [] };
    spec.when(reconsider({ reviewer, 'shop-lead': ofTenants('shop') })).thenRecords();
    spec.when(reconsider({ reviewer, 'shop-lead': reviewer })).thenRecords();
    const change = spec.when(reconsider({ reviewer, 'shop-lead': ofTenants('blog') })).thenRecords('ObjectionsLapsed');
    expect(statusOf(change)).toBe('approved');
  });
});

describe('merging', () => {
  const merge = ({ revision = 5, shapedAt = revision, basis = BASIS, tenants = [] }: any, ...history) =>
    mergeChange(given(...history).state, { basis, cluster: { name: 'prod', revision, shapedAt }, tenants, now: NOW });
  const ready = [submitted(), evaluated(), approved('reviewer')];

  it('makes the next revision, naming who stood behind it', () => {
    expect(merge({}, ready)).toMatchObject({
      change: [{ type: 'ChangeMerged', revision: 6 }],
      cluster: [{ revision: 6, content: 'content-1', merge: { authors: ['shop-dev'], approvers: ['reviewer'] } }],
    });
  });

  it.each([
    ['pods have only moved', { revision: 6, shapedAt: 5 }],
    ['its outcome was found the same on the current basis', { revision: 6, basis: { ...BASIS, revision: 6 } }],
  ])('goes ahead when %s', (_, present) => {
    expect(merge(present, ready).change).toMatchObject([{ type: 'ChangeMerged', revision: 7 }]);
  });

  it('withdraws a change that ran out before its turn came', () => {
    const until = (expiresAt) => [submitted('shop-dev', { proposal: proposal({ expiresAt }) }), ...ready.slice(1)];
    expect(merge({}, ...until('2029-12-31T23:59:59Z'))).toMatchObject({
      change: [{ type: 'ChangeWithdrawn' }],
      cluster: [],
    });
    expect(merge({}, ...until('2030-01-01T00:00:01Z')).change).toMatchObject([{ type: 'ChangeMerged' }]);
  });

  it.each([
    ['the cluster has moved', { revision: 6 }, ready],
    ['pods have moved that it read', { revision: 6, shapedAt: 5, basis: { ...BASIS, readsPlacement: true } }, ready],
    ['a tenant has been created', { tenants: [{ name: 'lab', namespaces: ['lab'], members: [] }] }, ready],
    ['the engine has been upgraded', { basis: { ...BASIS, engine: BASIS.engine - 1 } }, ready],
    ['nobody has approved', {}, [submitted(), evaluated()]],
    ['it conflicts', {}, [submitted(), evaluated({ conflicts: ['NetworkPolicy/shop/a'] }), approved('reviewer')]],
    ['it has merged', {}, [...ready, merged()]],
  ])('does nothing when %s', (_, present, history) => {
    expect(merge(present, history)).toEqual({ change: [], cluster: [] });
  });
});
