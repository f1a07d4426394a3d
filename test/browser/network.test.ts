import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startServer } from '../support/index.ts';
import { describeInBrowser, expectAboveFold, expectAccessible, expectText, LAPTOP, visit } from './support/index.ts';
import { adminPolicy, CROWD, networkPolicy, seedNetwork } from './support/network.ts';

describeInBrowser('seeing the network', () => {
  let server, network, closing;
  beforeAll(async () => {
    server = await startServer();
    network = await seedNetwork(
      server,
      adminPolicy('tie-a', 60, ['Allow', 'zone-00', 'vault']),
      adminPolicy('tie-b', 60, ['Deny', 'zone-00', 'vault']),
    );
    const db = { podSelector: { matchLabels: { app: 'db' } } };
    const fromWeb = (port) => [{ from: [{ podSelector: { matchLabels: { app: 'web' } } }], ports: [{ port }] }];
    closing = await network.merge('Close the database', [networkPolicy('shop/db', { ...db, ingress: fromWeb(5432) })]);
    await network.merge('Move the database', [networkPolicy('shop/db', { ...db, ingress: fromWeb(5433) })]);
  });
  afterAll(() => server.stop());

  const trace = (from, to) => `/clusters/prod/trace?from=${from}&to=${to}&port=8443`;
  const verdictOn = (page) => page.getByRole('status', { name: 'Verdict' });
  const stationsOn = (page, side) => page.getByRole('region', { name: side }).getByRole('listitem');

  describe('a trace', () => {
    it('follows a denied flow to the change that caused it, past a later edit of the same policy', async () => {
      const page = await visit(network.shop, trace('payments/api', 'shop/db'));
      await expectText(verdictOn(page), 'Denied');
      await page.getByRole('link', { name: 'What changed this?' }).click();
      const blame = page.getByRole('region', { name: 'What changed this?' });
      await expectText(blame, /Close the database.*approved by reviewer.*from Allow to Deny/);
      await expectAccessible(page);

      await blame.getByRole('link', { name: 'Trace it as it was before' }).click();
      await expectText(verdictOn(page), /Allowed at revision \d/);
      await page.goBack();
      await blame.getByRole('link', { name: 'Close the database #' }).click();
      await page.waitForURL(`**/changes/${closing}`);
      await expectText(page.getByRole('heading', { level: 1 }), 'Close the database');
    });

    it('tells a Pass from no match, and lights the rule that decides', async () => {
      const page = await visit(network.reviewer, trace('shop/web', 'payments/api'), { ...LAPTOP, colorScheme: 'dark' });
      await expectText(page.getByRole('main'), 'Denies all ingress, unless another policy allows it.');
      const words = (side) => stationsOn(page, side).locator('.tl-station-word').allInnerTexts();
      expect(await words(/egress/)).toEqual(['No match', 'No match', 'No match', 'Allowed']);
      expect(await words(/ingress/)).toEqual(['Pass', 'Not allowed', 'Not reached', 'Not reached']);
      await expectText(stationsOn(page, /ingress/).and(page.locator('[aria-current]')), 'payments/closed');
      await expectText(verdictOn(page), /The policies of payments\/api let in only what they list.*payments\/closed/);
      const firstLit = page.locator('.tl-stations > [aria-current]').first();
      expect(await firstLit.getAttribute('data-outcome')).toBe('implicit-deny');
      await expectAboveFold(firstLit);
      await expectAccessible(page);
    });

    it('says why a tie is uncertain, with both rules', async () => {
      const page = await visit(network.reviewer, trace('zone-00/app', 'vault/store'));
      await expectText(verdictOn(page), /Uncertain.*equal priority/);
      await expectText(stationsOn(page, /ingress/).first(), /tie-a.*tie-b/);
      await expectAccessible(page);
    });

    it('remarks on a port that the destination does not declare, unless its ports are not offered to tenants', async () => {
      const mistyped = (from, to) => trace(from, to).replace('8443', '443');
      const page = await visit(network.shop, mistyped('payments/api', 'shop/db'));
      await expectText(verdictOn(page), 'shop/db does not declare TCP/443, only TCP/8443');
      expect(await network.shop.get(mistyped('shop/web', 'zone-01/app'))).toMatchObject({ notes: [] });
    });

    it('explains a name that it does not know', async () => {
      const page = await visit(network.reviewer, trace('shop/wbe', 'shop/db'), { refusals: [404] });
      await expectText(page.getByRole('alert'), 'shop/wbe');
    });
  });

  describe('the matrix', () => {
    const cursorOn = async (page, words) => {
      const cell = page.getByRole('gridcell', { name: words, selected: true });
      await page.locator(`:focus[aria-activedescendant="${await cell.getAttribute('id')}"]`).waitFor();
    };
    const type = async (page, ...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };

    it('leads by keyboard alone from namespaces to workloads to a trace', async () => {
      const page = await visit(network.reviewer, '/clusters/prod/matrix');
      await page.getByRole('grid').waitFor();
      await expectAccessible(page);
      await page.getByRole('button', { name: 'Next columns' }).focus();
      await type(page, 'Tab', 'ArrowDown', 'ArrowRight');
      await cursorOn(page, 'shop to vault: 0 of 2 pairs open, mostly decided by the admin tier');
      expect(await page.getByRole('gridcell', { selected: true }).getAttribute('data-sign')).toBe('1');
      await type(page, 'Enter');
      await cursorOn(page, 'shop/db to vault/store: Denied by the admin tier');
      await type(page, 'Escape');
      await cursorOn(page, 'shop to vault');

      await type(page, 'ArrowLeft', 'Enter');
      await cursorOn(page, 'shop/db to shop/web');
      await type(page, 'ArrowDown', 'Home');
      await cursorOn(page, 'shop/web to shop/db: Allowed on TCP 5433, by the network tier');
      await type(page, 'Enter');
      await expectText(verdictOn(page), 'shop/web can reach shop/db on TCP 5433');
    });

    it('takes its window along with the cursor, and keeps it in the address', async () => {
      const page = await visit(network.reviewer, '/clusters/prod/matrix');
      await page.getByRole('grid').focus();
      const [left, right] = await Promise.all(
        [3, 4].map((at) => page.locator('thead th > span').nth(at).boundingBox()),
      );
      expect(left!.x + left!.width, 'the names of two columns').toBeLessThanOrEqual(right!.x + 1);
      await type(page, 'PageDown', 'ArrowDown', 'End', 'ArrowLeft');
      await cursorOn(page, `zone-28 to ${CROWD.at(-1)}`);
      await page.reload();
      await page.getByRole('rowheader', { name: 'zone-28' }).waitFor();
      expect(await page.getByRole('rowheader', { name: 'shop' }).count()).toBe(0);
    });

    it('finds a workload, and leads from it to a trace', async () => {
      const page = await visit(network.shop, '/clusters/prod/matrix');
      await page.getByLabel('From', { exact: true }).fill('shop/web');
      await page.getByLabel('To', { exact: true }).fill('db');
      await page.getByRole('gridcell', { name: /^shop\/web to shop\/db: 1 of 1 pair open/ }).click();
      await page.getByRole('gridcell', { name: 'Allowed on TCP 5433, by a team’s policies' }).click();
      await expectText(verdictOn(page), 'shop/web can reach shop/db on TCP 5433');
    });

    it('narrows to names and to a port', async () => {
      const page = await visit(network.reviewer, '/clusters/prod/matrix');
      await page.getByLabel('From', { exact: true }).fill('shop');
      await page.getByLabel('To', { exact: true }).fill('shop');
      await page.getByRole('gridcell', { name: 'shop to shop: 2 of 2 pairs open' }).waitFor();
      await page.getByLabel('Port', { exact: true }).fill('80');
      await page.getByRole('gridcell', { name: 'shop to shop: 1 of 2 pairs open' }).waitFor();
      expect(await page.getByRole('gridcell').count()).toBe(1);
    });
  });

  it("draws who reaches a workload, down to each connection's trace", async () => {
    const page = await visit(network.shop, '/clusters/prod/workloads/shop/db');
    const sources = page.getByRole('region', { name: 'Who reaches it' });
    await expectText(sources, '1 workload in 1 namespace');
    await expectText(
      page.getByRole('region', { name: 'Policies that touch it' }),
      'Limits what comes in to what some policy allows',
    );
    await sources.getByText('shop', { exact: true }).click();
    await expectAccessible(page);
    await sources.getByRole('link', { name: 'Trace shop/web to shop/db' }).click();
    await expectText(verdictOn(page), 'can reach shop/db on TCP 5433');
  });

  it("speaks to a tenant's member without tiers", async () => {
    const page = await visit(network.shop, trace('shop/web', 'vault/store'), LAPTOP);
    const expectPlain = async (text) => {
      await expectText(page.getByRole('main'), text);
      await page.locator('.tl-loading').first().waitFor({ state: 'detached' });
      expect(await page.locator('#root').innerText()).not.toMatch(/\btiers?\b|baseline|isolate|\bB?A?NP\b|gress\[/i);
    };
    await expectPlain('The admins block it at vault/store');
    await expectAboveFold(page.getByRole('link', { name: 'Ask for access' }));
    for (const [address, text] of [
      ['team', 'No limits set'],
      ['tiers', 'anything coming in that no policy allows'],
      ['matrix', 'The fill is the verdict'],
      ['exposure', 'Nothing is offered to the outside'],
      ['workloads/shop/web', 'Names it as the other end of incoming rule 1'],
    ]) {
      await page.goto(`/clusters/prod/${address}`);
      await expectPlain(text);
    }
  });

  it('puts the navigation away in a narrow window, once a page is chosen', async () => {
    const page = await visit(network.reviewer, '/clusters/prod', { viewport: { width: 400, height: 900 } });
    await page.getByRole('button', { name: 'Navigation' }).click();
    await page.getByRole('link', { name: 'Tier board' }).click();
    await page.getByRole('button', { name: 'Navigation', expanded: false }).waitFor();
    const strip = page.getByRole('group', { name: 'Priority strip' });
    expect(await strip.evaluate((frame) => frame.scrollWidth - frame.clientWidth)).toBe(0);
    await expectAccessible(page);
  });

  describe('the tier board', () => {
    it('shows ties and, as they come, proposed priorities', async () => {
      const page = await visit(network.reviewer, '/clusters/prod/tiers', LAPTOP);
      await page.getByRole('link', { name: '60 tied: tie-a and tie-b' }).waitFor();
      expect((await page.locator('.tl-card').first().boundingBox())!.y).toBeLessThan(480);
      await network.propose('Too close', [adminPolicy('crowding', 41, ['Deny', 'payments', 'vault'])]);
      await expectText(page.getByRole('list', { name: 'Proposed priorities' }), /crowding.*too close to guard-vault/);
      await expectAccessible(page);

      await page.getByRole('link', { name: '40 guard-vault' }).click();
      const dialog = page.getByRole('dialog');
      await expectText(dialog, /from all pods in namespace shop.*shop\/db.*shop\/web/);
      await expectAccessible(page);
      await dialog.getByRole('tab', { name: 'OVN objects' }).click();
      await expectText(dialog.getByRole('table', { name: 'ACLs' }), /26000.*drop/);
      await dialog.getByText('Rule ingress[0]').click();
      await expectText(dialog.getByRole('group', { name: 'Rule ingress[0]' }), /ovn-nbctl find ACL/);
    });

    it("gives a policy's text as it was at a revision, and its history", async () => {
      const { revision } = await network.shop.get('/clusters/prod');
      const page = await visit(network.shop, '/clusters/prod/tiers?policy=NetworkPolicy/shop/db&tab=yaml');
      await expectText(page.getByRole('dialog'), 'port: 5433');
      await page.goto(`${page.url()}&revision=${revision - 1}`);
      await expectText(page.getByRole('dialog'), 'port: 5432');
      await page.getByRole('tab', { name: 'History' }).click();
      await expectText(page.getByRole('dialog'), /Move the database.*Edited.*Close the database.*New/s);
    });
  });
});
