import { expect, it } from 'vitest';
import { diff, InputError, lint, load, matrix, trace } from './library.ts';

const deployment = (name) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { namespace: 'shop', name },
  spec: { template: { metadata: { labels: { app: name } }, spec: { containers: [] } } },
});
const policy = (spec = {}) => ({
  apiVersion: 'networking.k8s.io/v1',
  kind: 'NetworkPolicy',
  metadata: { namespace: 'shop', name: 'closed' },
  spec: { podSelector: {}, ...spec },
});
const APPS = [deployment('web'), deployment('db')];
const DNS = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'openshift-dns' } };
const FLOW = { from: 'shop/web', to: 'shop/db', port: 5432 };

it('reports an invalid policy in lint, and refuses to answer about it anywhere else', async () => {
  const [sound, state] = [await load(APPS), await load([...APPS, policy({ ingres: [] })])];
  expect((await lint(state)).findings).toMatchObject([{ rule: 'invalid-manifest', file: 'objects', line: 3 }]);
  for (const answer of [() => trace(state, FLOW), () => matrix(state), () => diff(sound, state)]) {
    await expect(answer()).rejects.toThrow(InputError);
  }
});

it('gives old policies that have no inventory the new one, in diff as in lint', async () => {
  const open = policy({ ingress: [{}] });
  const [before, after] = [await load([open]), await load([...APPS, open])];
  expect((await lint(after)).findings).not.toEqual([]);
  expect((await lint(after, { before })).findings).toEqual([]);
  expect(await diff(before, after)).toMatchObject({ opened: [], caveats: [{ code: 'borrowed-inventory' }] });
});

it('gives both sides one profile, unless each was loaded with its own', async () => {
  const admin = {
    apiVersion: 'policy.networking.k8s.io/v1alpha1',
    kind: 'AdminNetworkPolicy',
    metadata: { name: 'late' },
    spec: { priority: 500, subject: { namespaces: {} }, ingress: [{ action: 'Deny', from: [{ namespaces: {} }] }] },
  };
  const [written, onOvn] = await Promise.all(
    ['kubernetes', 'ovn-kubernetes'].map((profile) => load([...APPS, admin], { profile })),
  );
  expect((await diff(written, onOvn)).opened).toContainEqual(expect.objectContaining({ from: 'shop/web' }));
  expect((await diff(written, await load([...APPS, admin, DNS]))).opened).toEqual([]);
});

it.each([
  [() => load('cluster/'), 'Give a list'],
  [() => load(['no-such-folder']), 'does not exist'],
  [() => load(APPS, { profile: 'calico' }), 'not one of'],
  [() => load(APPS, { podCidrs: ['10.0.0.0'] }), 'not a CIDR'],
  [async () => trace(await load(APPS), { ...FLOW, port: 70_000 }), 'not a port'],
  [async () => trace(await load(APPS), { ...FLOW, to: 'shop/bd' }), 'shop/bd'],
  [async () => diff(await load(APPS), await load(APPS), { limit: -1 }), 'not a whole number'],
  [async () => lint(await load(APPS), { settings: { bnad: 1 } }), 'bnad'],
])('refuses bad argument %#', async (call, words) => {
  await expect(call()).rejects.toThrow(words);
});
