import { afterAll, beforeAll, expect, it } from 'vitest';
import { runCli, startServer, tempDir } from '../support/index.ts';
import { INVENTORY, namespace, newCluster, pod, policy, text } from './fixture.ts';

let server;
beforeAll(async () => (server = await startServer()));
afterAll(() => server?.stop());

const TEAMS = { shop: 'till', blog: 'secret-press' };
const inventory = INVENTORY.map((it) =>
  it.kind === 'Namespace' && TEAMS[it.metadata.name]
    ? namespace(it.metadata.name, { ...it.metadata.labels, team: TEAMS[it.metadata.name] })
    : it,
);
const grown = [...inventory, namespace('lab', { team: 'secret-lab' }), pod('lab/bench', '10.128.0.9')];

it('isolates a cluster, takes in a new tenant and undoes it, each through a review', async () => {
  const { name, path, admin, reviewer, shopDev, blogDev, act, rest, reimport, submit } = await newCluster(server, {
    inventory,
  });
  const isolate = (...more) => admin.cli('isolate', '--label', 'team', '--cluster', name, ...more);
  const merge = async (...more) => {
    const { stdout, stderr } = await isolate('--submit', '--wait', '-o', 'json', ...more);
    const change = await act(reviewer, JSON.parse(stdout).id, 'approve');
    expect(change.status).toBe('merged');
    return { ...change, stderr };
  };
  const status = async () => (await admin.get(`${path}/isolation`)).items;
  const apart = { name: 'apart', expect: 'never', from: {}, to: {}, differentIn: 'team' };
  const proof = async () => (await admin.get(`${path}/guarantees`)).items[0].status;

  await act(reviewer, (await submit(shopDev, [policy('shop/db', 'db')])).id, 'approve');
  const flow = { from: 'blog/site', to: 'shop/db', protocol: 'TCP', port: 5432 };
  const { request } = await blogDev.post(`${path}/access-requests`, { ...flow, reason: 'Prices' });
  await rest(request.change);
  expect((await act(reviewer, request.change, 'approve')).status).toBe('merged');
  await admin.post(`${path}/guarantees`, apart);
  expect([await proof(), await status()]).toEqual(['broken', []]);

  const first = await merge();
  expect(first.stderr).toMatch(/cuts 1 grant: \d+ \(blog\/site -> shop\/db/);
  expect([await proof(), await status()]).toMatchObject(['holds', [{ label: 'team', mode: 'deny', behind: false }]]);

  await reimport(grown);
  expect([await proof(), await status()]).toMatchObject(['holds', [{ behind: true, waiting: ['secret-lab'] }]]);
  expect((await isolate('--check')).code).toBe(1);
  const second = await merge();
  expect([second.title, second.edits.length]).toEqual(['Isolate 1 new tenant by the label team', 5]);
  expect(await isolate('--submit')).toMatchObject({ code: 0, stdout: expect.stringContaining('up to date') });

  const own = await submit(shopDev, [policy('shop/web', 'web', { from: ['blog', 80] })]);
  const asked = [
    'team',
    'board',
    'findings',
    'guarantees',
    'changes',
    'revisions',
    'isolation',
    'isolation/plan?label=team',
  ];
  const answers = await Promise.all(
    [
      ...asked.map((it) => `${path}/${it}`),
      `${path}/trace?from=blog/site&to=shop/web&port=80`,
      ...[first, second, own].map(({ id }) => `/changes/${id}`),
    ].map(async (it) => (await shopDev.request('GET', it)).body),
  );
  expect(JSON.stringify(answers)).toContain('isolate-team-');
  expect(JSON.stringify(answers).match(/.{0,80}secret-.{0,20}/g)).toBeNull();

  await admin.delete(`${path}/guarantees/apart`);
  await merge('--remove');
  expect(await status()).toEqual([]);
  expect(await isolate('--remove')).toMatchObject({ code: 2, stderr: expect.stringContaining('nothing to remove') });
});

it('writes files that it reads back, and that prove the guarantee', async () => {
  const guarantees = [{ name: 'apart', expect: 'never', from: {}, to: {}, differentIn: 'team', anyPod: true }];
  const written = await runCli(['isolate', '--label', 'team', '-f', await tempDir({ 'a.json': text(...inventory) })]);
  expect(written).toMatchObject({ code: 0, stdout: expect.stringMatching(/^# Proved for any pod/) });

  const folder = await tempDir({ 'a.json': text(...grown), 'isolation.yaml': written.stdout });
  const file = `${await tempDir({ 'g.json': JSON.stringify({ guarantees }) })}/g.json`;
  const linted = await runCli(['lint', '-f', folder, '--guarantees', file, '-o', 'json']);
  expect(JSON.parse(linted.stdout).findings.map(({ rule }) => rule)).not.toContain('guarantee-broken');
  const again = await runCli(['isolate', '--label', 'team', '-f', folder, '-o', 'json']);
  expect(JSON.parse(again.stdout)).toMatchObject({ added: ['secret-lab'], proof: { proved: true } });
});
