import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { adminPolicy, newCluster, policy, text } from '../review/fixture.ts';
import { startServer, type TestServer } from '../support/index.ts';
import { describeInBrowser, expectAccessible, expectText, press, visit } from './support/index.ts';

/** No pod has `app=export` yet. */
const exporter = (port = 9100) => policy('shop/export', 'export', { from: ['monitoring/prometheus', port] });

const half = (page: Page, verb: string) => page.getByRole('region', { name: `${verb}, for any pod` });

describeInBrowser('the potential', () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await startServer();
  });
  afterAll(() => server.stop());

  it('is told from the list to the merge and its revision, where no connection opens today', async () => {
    const { path, shopDev, reviewer, submit, rest } = await newCluster(server, {
      settings: { review: { requireDigest: true } },
    });
    const { id } = await submit(shopDev, [exporter()], { title: 'Scrape the exporter' });
    const page = await visit(reviewer, `${path}/changes`);
    await expectText(page.getByRole('listitem'), /0 opened0 closedcan open and close more/);
    await page.getByRole('link', { name: 'Scrape the exporter' }).click();

    const entry = half(page, 'Opens').getByRole('listitem');
    await expectText(entry, /app=prometheus.*app=export.*TCP 9100/);
    await expectText(entry, /BaselineAdminNetworkPolicy\/default.*NetworkPolicy\/shop\/export.*for example/);
    await expectText(half(page, 'Closes').getByRole('listitem'), /app=export.*except/);
    await expectText(page.getByRole('region', { name: 'Connections opened' }), 'No connection opens today');
    await expectAccessible(page);

    await press(page, 'Approve');
    await expectText(page.getByRole('dialog'), 'closes 0 today, and can open and close more');
    await press(page.getByRole('dialog'), 'Approve');
    await expectText(page.getByRole('status'), 'Merged');

    const { mergedAs } = await rest(id);
    for (const search of ['', `?against=${mergedAs - 1}`]) {
      await page.goto(`${path}/revisions/${mergedAs}${search}`);
      await expectText(entry, /app=export.*TCP 9100/);
    }
  });

  it("follows the editor's draft, and the review opens on what was just revised", async () => {
    const { admin, submit } = await newCluster(server);
    const { id } = await submit(admin, [exporter()]);
    const page = await visit(admin, `/changes/${id}`, { colorScheme: 'dark' });
    await page.getByRole('link', { name: 'Revise' }).click();
    await expectText(page.getByRole('status'), /Ready for review.*can open and close more/);
    await page.getByRole('textbox', { name: 'Policies, as YAML' }).fill(text(exporter(9200)));
    await expectText(half(page, 'Opens'), 'TCP 9200');
    await expectAccessible(page);

    await page.getByRole('button', { name: /^Submit/ }).click();
    await press(page.getByRole('dialog'), 'Submit');
    await expectText(page.getByRole('main'), '· version 2');
    await expectText(half(page, 'Opens'), 'TCP 9200');
    expect(await page.getByRole('button', { name: 'Show it as it is now' }).count()).toBe(0);
  });

  it('can be filtered and unfolded when it is long, on a narrow screen too', async () => {
    const { admin, submit } = await newCluster(server);
    const many = Array.from({ length: 20 }, (_, i) =>
      policy(`shop/job-${i}`, `job-${i}`, { from: ['monitoring/prometheus', 9000 + i] }),
    );
    const { id } = await submit(admin, many);
    const page = await visit(admin, `/changes/${id}`, { viewport: { width: 400, height: 900 } });
    const opens = half(page, 'Opens');
    await expectText(opens.getByRole('heading'), '20 entries');
    await press(opens, 'Show 14 more');
    expect(await opens.getByRole('listitem').count()).toBe(20);

    await page.getByLabel('Filter the potential').fill('Job-17');
    await expectText(opens, 'The filter hides 19 of 20');
    expect(await opens.getByRole('listitem').innerText()).toContain('TCP 9017');
    await expectAccessible(page);
    expect(await page.getByRole('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
  });

  it('says so where a comparison cuts it short', async () => {
    const { name, path, admin, merge } = await newCluster(server);
    const many = Array.from({ length: 11 }, (_, i) =>
      policy(`shop/job-${i}`, `job-${i}`, { from: ['monitoring', 9000] }),
    );
    many.forEach(({ spec }, i) => {
      spec.ingress = Array.from({ length: 100 }, (_, j) => ({
        ...spec.ingress[0],
        ports: [{ port: 1000 + 200 * i + 2 * j }],
      }));
    });
    const { mergedAs } = await merge(admin, many);
    const page = await visit(admin, `${path}/revisions/${mergedAs}?against=${mergedAs - 1}`);
    await expectText(half(page, 'Opens'), 'Cut short: 100 more entries');
    expect(await half(page, 'Closes').innerText()).not.toContain('Cut short');
    const { stdout } = await admin.cli('diff', '--cluster', name);
    expect(stdout).toMatch(/Opens, for any pod[^]*more, not shown/);
  });

  it('can be made the only way to approve, in the settings', async () => {
    const { path, admin } = await newCluster(server);
    for (const required of [true, false]) {
      const page = await visit(admin, `${path}/settings?tab=gates`);
      const approvals = page.getByRole('region', { name: 'Approvals' });
      await approvals.getByLabel('Require the digest').setChecked(required);
      await press(approvals, 'Save');
      await expectText(approvals.getByRole('status'), 'Saved');
      expect((await admin.get(path)).settings.review.requireDigest).toBe(required);
    }
  });

  it('is kept on the page when a merge alters it, and the lapsed approval says why', async () => {
    const { admin, shopDev, shopLead, reviewer, submit, act, merge } = await newCluster(server, {
      settings: { review: { tenantApprovals: 2 } },
    });
    const { id } = await submit(shopDev, [exporter()]);
    await act(shopLead, id, 'approve');
    const page = await visit(reviewer, `/changes/${id}`);
    await expectText(half(page, 'Closes'), 'app=export');

    await merge(admin, [adminPolicy('apart', 50, 'shop', 'Deny', 'blog')]);
    await expectText(page.getByRole('alert'), 'have moved since you opened it');
    expect(await half(page, 'Closes').innerText()).not.toContain('AdminNetworkPolicy/apart');
    await press(page, 'Show it as it is now');
    await expectText(half(page, 'Closes'), 'AdminNetworkPolicy/apart');
    await expectText(page.getByRole('region', { name: 'Before it can merge' }), /has lapsed.*shop-lead.*for any pod/);
  });
});
