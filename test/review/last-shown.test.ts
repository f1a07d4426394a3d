import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { runCli, startServer, tempDir } from '../support/index.ts';
import { adminPolicy, files, newCluster, policy } from './fixture.ts';

const scrape = (port) => policy('shop/scrape', 'web', { from: ['monitoring/prometheus', port] });
const refused = (words) => ({ code: 2, stdout: '', stderr: expect.stringContaining(words) });
const change = (who, action, id, ...more) => who.cli('change', action, String(id), ...more);

let server;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server?.stop());

it('refuses a plain approval of a version that was revised after it was shown', async () => {
  const { shopDev, reviewer, submit, act, rest } = await newCluster(server);
  const { id } = await submit(shopDev, [scrape(9100)]);
  await change(reviewer, 'show', id);
  await act(shopDev, id, 'revise', { files: files(scrape(22)) });

  const answer = await change(reviewer, 'approve', id);
  expect(answer).toMatchObject(refused('you saw version 1, and it is now version 2'));
  expect(answer.stderr).toContain(`tierline change show ${id}`);
  // Neither the refusal nor another command that prints the change counts as reading it.
  await change(reviewer, 'comment', id, '-m', 'Looks fine');
  expect(await change(reviewer, 'approve', id)).toMatchObject(refused('stale-review'));
  expect(await rest(id)).toMatchObject({ status: 'in-review', approvals: [] });

  await change(reviewer, 'show', id, '-o', 'json');
  expect(await change(reviewer, 'approve', id, '--wait')).toMatchObject({ code: 0, stderr: '' });
  expect(await rest(id)).toMatchObject({ status: 'merged', version: 2 });
});

it('refuses a waiver and an emergency merge likewise', async () => {
  const { admin, reviewer, submit, act, rest } = await newCluster(server);
  const { id } = await submit(admin, [adminPolicy('close', 41, 'shop', 'Deny', 'blog')]);
  await Promise.all([change(reviewer, 'show', id), change(admin, 'show', id)]);
  const revised = await act(admin, id, 'revise', { files: files(adminPolicy('close', 41, 'blog', 'Deny', 'shop')) });
  const { fingerprint } = revised.findings.find(({ severity }) => severity === 'error');
  const waive = () => change(reviewer, 'waive', id, '--finding', fingerprint, '--reason', 'For now');

  expect(await waive()).toMatchObject(refused('was revised'));
  expect(await change(admin, 'emergency-merge', id, '--reason', 'Down')).toMatchObject(refused('was revised'));
  expect((await rest(id)).status).toBe('blocked');

  await change(reviewer, 'show', id);
  expect((await waive()).code).toBe(0);
  await change(reviewer, 'approve', id, '--wait');
  expect((await rest(id)).status).toBe('merged');
});

it('refuses when a merge has changed what the same version does', async () => {
  const { admin, shopDev, reviewer, submit, merge, rest } = await newCluster(server);
  const { id } = await submit(shopDev, [scrape(9100)]);
  await change(reviewer, 'show', id);
  await merge(admin, [adminPolicy('apart', 50, 'shop', 'Deny', 'blog')]);
  await rest(id);
  expect(await change(reviewer, 'approve', id)).toMatchObject(refused('is not as it was shown to you'));
});

it('remembers for each user and change, and lets --digest name the version', async () => {
  const { shopDev, shopLead, reviewer, submit, act } = await newCluster(server, {
    settings: { review: { tenantApprovals: 2 } },
  });
  const { id } = await submit(shopDev, [scrape(9100)]);
  const other = await submit(shopDev, [policy('shop/db', 'db', { from: ['shop/web', 5432] })]);
  await change(reviewer, 'show', id);
  const { digest } = await act(shopDev, id, 'revise', { files: files(scrape(22)) });

  const unread = { code: 0, stderr: expect.stringContaining('as it is now') };
  expect(await change(shopLead, 'approve', id)).toMatchObject(unread);
  expect(await change(reviewer, 'approve', other.id)).toMatchObject(unread);
  expect(await change(reviewer, 'approve', id, '--digest', digest)).toMatchObject({ code: 0, stderr: '' });
});

it('refuses on a damaged note, forgets a closed change, and shows where nothing can be written', async () => {
  const { shopDev, reviewer, submit, act } = await newCluster(server);
  const { id } = await submit(shopDev, [scrape(9100)]);
  const home = await tempDir({ 'a-file': '' });
  const run = (action, XDG_CONFIG_HOME = home) =>
    runCli(['change', action, String(id)], { env: { ...reviewer.env, XDG_CONFIG_HOME } });
  const notes = join(home, 'tierline/shown');

  expect(await run('show', join(home, 'a-file'))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('in-review'),
    stderr: expect.stringContaining('approve it with --digest'),
  });

  await run('show');
  await writeFile(join(notes, (await readdir(notes))[0]), '{"vers');
  expect(await run('approve')).toMatchObject(refused('cannot be read'));

  await act(shopDev, id, 'withdraw');
  expect(await run('approve')).toMatchObject(refused('withdrawn'));
  await run('show');
  expect(await readdir(notes)).toEqual([]);
});

it('needs a show or --digest for as long as the cluster requires the digest', async () => {
  const { name, admin, shopDev, reviewer, submit } = await newCluster(server, {
    settings: { review: { tenantApprovals: 3 } },
  });
  const { id } = await submit(shopDev, [scrape(9100)]);
  const require = (value) => admin.cli('cluster', 'set', name, '--require-digest', value);

  expect((await require('true')).stdout).toMatch(/Digest.*required/);
  expect(await change(reviewer, 'approve', id)).toMatchObject(refused('digest-required'));
  await change(reviewer, 'show', id);
  expect(await change(reviewer, 'approve', id)).toMatchObject({ code: 0 });

  expect((await require('false')).stdout).not.toMatch(/Digest/);
  expect(await change(admin, 'approve', id)).toMatchObject({ code: 0 });
});
