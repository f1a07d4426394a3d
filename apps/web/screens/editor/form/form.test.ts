import { load } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { readSelector } from '#wording';
import { yamlOf } from './model.ts';
import { readForm } from './read.ts';

const ADMIN = `
apiVersion: policy.networking.k8s.io/v1alpha1
kind: AdminNetworkPolicy
metadata: {name: guard, annotations: {owner: platform}}
spec:
  priority: 40
  subject:
    pods:
      namespaceSelector: {matchLabels: {secure: 'yes', ingress: ''}}
      podSelector: {}
  egress:
  - name: out
    action: Pass
    to:
    - networks: [192.0.2.0/24, 198.51.100.0/24]
    - nodes: {matchExpressions: [{key: role, operator: NotIn, values: [a, b]}, {key: old, operator: DoesNotExist}]}
    ports: [{portNumber: {protocol: UDP, port: 53}}, {portRange: {protocol: TCP, start: 1, end: 9}}, {namedPort: web}]
`;

const network = (ingress: string) => `
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: web, namespace: shop}
spec: {podSelector: {}, policyTypes: [Ingress], ingress: ${ingress}}
`;

describe('the form', () => {
  it.each([
    ADMIN,
    network('[{}]'),
    network('[{from: [{namespaceSelector: {}, podSelector: {matchLabels: {a: b}}}]}]'),
    network('[{from: [{namespaceSelector: {}}, {podSelector: {matchLabels: {a: b}}}]}]'),
    network(
      '[{from: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}], ports: [{protocol: SCTP, port: 1, endPort: 5}]}]',
    ),
  ])('writes back the policy that it read (%#)', (text) => {
    expect(load(yamlOf(readForm(text)!))).toEqual(load(text));
  });

  it('quotes a value that kubectl would read as a boolean', () => {
    expect(yamlOf(readForm(ADMIN)!)).toMatch(/secure: ["']yes["']/);
  });

  it.each([
    ['two policies', `${ADMIN}---${ADMIN}`],
    ['an unknown field', network('[{form: [{podSelector: {}}]}]')],
    ['all ports of one protocol', network('[{ports: [{protocol: UDP}]}]')],
    ['a domain name', ADMIN.replace(/networks: .*/, 'domainNames: [example.com]')],
    ['metadata that is no mapping', network('[{}]').replace(/metadata: .*/, 'metadata: []')],
    ['broken YAML', 'a: ['],
    ['no policy', 'kind: NetworkPolicy'],
  ])('does not open %s', (_, text) => {
    expect(readForm(text)).toBeUndefined();
  });
});

it('drops no term of a selector, since that would select more', () => {
  expect(readSelector('a=b, a=c, d!=e, f in (g')).toEqual({
    matchLabels: { a: 'b' },
    matchExpressions: [
      { key: 'a', operator: 'In', values: ['c'] },
      { key: 'd', operator: 'NotIn', values: ['e'] },
      { key: 'f in (g', operator: 'Exists' },
    ],
  });
});
