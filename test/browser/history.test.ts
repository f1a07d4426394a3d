import { readFile } from 'node:fs/promises';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { INVENTORY, newCluster } from '../review/fixture.ts';
import { startServer, until } from '../support/index.ts';
import { describeInBrowser, expectAccessible, expectText, visit } from './support/index.ts';
import { adminPolicy, networkPolicy, seedNetwork } from './support/network.ts';

const PROD = '/clusters/prod';
const FLOW = 'from=shop/web&to=zone-00/app&port=8443';

describeInBrowser('history', () => {
  let server, network, open, closed;
  const lastRevision = async () => (await server.admin.get(PROD)).revision;
  beforeAll(async () => {
    server = await startServer();
    const numbered = ['t10', 't2', 't1'].map((name) =>
      networkPolicy(`shop/${name}`, { podSelector: { matchLabels: { app: name } } }),
    );
    network = await seedNetwork(server, ...numbered);
    open = await lastRevision();
    await network.merge('Keep shop out', [adminPolicy('out', 50, ['Deny', 'shop', 'zone-00'])]);
    await network.merge('Elsewhere', [networkPolicy('zone-01/closed', { podSelector: {} })]);
    // The admin rule hides this one from every trace.
    await network.merge('Close the zone', [networkPolicy('zone-00/closed', { podSelector: {} })]);
    closed = await lastRevision();
  });
  afterAll(() => server.stop());

  it('names each change that denies a flow', async () => {
    const page = await visit(network.reviewer, `${PROD}/trace?${FLOW}&blame=true`);
    const blame = page.getByRole('region', { name: 'What changed this?' });
    await expectText(
      blame,
      /Keep shop out.*would not help.*Close the zone.*Deciding ingress rule.*approved by reviewer/,
    );
    expect(await blame.innerText()).not.toContain('Elsewhere');
    await expectAccessible(page);

    const { stdout } = await server.admin.cli(
      'blame',
      '--cluster',
      'prod',
      '--from',
      'shop/web',
      '--to',
      'zone-00/app',
      '--port',
      '8443',
    );
    expect(stdout).toMatch(/"Keep shop out"[^]*also kept by:\n +revision \d+: change \d+, "Close the zone"/);
    const resumed = await server.admin.get(`${PROD}/blame?${FLOW}&revision=${open + 1}&latest=${closed}`);
    expect(resumed.flip.also).toMatchObject([{ number: closed }]);
    const { flip } = await network.shop.get(`${PROD}/blame?${FLOW}`);
    expect(JSON.stringify(flip.also)).not.toContain('Close the zone');
  });

  it('reports on a namespace that is typed, and pages and searches a long list', async () => {
    const page = await visit(network.reviewer, `${PROD}/report`);
    await page.getByLabel('Namespace').fill('zone-03');
    await expectText(page.getByRole('table', { name: 'Connections' }), /shop\/web.*default allow.*UTC or earlier/);
    await page.getByLabel('Find').fill('vault/');
    await expectText(page.getByRole('heading'), /^1 pair$/);
    await expectAccessible(page);
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Printable file').click()]);
    expect(await readFile(await download.path(), 'utf8')).toMatch(/What reaches zone-03[^]*shop\/<wbr>web/);

    await Promise.all(Array.from({ length: 11 }, (_, i) => server.user(`auditor-${i}`, 'viewer')));
    await page.goto(`${PROD}/settings?tab=users`);
    await page.getByLabel('Find users').fill('AUDITOR-7');
    await expect
      .poll(() => page.getByRole('table', { name: 'Users' }).getByRole('row').count(), { timeout: 30_000 })
      .toBe(2);
  });

  it("tells whoever opens a trace's address that its answer has changed", async () => {
    const sender = await visit(network.reviewer, `${PROD}/trace?from=shop/web&to=zone-02/app&port=8443`);
    await sender.waitForURL(/seen=\d+/);
    const address = sender.url();
    await network.merge('Close another zone', [networkPolicy('zone-02/closed', { podSelector: {} })]);

    const page = await visit(server.admin, address);
    const verdict = page.getByRole('status', { name: 'Verdict' });
    await expectText(verdict, 'Denied');
    await expectText(page.getByRole('main'), `This was allowed when the link was made, at revision ${closed}`);
    await page.getByRole('link', { name: 'See the answer as it was then' }).click();
    await expectText(verdict, `Allowed at revision ${closed}`);
  });

  it('compares forward in time, from whichever revision is open', async () => {
    const page = await visit(network.reviewer, `${PROD}/revisions/${open}?against=${open + 1}`);
    await page.getByRole('heading', { name: `From revision ${open} to revision ${open + 1}` }).waitFor();
    await expectText(page.getByRole('region', { name: 'Connections closed' }), /shop\/web→zone-00\/app/);
  });

  it('says what a revision did to settings and guarantees', async () => {
    const nobody = { namespace: 'shop', podSelector: { matchLabels: { app: 'nobody' } } };
    await server.admin.post(`${PROD}/guarantees`, {
      name: 'empty',
      expect: 'never',
      from: nobody,
      to: { namespace: 'vault' },
    });
    const stated = await lastRevision();
    await server.admin.patch(`${PROD}/settings`, { review: { autoMerge: true } });

    const page = await visit(network.reviewer, `${PROD}/revisions/${stated}`);
    const changed = page.getByRole('region', { name: 'What changed' });
    await expectText(changed, "Stated the cluster's guarantee empty");
    await page.getByRole('link', { name: 'Later' }).click();
    await expectText(changed, 'review.autoMerge from false to true');
    await expectAccessible(page);
    expect((await server.admin.cli('revision', 'show', `${stated}`, '--cluster', 'prod')).stdout).toContain(
      'guarantee empty',
    );
    expect((await network.shop.get(`${PROD}/revisions/${stated}`)).details).toBeUndefined();
    expect((await network.shop.get(`${PROD}/revisions/${stated + 1}`)).details).toBeUndefined();
  });

  it('does not flag an inventory update as breaking a guarantee that it leaves with nothing to cover', async () => {
    const { path, admin, reimport } = await newCluster(server);
    await admin.post(`${path}/guarantees`, {
      name: 'apart',
      expect: 'never',
      from: { namespace: 'monitoring' },
      to: { namespace: 'blog' },
    });
    await reimport(INVENTORY.filter(({ metadata }) => metadata.namespace !== 'blog'));
    const revision = `${path}/revisions/${(await admin.get(path)).revision}`;
    await until(async () => !(await admin.get(revision)).assessing, 'the assessment');
    const page = await visit(admin, revision);
    await expectText(page.getByRole('region', { name: 'Findings' }), 'proves nothing');
    expect((await admin.get(revision)).flags).toEqual([]);
  });

  it('downloads the audit rows that the filters show, and suggests what to filter by', async () => {
    const page = await visit(server.admin, `${PROD}/history?tab=audit`);
    await page.locator('datalist option[value=reviewer]').waitFor({ state: 'attached' });
    const download = async () => {
      const [file] = await Promise.all([
        page.waitForEvent('download'),
        page.getByRole('link', { name: 'Download JSON Lines' }).click(),
      ]);
      const lines = (await readFile(await file.path(), 'utf8')).trim().split('\n');
      return new Set(lines.map((line) => JSON.parse(line)).map(({ actor, type }) => `${actor} ${type}`));
    };
    await page.getByLabel('Who').fill('reviewer');
    expect(await download()).toEqual(new Set(['reviewer ChangeApproved']));
    await page.getByLabel('Who').fill('');
    await page.getByLabel('What').selectOption({ label: 'Tenant created' });
    expect(await download()).toEqual(new Set(['admin TenantCreated']));
    await page
      .getByRole('row', { name: /Approved change/ })
      .first()
      .waitFor({ state: 'detached' });
    await expectAccessible(page);
    expect((await network.shop.get('/audit/facets')).actors).not.toContain('reviewer');
  });

  it('sorts names as people count', async () => {
    const page = await visit(network.shop, `${PROD}/tiers`);
    await page.getByRole('link', { name: 't10' }).waitFor();
    expect(await page.locator('.tl-card-head > a').allInnerTexts()).toEqual(['t1', 't2', 't10']);
  });
});
