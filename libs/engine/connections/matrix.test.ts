import { describe, expect, it } from 'vitest';
import { byDestination, byNamespace, connectionOf, countsOf, describePorts, matrixOf, query } from '../internal.ts';
import { modelOf, np, pod, stateOf, workload } from '../testing/manifests.ts';

const APPS = [workload('shop/web'), workload('shop/cart'), workload('data/db')];
const listed = (model, filter) => [...query(matrixOf(model), filter)].map(connectionOf);
const replicas = () =>
  [0, 1].map((i) =>
    pod(`data/kv-${i}`, `10.128.0.${5 + i}`, { owner: 'kv', node: 'one', labels: `app: kv, id: "${i}"` }),
  );

describe('the matrix', () => {
  it('merges ports, and joins the ranges that other policies cut', () => {
    const model = modelOf([
      ...APPS,
      np(
        'shop/out',
        'podSelector: {}, egress: [{to: [{ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.0/26]}}], ports: [{port: 81}, {port: 79, endPort: 80}]}]',
      ),
      np('data/out', 'podSelector: {}, egress: [{to: [{ipBlock: {cidr: 192.0.2.128/28}}]}]'),
    ]);
    expect(listed(model, { from: ['shop/web'] })).toEqual([
      { from: 'shop/web', to: '192.0.2.64-192.0.2.255', ports: { TCP: '79-81' } },
    ]);
  });

  it('lists pods one by one only where a policy tells them apart', () => {
    const ids = (policy) => modelOf([...replicas(), policy]).topology.workloads.map(({ id }) => id);
    expect(ids(np('data/p', 'podSelector: {matchLabels: {app: kv}}'))).toEqual(['data/kv']);
    expect(ids(np('shop/p', 'podSelector: {matchLabels: {id: "0"}}'))).toEqual(['data/kv']);
    expect(ids(np('data/p', 'podSelector: {matchLabels: {id: "0"}}'))).toEqual(['data/kv-0', 'data/kv-1']);
    expect(ids(np('shop/p', 'podSelector: {}, egress: [{to: [{ipBlock: {cidr: 10.128.0.5/32}}]}]'))).toEqual([
      'data/kv-0',
      'data/kv-1',
    ]);
  });

  it('counts a workload that is known only by its pods', () => {
    expect(countsOf(stateOf([...APPS, ...replicas()]).inventory)).toMatchObject({ workloads: 4, pods: 2 });
  });

  it('rolls up to namespaces, with the outside as one', () => {
    const model = modelOf([...APPS, np('data/p', 'podSelector: {}, ingress: [{ports: [{port: 5432}]}]')]);
    expect([...byNamespace(query(matrixOf(model), { to: ['data'] }))]).toEqual([
      { from: '(outside)', to: 'data', ports: { TCP: '5432' }, pairs: 1 },
      { from: 'shop', to: 'data', ports: { TCP: '5432' }, pairs: 2 },
    ]);
  });

  it('rolls up to destinations, with the same pairs as by namespace', () => {
    const out = 'podSelector: {}, egress: [{to: [{ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.64/26]}}]}]';
    const model = modelOf([
      ...APPS,
      np('data/p', 'podSelector: {}, ingress: [{ports: [{port: 5432}]}]'),
      np('data/out', out),
    ]);
    const all = query(matrixOf(model), {});
    const { from, to } = byDestination(all);
    expect(from.sort()).toEqual(['(outside)', 'data', 'shop']);
    expect(to[0]).toEqual({ to: 'data', ports: { TCP: '5432' }, pairs: 3, sources: 2 });
    expect(to.map((row) => row.to)).toEqual(['data', 'shop', '(outside)']);
    for (const row of to) {
      const parts = [...byNamespace(all)].filter((part) => part.to === row.to);
      expect(row).toMatchObject({ sources: parts.length, pairs: parts.reduce((sum, { pairs }) => sum + pairs, 0) });
    }
  });

  it.each([
    [{ TCP: '1-65535', UDP: '1-65535', SCTP: '1-65535' }, 'all ports'],
    [{ TCP: '1-21,23-65535', UDP: '1-65535', SCTP: '1-65535' }, 'all but TCP 22'],
    [{ TCP: '1-65535', UDP: '53' }, 'all TCP; UDP 53'],
  ])('puts %o in words', (ports, words) => {
    expect(describePorts(ports)).toBe(words);
  });
});
