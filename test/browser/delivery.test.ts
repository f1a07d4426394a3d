import { afterAll, beforeAll, expect, it } from 'vitest';
import { readObjects } from '#manifests';
import { Remote } from '../git/remote.ts';
import { INVENTORY, newCluster, pod, policy, STARTING_POLICIES } from '../review/fixture.ts';
import { startServer, type TestServer } from '../support/index.ts';
import { describeInBrowser, expectAccessible, expectText, press, visit } from './support/index.ts';

const scrape = (port: number) => policy('shop/scrape', 'web', { from: ['monitoring', port] });

describeInBrowser('delivery', () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await startServer({ env: { TIERLINE_GIT_POLL_SECONDS: '1' } });
  });
  afterAll(() => server.stop());

  it('follows a merge to Git and into the cluster, and adopts a later edit by hand', async () => {
    const remote = await Remote.create();
    const { path, admin, shopDev, merge } = await newCluster(server);
    const report = (live: object) =>
      admin.post(`${path}/agent/reports`, {
        kind: 'whole',
        staleAfter: 3600,
        warnings: [],
        inventory: readObjects(INVENTORY, 'the cluster').inventory,
        policies: [...STARTING_POLICIES, live].map((manifest) => ({ manifest })),
      });

    const page = await visit(admin, `${path}/settings?tab=git`);
    await page.getByLabel('Repository').fill(remote.path);
    await press(page, 'Save');
    await expectText(page.getByRole('region', { name: 'State' }), 'Git is up to date');

    const { id } = await merge(shopDev, [scrape(9100)]);
    await page.goto(`/changes/${id}`);
    const delivery = page.getByRole('region', { name: 'Delivery' });
    await expectText(delivery, 'Exported to Git');
    await expectText(delivery, (await remote.git('rev-parse', 'main')).slice(0, 8));
    await expectText(delivery, 'No agent reports');
    await report(scrape(9100));
    await expectText(delivery, 'Present in the cluster');
    await report(scrape(22));
    await expectText(delivery, 'The cluster has drifted from it');
    await expectAccessible(page);

    await page.getByRole('link', { name: 'Overview' }).click();
    await page.getByRole('link', { name: '1 policy has drifted' }).click();
    await expectText(page.getByRole('region', { name: 'Connections opened' }), 'TCP 22');
    await expectAccessible(page);
    await press(page, 'Adopt through review');
    await expectText(page.getByRole('status'), 'In review');

    const adoption = Number(page.url().split('/').at(-1));
    await page.goBack();
    await page.getByRole('link', { name: `Change ${adoption} proposes to adopt it` }).waitFor();
    expect((await shopDev.post(`${path}/drift/adopt`, {})).id).toBe(adoption);
    await report(scrape(23));
    await page.getByRole('button', { name: 'Adopt through review' }).waitFor();
    expect((await admin.post(`${path}/drift/adopt`, {})).id).toBeGreaterThan(adoption);
  });

  it('warns of a branch that the repository did not have', async () => {
    const remote = await Remote.create();
    await remote.commit('Begin', { 'README.md': 'Policies' });
    const { name, path, admin } = await newCluster(server);
    const page = await visit(admin, `${path}/settings?tab=git`);
    await page.getByLabel('Repository').fill(remote.path);
    await page.getByLabel('Branch').fill('mian');
    await press(page, 'Save');
    const state = page.getByRole('region', { name: 'State' });
    await expectText(state, /The export created branch mian.*had only main/);
    expect(await state.innerText()).not.toContain('up to date');
    expect((await admin.cli('cluster', 'git', name)).stdout).toContain('created this branch, beside main');

    await page.getByLabel('Branch').fill('main');
    await press(page, 'Save');
    await expectText(state, 'Git is up to date');

    await remote.commit('By hand', { 'kustomization.yaml': null });
    await expectText(state, 'edited by hand');
    expect(await state.innerText()).not.toContain('up to date');
  });

  it('promotes a change, orders the clusters, and follows the next change until it is stopped', async () => {
    const closed = policy('shop/closed', undefined);
    const dev = await newCluster(server, { policies: [closed] });
    const prod = await newCluster(server, {
      policies: [closed],
      inventory: [...INVENTORY, pod('monitoring/agent', '10.128.0.9')],
    });
    const { id } = await dev.merge(dev.shopDev, [scrape(9100)], { title: 'Let monitoring in' });
    const page = await visit(dev.admin, `/changes/${id}`);
    const dialog = page.getByRole('dialog');
    await press(page, 'Promote');
    await dialog.getByLabel('To cluster').selectOption(prod.name);
    await press(dialog, 'Open the change');
    await expectText(page.getByRole('region', { name: `Here, and not in ${dev.name}` }), /Opens.*agent/);
    await expectAccessible(page);

    await page.goto(`${dev.path}/fleet?tab=orders`);
    await press(page, 'New order');
    await dialog.getByLabel('Name').fill('main');
    await dialog.getByLabel('First cluster').selectOption(dev.name);
    await dialog.getByLabel('Then').selectOption(prod.name);
    await dialog.getByLabel('It has no agent').first().check();
    await press(dialog, 'Save');
    await expectText(page.getByRole('row'), `${dev.name} (no agent), then ${prod.name}`);

    const ends = { from: { namespace: 'blog' }, to: { namespace: 'shop' } };
    await prod.admin.post(`${prod.path}/guarantees`, { name: 'apart', expect: 'never', ...ends });
    await dev.merge(dev.shopDev, [policy('shop/orders', 'db', { from: ['blog', 5432] })], { title: 'Export orders' });
    await page.getByRole('tab', { name: 'Changes' }).click();
    const row = page.getByRole('row').filter({ hasText: 'Export orders' });
    await expectText(row, `Stopped in ${prod.name}: the change is blocked`);
    await expectAccessible(page);
    await row.getByRole('button', { name: 'Stop for good' }).click();
    await press(dialog, 'Stop for good');
    await expectText(row, 'Cancelled by admin');

    await page.getByRole('tab', { name: 'Policies that differ' }).click();
    await expectText(page.getByRole('row'), 'shop/orders');
    await press(page, 'Compare NetworkPolicy/shop/orders');
    await expectText(dialog, 'port: 5432');
  });
});
