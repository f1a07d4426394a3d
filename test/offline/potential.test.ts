import { join } from 'node:path';
import { expect, it } from 'vitest';
import { named, np, workload } from '../../libs/engine/testing/manifests.ts';
import { runCli, tempDir } from '../support/index.ts';

const admitting = (rule) => np('shop/api', `podSelector: {matchLabels: {app: api}}, ingress: [${rule}]`);
const PROXY = admitting(
  `{from: [{namespaceSelector: ${named('portal')}, podSelector: {matchLabels: {app: proxy}}}], ports: [{port: 8443}]}`,
);
const ANYONE = admitting('{from: [{namespaceSelector: {}}]}');

async function diff(shared, before, after, ...flags) {
  const files = { shared, before, after };
  const dir = await tempDir(
    Object.fromEntries(Object.entries(files).map(([name, it]) => [`${name}.yaml`, it.join('\n---\n')])),
  );
  const sides = ['before', 'after'].flatMap((side) => [`--${side}`, join(dir, `${side}.yaml`)]);
  return runCli([
    'diff',
    ...(shared.length > 0 ? ['-f', join(dir, 'shared.yaml')] : []),
    ...sides,
    '--profile',
    'kubernetes',
    ...flags,
  ]);
}

it('shows a widening in a repository of policies alone, and exits 1', async () => {
  const { code, stdout } = await diff([], [PROXY], [ANYONE]);
  expect(code).toBe(1);
  expect(stdout).toContain(
    [
      'Opens, for any pod',
      '  + ingress from all pods in any namespace to pods with app=api in shop, on all ports',
      '      was isolated by NetworkPolicy/shop/api',
      '      now allowed by NetworkPolicy/shop/api ingress[0]',
      '      except from pods with app=proxy in portal on TCP 8443: already allowed by NetworkPolicy/shop/api ingress[0]',
    ].join('\n'),
  );
});

it('does not say that an exception takes all pods, where it takes those of the entry', async () => {
  const anyProxy = admitting('{from: [{namespaceSelector: {}, podSelector: {matchLabels: {app: proxy}}}]}');
  expect((await diff([], [PROXY], [anyProxy])).stdout).toContain('except from pods in portal on TCP 8443: already');
});

it('says in one range what is left of a CIDR with an exception', async () => {
  const [part, all] = ["cidr: '2001:db8::/32', except: ['2001:db8:1::/48']", "cidr: '::/0'"].map((block) =>
    admitting(`{from: [{ipBlock: {${block}}}]}`),
  );
  expect((await diff([], [part], [all])).stdout).toContain(
    'from ::/0 except 2001:db8::/48 and 2001:db8:2::-2001:db8:ffff:ffff:ffff:ffff:ffff:ffff to',
  );
});

it('shows a widening for a pod that does not run yet, and fails on it when asked to', async () => {
  const others = [workload('shop/web'), workload('portal/proxy')];
  const [plain, strict] = [
    await diff(others, [PROXY], [ANYONE], '-o', 'json'),
    await diff(others, [PROXY], [ANYONE], '--fail-on', 'potential'),
  ];
  expect([plain.code, strict.code]).toEqual([0, 1]);
  expect(JSON.parse(plain.stdout)).toMatchObject({
    opened: [],
    potential: {
      opened: [{ direction: 'ingress', from: { namespaceSelector: {} }, example: { to: { labels: { app: 'api' } } } }],
      closed: [],
    },
  });
});

it('finds nothing in a policy that is only written another way', async () => {
  const split = admitting('{from: [{namespaceSelector: {}}], ports: [{port: 80}]}, {from: [{namespaceSelector: {}}]}');
  const { code, stdout } = await diff([], [ANYONE], [split], '--fail-on', 'potential');
  expect([code, stdout]).toEqual([
    0,
    expect.stringContaining('No change of policy opens or closes anything for any pod.'),
  ]);
});

it('does not repeat the one connection that an entry is about', async () => {
  const { stdout } = await diff([workload('shop/api'), workload('portal/proxy')], [admitting('')], [PROXY]);
  expect(stdout).toContain('+ portal/proxy -> shop/api  TCP 8443');
  expect(stdout).toContain('Opens, for any pod\n  Only the connections listed');
});

it('joins entries and exceptions that differ in one label, and keeps Markdown harmless', async () => {
  const isolated = ['a', 'b_c', 'd'].map((app, i) => np(`shop/p${i}`, `podSelector: {matchLabels: {app: ${app}}}`));
  const web = np(
    'shop/web',
    'podSelector: {}, ingress: [{from: [{ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.0/8]}}]}]',
  );
  const { stdout } = await diff([], isolated, [...isolated, web], '-o', 'markdown');
  expect(stdout).toContain(
    '- ingress from 0.0.0.0/0 except 10.0.0.0/8 to pods with app in (a, b\\_c, d) in shop, on all ports',
  );
  expect(stdout).toContain('  - except to pods with app in (a, b\\_c, d): already isolated by');
});

it('says in its first line that an entry is only about hostNetwork pods', async () => {
  const baseline = `{apiVersion: policy.networking.k8s.io/v1alpha1, kind: BaselineAdminNetworkPolicy, metadata: {name: default},
    spec: {subject: {namespaces: {}}, egress: [{action: Allow, to: [{namespaces: {}}]}, {action: Deny, to: [{networks: [0.0.0.0/0]}]}]}}`;
  const neighbours = np('shop/out', 'podSelector: {}, policyTypes: [Egress], egress: [{to: [{podSelector: {}}]}]');
  const { stdout } = await diff([baseline], [], [neighbours], '--profile', 'ovn-kubernetes');
  expect(stdout).toContain('+ egress from all pods in shop to all hostNetwork pods in shop at 0.0.0.0/0, on all ports');
  expect(stdout).not.toContain('except to pods:');
});
