import { afterAll, beforeAll, expect, it } from 'vitest';
import { yamlOf } from '../../libs/manifests/testing/objects.ts';
import { startServer, tempDir, type TestServer } from '../support/index.ts';
import { anp, deployment, withQuery } from './town.ts';

const OBJECTS = [
  {
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: 'bank', labels: { 'k8s.ovn.org/primary-user-defined-network': '' } },
  },
  deployment('bank', 'vault'),
  deployment('shop', 'web'),
  deployment('shop', 'db'),
  anp('hosts', 40, { env: 'prod' }, { egress: [{ action: 'Deny', to: [{ nodes: {} }] }] }),
  anp('late', 500, { env: 'prod' }, { ingress: [{ action: 'Deny', from: [{ namespaces: {} }] }] }),
];
const GAPS = ['user-defined-network', 'no-namespace', 'no-nodes'];

let server: TestServer;
let dir: string;

beforeAll(async () => {
  server = await startServer();
  dir = await tempDir({ 'cluster.yaml': yamlOf(...OBJECTS) });
  await server.admin.post('/clusters', { name: 'town' });
  await server.admin.json('cluster', 'import', 'town', '-f', dir, '--adopt');
});
afterAll(() => server.stop());

const codesOf = ({ caveats }) => caveats?.map(({ code }) => code);

it.each([
  ['trace --from shop/web --to bank/vault --port 443', ['not-installed', ...GAPS]],
  ['matrix', ['not-installed', ...GAPS]],
  ['matrix --count', ['not-installed', ...GAPS]],
  ['explain shop/web', ['not-installed', ...GAPS]],
  ['ovn', ['not-installed', ...GAPS, 'not-running']],
  ['lint', [...GAPS, 'unseen-lifeline']],
])('gives the same caveats on the server as on the files: %s', async (line, codes) => {
  const run = (...source) => server.admin.cli(...line.split(' '), ...source, '-o', 'json');
  const [offline, online] = await Promise.all([run('-f', dir), run('--cluster', 'town')]);
  const answer = JSON.parse(online.stdout);
  expect(codesOf(answer)).toEqual(codes);
  expect(answer.caveats).toEqual(JSON.parse(offline.stdout).caveats);
  for (const { message } of answer.caveats) {
    for (const { stderr } of [offline, online]) expect(stderr.split(message)).toHaveLength(2);
  }
});

it('gives a diff of revisions the caveats of both', async () => {
  const { stdout } = await server.admin.cli('diff', '--cluster', 'town', '-o', 'json');
  expect(codesOf(JSON.parse(stdout))).toEqual(['no-workloads', 'not-installed', ...GAPS]);
});

it.each([
  ['shop', 'shop/web', undefined],
  ['bank', 'bank/vault', ['user-defined-network']],
])('tells the tenant %s only of its own namespaces', async (tenant, from, codes) => {
  await server.admin.post('/clusters/town/tenants', { name: tenant, namespaces: [tenant] });
  const member = await server.user(`${tenant}-dev`, 'member', { tenant });
  const trace = withQuery('trace', { from, to: '192.0.2.1', port: 443 });
  const explanation = withQuery('explanation', { endpoint: from });
  for (const path of [
    trace,
    explanation,
    'matrix',
    'matrix/count',
    'matrix/heat-map',
    'findings',
    'impact?before=1&after=2',
  ]) {
    expect([path, codesOf(await member.get(`/clusters/town/${path}`))]).toEqual([path, codes]);
  }
});

it('gives the impact of a change the caveats of the cluster, and those that its own selectors bring', async () => {
  const spec = { podSelector: {}, ingress: [{ from: [{ namespaceSelector: { matchLabels: { env: 'prod' } } }] }] };
  const policy = (namespace) => ({
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata: { name: 'prod', namespace },
    spec,
  });
  const submit = async (user, namespace, ...flags) => {
    const file = await tempDir({ 'prod.yaml': yamlOf(policy(namespace)) });
    return user.json('change', 'submit', '--cluster', 'town', '-f', file, '--title', 'Prod', ...flags);
  };
  const member = await server.user('shop-author', 'member', { tenant: 'shop' });
  expect(codesOf((await submit(server.admin, 'bank', '--dry-run')).impact)).toEqual(['not-installed', ...GAPS]);
  expect(codesOf((await submit(member, 'shop', '--dry-run')).impact)).toEqual(['no-namespace']);

  const { id, impact } = await submit(member, 'shop', '--wait');
  expect(codesOf(impact)).toEqual(['no-namespace']);
  expect(JSON.stringify(await member.get(`/changes/${id}`))).not.toContain('user-defined');
  expect((await server.admin.cli('change', 'show', String(id))).stdout).toMatch(
    /The cluster may behave differently\n.*\n +The primary network of bank is user-defined/,
  );
});
