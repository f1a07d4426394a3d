import { describe, expect, it } from 'vitest';
import { anp, modelOf, named, np, workload } from '../testing/manifests.ts';
import { explain } from './explain.ts';

const APPS = [workload('shop/web'), workload('shop/cart'), workload('data/db')];

describe('explain', () => {
  const model = modelOf([
    ...APPS,
    anp(
      'scrape',
      10,
      'data',
      'ingress: [{name: all, action: Allow, from: [{namespaces: {}}], ports: [{portNumber: {port: 9100}}]}]',
    ),
    np(
      'data/db',
      `podSelector: {}, ingress: [
      {from: [{namespaceSelector: ${named('shop')}, podSelector: {matchLabels: {app: web}}}], ports: [{port: 5432}]},
      {from: [{podSelector: {}}], ports: [{port: 7000}]},
      {from: [{ipBlock: {cidr: 8.8.0.0/16}}, {ipBlock: {cidr: 192.168.0.0/24}}], ports: [{port: 22}]}]`,
    ),
  ]);
  const { policies, reachedBy, exposure } = explain(model, 'data/db', Infinity);

  it('lists the policies in tier order, and who gets in', () => {
    expect(policies.map(({ policy, isolates }) => [policy, isolates])).toEqual([
      ['AdminNetworkPolicy/scrape', []],
      ['NetworkPolicy/data/db', ['ingress']],
    ]);
    expect(reachedBy).toContainEqual({ from: 'shop/web', to: 'data/db', ports: { TCP: '5432,9100' } });
  });

  it('says what a pod that does not exist yet could reach', () => {
    expect(exposure).toEqual([
      { from: 'cluster', ports: { TCP: '9100' } },
      { from: 'namespaces', namespaces: ['data'], ports: { TCP: '7000' } },
      { from: 'namespaces', namespaces: ['shop'], podSelector: 'app=web', ports: { TCP: '5432' } },
      { from: 'internet', addresses: '8.8.0.0/16', ports: { TCP: '22' } },
      { from: 'private-network', addresses: '192.168.0.0/24', ports: { TCP: '22' } },
    ]);
  });
});
