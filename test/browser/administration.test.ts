import { createServer } from 'node:http';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { INVENTORY, namespace, newCluster, policy, STARTING_POLICIES, text } from '../review/fixture.ts';
import { Caller, startServer, type TestServer } from '../support/index.ts';
import { listening } from '../support/proxy.ts';
import { describeInBrowser, expectAccessible, expectText, press, visit } from './support/index.ts';

async function fillIn(page: Page, opener: string, fields: Record<string, string>, confirm: string) {
  await press(page, opener);
  const dialog = page.getByRole('dialog');
  for (const [label, value] of Object.entries(fields))
    await dialog.getByLabel(new RegExp(`^${label}\\s*\\*?$`)).fill(value);
  await press(dialog, confirm);
}

const errorAt = (page: Page, label: RegExp) =>
  page.locator('.pf-v6-c-form__group', { has: page.getByLabel(label) }).getByRole('alert');

const openTab = (page: Page, name: string) => page.getByRole('tab', { name }).click();

describeInBrowser('administration', () => {
  let server: TestServer;
  beforeAll(async () => {
    server = await startServer();
  });
  afterAll(() => server.stop());

  it('leads the first admin to a first cluster', async () => {
    const page = await visit(server.admin, '/', { refusals: [400] });
    await expectText(page.getByRole('heading'), 'Add your first cluster');
    await expectAccessible(page);
    await page.getByRole('textbox', { name: 'Name' }).fill('first');
    await press(page, 'Create cluster');
    await expectText(page.getByRole('group', { name: 'The import commands' }), 'tierline cluster import first');
    await expectAccessible(page);

    const upload = async (buffer: Buffer) => {
      await page.getByLabel('Manifests').setInputFiles({ name: 'cluster.yaml', mimeType: 'application/yaml', buffer });
      await press(page, 'Import');
    };
    await upload(Buffer.from('kind: Namespace\nmetadata: ['));
    await expectText(page.getByRole('alert'), 'cluster.yaml:');
    await upload(Buffer.from(`# The shop\n# Zoë's\n${text(...INVENTORY)}`, 'latin1'));
    await expectText(page.getByRole('alert'), 'cluster.yaml:2: This line is not valid UTF-8. Save the file as UTF-8.');
    await upload(Buffer.from(`\uFEFF${text(...INVENTORY, ...STARTING_POLICIES)}`, 'utf16le'));
    await expectText(page.getByRole('definition'), '1 admin · 1 network · 1 baseline');
    await expectAccessible(page);
  });

  it('adds a tenant, issues its member a token, and revokes it', async () => {
    const { name, path, admin } = await newCluster(server);
    const page = await visit(admin, `${path}/settings`, { refusals: [409] });
    await fillIn(page, 'Add a tenant', { Name: 'observers', Namespaces: 'shop, fooo' }, 'Add');
    await expectText(page.getByRole('dialog'), 'The cluster has no namespace fooo');
    await expectText(errorAt(page, /^Namespaces/), 'Edit that tenant first');
    expect(await page.getByRole('dialog').innerText()).not.toContain('tierline ');
    await expectAccessible(page);
    await press(page, 'Cancel');
    await fillIn(page, 'Add a tenant', { Name: 'observers', Namespaces: 'monitoring' }, 'Add');
    await expectText(page.getByRole('row'), 'observers');

    await openTab(page, 'Tokens');
    await fillIn(page, 'Issue to someone', { User: 'observer', Tenants: 'observers' }, 'Create');
    const member = new Caller(server, await page.getByRole('group', { name: 'The token' }).locator('pre').innerText());
    expect((await member.get('/me')).memberships).toEqual([
      { cluster: name, tenant: 'observers', namespaces: ['monitoring'] },
    ]);
    await expectAccessible(page);
    await press(page, 'Done');

    const theirs = await visit(member, `${path}/settings`, { refusals: [401] });
    await theirs.getByRole('tab', { name: 'Tokens' }).waitFor();
    expect(await theirs.getByRole('tab').allInnerTexts()).toEqual(['Tenants', 'Guarantees', 'Tokens']);
    await fillIn(page, 'Revoke observer’s token', {}, 'Revoke');
    await theirs.waitForURL('**/sign-in?next=*');
  });

  it('makes tenants by a rule, reports a conflict, and removes the rule through the file', async () => {
    const { name, path, admin } = await newCluster(server);
    const page = await visit(admin, `${path}/settings`);
    const dialog = page.getByRole('dialog');
    await fillIn(page, 'Add a rule', { Name: 'zones', Label: 'security' }, 'Preview');
    await expectText(dialog, '2 namespaces taken from a tenant');
    await expectAccessible(page);
    await press(dialog, 'Save');
    await expectText(
      page.getByRole('region', { name: 'Namespaces in conflict' }),
      'internal and shop would each own it',
    );

    await openTab(page, 'File');
    await page.getByLabel('tierline.yaml').fill(`{ clusters: [${name}], tenantRules: [] }`);
    await page.getByLabel('Remove what its sections lack').check();
    await press(page, 'Preview');
    await expectText(page.getByRole('list', { name: 'Steps' }), 'tenant rule zones');
    await expectAccessible(page);
    await press(page, 'Apply');
    await expectText(page.getByRole('region', { name: 'Applied' }), '1 removed');
    expect((await admin.get(`${path}/tenants/shop`)).namespaces).toEqual(['shop']);
  });

  it('saves gates and labels without losing either, and shows them in the audit trail', async () => {
    const { path, admin } = await newCluster(server);
    const page = await visit(admin, `${path}/settings?tab=labels`, { refusals: [400] });
    await fillIn(page, 'Register a label', { Key: 'not a key' }, 'Save');
    await expectText(errorAt(page, /^Key/), /^Must be a label key/);
    expect(await page.getByRole('dialog').innerText()).not.toContain('checks.labels');
    await press(page, 'Cancel');
    await fillIn(page, 'Register a label', { Key: 'security', Values: 'internal, public' }, 'Save');
    await expectText(page.getByRole('row'), 'internal, public');

    await openTab(page, 'Gates');
    const checks = page.getByRole('region', { name: 'Checks' });
    await checks.getByLabel('Minimum priority gap').fill('5');
    await checks.getByLabel('Severities').fill('no-such-check: off');
    await press(checks, 'Save');
    await expectText(checks.getByRole('alert'), 'no-such-check');
    await checks.getByLabel('Severities').fill('priority-gap: off');
    await checks.getByLabel('Expected pods').fill('- labels: {runner: "*"}');
    await press(checks, 'Save');
    await expectText(checks.getByRole('status'), 'Saved');
    const approvals = page.getByRole('region', { name: 'Approvals' });
    await approvals.getByLabel('For admin policies').fill('2');
    await press(approvals, 'Save');
    await expectText(approvals.getByRole('status'), 'Saved');

    expect((await admin.get(path)).settings).toMatchObject({
      review: { platformApprovals: 2, tenantApprovals: 1 },
      checks: {
        minimumGap: 5,
        severities: { 'priority-gap': 'off' },
        expectedPods: [{ labels: { runner: '*' } }],
        labels: [{ key: 'security', values: ['internal', 'public'] }],
      },
    });
    await page.getByRole('link', { name: 'History' }).click();
    await openTab(page, 'Audit trail');
    await expectText(page.getByRole('row'), /admin.*settings/i);
    await expectAccessible(page);
  });

  it('adds a webhook for Slack, and tells from a test that its channel is gone', async () => {
    const port = await listening(createServer((_, response) => response.writeHead(410).end('channel_is_archived')));
    const { path, admin } = await newCluster(server);
    const page = await visit(admin, `${path}/settings?tab=webhooks`);
    await press(page, 'Add a webhook');
    const dialog = page.getByRole('dialog');
    await dialog.getByRole('textbox', { name: 'Name' }).fill('chat');
    await dialog.getByLabel('Format').selectOption('Slack');
    await dialog.getByLabel('Address').fill(`http://127.0.0.1:${port}/services/T1/B1/token`);
    await press(dialog, 'Add');
    await expectText(page.getByRole('row'), /chat.*Slack/);
    await press(page, 'Send a test');
    await expectText(page.getByRole('row'), /Failed.*channel_is_archived/);
    await expectText(page.getByRole('main'), 'It is sent nothing until a test gets through');
  });

  it('shows a reviewer the settings as text, with nothing to edit', async () => {
    const { path, admin, reviewer } = await newCluster(server);
    await admin.patch(`${path}/settings`, { review: { platformApprovals: 3, autoMerge: true } });
    const page = await visit(reviewer, `${path}/settings?tab=gates`);
    await expectText(page.getByRole('region', { name: 'Approvals' }), /For admin policies3.*changes at onceYes/);
    for (const tab of ['Gates', 'Inventory', 'Git']) {
      await openTab(page, tab);
      await expectText(page.getByRole('tabpanel', { name: tab }), 'Only admins edit this');
      expect(await page.locator('main :is(input, textarea, select)').count()).toBe(0);
      await expectAccessible(page);
    }
  });

  it('pages and searches a list that comes all at once', async () => {
    const { path, admin, reviewer } = await newCluster(server);
    for (let i = 0; i < 23; i++) {
      const into = { matchLabels: { vault: `${i}` } };
      await admin.post(`${path}/approval-rules`, { name: `vault-${i}`, group: 'security', into });
    }
    const page = await visit(reviewer, `${path}/settings?tab=approval-rules`);
    const rows = () => page.getByRole('table', { name: 'Approval rules' }).locator('tbody tr').count();
    await expect.poll(rows, { timeout: 30_000 }).toBe(20);
    await press(page, 'Show 3 more');
    await expect.poll(rows, { timeout: 30_000 }).toBe(23);
    await page.getByLabel('Find approval rules').fill('VAULT-2');
    await expect.poll(rows, { timeout: 30_000 }).toBe(4);
    await expectAccessible(page);
  });

  it('gives each check a row once the findings are many, so that one cannot bury the others', async () => {
    const mistyped = Array.from({ length: 12 }, (_, i) => policy(`shop/typo-${i}`, `wbe-${i}`));
    const { path, admin } = await newCluster(server, { policies: mistyped });
    const { items } = await admin.get(`${path}/findings`);
    const { rule } = items.find((finding) => finding.policy === 'NetworkPolicy/shop/typo-0');
    const total = items.filter((finding) => finding.rule === rule).length;

    const page = await visit(admin, path);
    const findings = page.getByRole('region', { name: 'Findings' });
    await findings
      .locator('summary', { hasText: new RegExp(`A selector that matches nothing.* ${total} findings`) })
      .click();
    expect(await findings.locator('.tl-check').count()).toBe(new Set(items.map((it) => it.severity + it.rule)).size);
    await press(findings, 'Show more');
    expect((await findings.boundingBox())!.width).toBeGreaterThan(900);
    await expectText(findings.getByRole('listitem'), 'shop/typo-9');
    await expectAccessible(page);
  });

  it('states a guarantee, and follows the inventory update that breaks it', async () => {
    const { path, admin, reimport } = await newCluster(server);
    const page = await visit(admin, `${path}/settings?tab=guarantees`);
    await press(page, 'State a guarantee');
    const dialog = page.getByRole('dialog');
    await dialog.getByRole('textbox', { name: 'Name', exact: true }).fill('unwatched');
    for (const [end, name] of [
      ['From', 'monitoring'],
      ['To', 'shop'],
    ]) {
      await dialog
        .getByRole('group', { name: end })
        .getByLabel('Namespace labels')
        .fill(`kubernetes.io/metadata.name=${name}`);
    }
    await expectAccessible(page);
    const selector = dialog.getByLabel('Namespace labels').first();
    expect(await selector.evaluate((input) => input.scrollWidth - input.clientWidth)).toBe(0);
    await press(dialog, 'Save');
    await expectText(page.getByRole('listitem'), /Holds\s*unwatched/);

    await page.getByRole('link', { name: 'Overview' }).click();
    await reimport(INVENTORY.map((object) => (object.metadata.name === 'shop' ? namespace('shop') : object)));
    await expectText(page.getByRole('region', { name: 'Guarantees' }), /Broken\s*unwatched/);
    await page
      .getByRole('region', { name: 'Changed without review' })
      .getByRole('link', { name: 'Inventory updated' })
      .click();
    await expectText(page.getByRole('region', { name: 'Connections opened' }), /monitoring\/prometheus→shop\/db/);
    await expectAccessible(page);
  });

  it('proves a guarantee for any pod, and shows the pod that would break it', async () => {
    const policies = [policy('shop/export', undefined, { from: ['blog/export', 5432] })];
    const { path, admin } = await newCluster(server, { policies });
    const apart = { name: 'apart', expect: 'never', from: { namespace: 'blog' }, to: { namespace: 'shop' } };
    await admin.post(`${path}/guarantees`, apart);
    const page = await visit(admin, `${path}/settings?tab=guarantees`);
    const proveForAnyPod = async (checked) => {
      await press(page, 'Edit apart');
      await page.getByRole('dialog').getByLabel('Prove it for any pod').setChecked(checked);
      await press(page.getByRole('dialog'), 'Save');
    };
    await proveForAnyPod(true);
    await expectText(page.getByRole('listitem'), /Broken\s*apart[^]*a pod with app=export in blog/);
    await proveForAnyPod(false);
    await expectText(page.getByRole('listitem'), /Holds\s*apart/);
  });

  it('isolates tenants, and offers the change that a new one needs', async () => {
    const teams = (...names) => names.map((name) => namespace(name, { team: name }));
    const { path, admin, reviewer, act, rest, reimport } = await newCluster(server, {
      inventory: teams('shop', 'blog'),
    });
    const page = await visit(admin, `${path}/settings?tab=isolation`);
    const send = async (expected) => {
      await expectText(page.getByRole('dialog'), expected);
      await press(page.getByRole('dialog'), 'Send for approval');
      await page.waitForURL(/changes\/\d+/);
      const { id } = await rest(/changes\/(\d+)/.exec(page.url())[1]);
      await act(reviewer, id, 'approve');
    };
    await fillIn(page, 'Isolate tenants', { 'Namespace label': 'team' }, 'Preview');
    await send('Given a code: blog and shop.');

    await reimport(teams('shop', 'blog', 'lab'));
    await page.getByRole('link', { name: 'Overview' }).click();
    await press(page, 'Propose the update of the isolation by team');
    await send('Given a code: lab.');
    expect((await admin.get(`${path}/isolation`)).items).toMatchObject([{ tenants: 3, behind: false }]);
  });

  it('has no serious axe finding on any tab of the settings, in the dark', async () => {
    const { path, admin } = await newCluster(server);
    const page = await visit(admin, `${path}/settings`, { colorScheme: 'dark' });
    await page.getByRole('tab', { name: 'Webhooks' }).waitFor();
    const tabs = await page.getByRole('tab').allInnerTexts();
    expect(tabs).toHaveLength(13);
    for (const tab of tabs) {
      await openTab(page, tab);
      await page.getByRole('tabpanel', { name: tab }).getByRole('heading').first().waitFor();
      await expectAccessible(page);
    }
  });
});
