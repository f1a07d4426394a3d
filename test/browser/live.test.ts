import { it } from 'vitest';
import { differenceOf, readObjects } from '#manifests';
import { allow, marked, MARKS, pod } from '../live/support/objects.ts';
import { serverForAgents, standIn } from '../live/support/stand-in.ts';
import { describeInBrowser, expectAccessible, expectText, press, visit } from './support/index.ts';

const WEB = allow('shop', 'web', 'shop');
const DEBUG = { ...allow('shop', 'web', 'lab'), metadata: { namespace: 'shop', name: 'debug' } };

describeInBrowser('the live cluster', () => {
  const world = serverForAgents();

  it('tells an open trace of a hand-made policy, and leads from the broken guarantee to the live rule', async () => {
    const { path, adopt, whole } = await standIn(world, 'prod');
    await adopt(WEB);
    const ends = { from: { namespace: 'lab' }, to: { namespace: 'shop' } };
    await world.admin.post(`${path}/guarantees`, { name: 'apart', expect: 'never', ...ends });
    await whole(WEB);

    const page = await visit(world.admin, `${path}/trace?from=lab/notebook&to=shop/web&protocol=TCP&port=8080`);
    const verdict = page.getByRole('status', { name: 'Verdict' });
    await expectText(verdict, 'Denied');
    await whole(WEB, DEBUG);
    await expectText(verdict, 'Denied as merged, but allowed in the live cluster');
    await expectAccessible(page);

    await page.getByRole('link', { name: 'Overview' }).click();
    const guarantees = page.getByRole('region', { name: 'Guarantees' });
    await expectText(guarantees, 'Broken live');
    await expectAccessible(page);
    await guarantees.getByRole('link', { name: /lab\/notebook → shop\/web/ }).click();
    await expectText(verdict, 'Allowed in the live cluster');
    await page.getByRole('link', { name: /debug/ }).first().click();
    await expectText(page.getByRole('dialog'), 'As it is in the live cluster');
  });

  it('follows an address that a restart has taken from its pod, and blames no revision', async () => {
    const cluster = await standIn(world, 'restarting');
    const { path, send } = cluster;
    const running = (namespace, app, podIP) => ({ ...pod(namespace, app, podIP.at(-1)), status: { podIP } });
    const [before, after] = ['10.128.0.6', '10.128.0.7'].map(
      (it) => readObjects([running('shop', 'web', '10.128.0.5'), running('lab', 'notebook', it)], 'test').inventory,
    );
    await send({ kind: 'whole', inventory: before, base: undefined, deleted: undefined });
    await cluster.merge([allow('shop', 'web', 'lab')]);

    const page = await visit(world.admin, path);
    await page.clock.install();
    await page.goto(`${path}/trace?from=10.128.0.6&to=shop/web&protocol=TCP&port=8080&blame=true`);
    const verdict = page.getByRole('status', { name: 'Verdict' });
    await expectText(verdict, 'Allowed');
    await expectText(page.getByRole('main'), 'One of its ends first appeared then');
    await send({ inventory: differenceOf(before!, after!) });
    await page.clock.fastForward(31_000);
    await expectText(verdict, 'Denied');
    await expectText(page.getByRole('main'), 'Pods have moved since the last revision');
  });

  it("shows a policy's owner, takes it over, and hands it back", async () => {
    const { path, whole, approve } = await standIn(world, 'owned');
    await whole(marked(WEB, MARKS.helm));
    const page = await visit(world.admin, `${path}/tiers?policy=NetworkPolicy/shop/web`);
    await expectText(page.getByRole('dialog'), 'Owned by Helm release shop/chart');
    await press(page, 'Take over through review');
    await expectText(page.getByRole('main'), 'is taken over from Helm release shop/chart');
    await expectAccessible(page);

    await approve(Number(page.url().split('/').at(-1)));
    await page.goto(`${path}/tiers?policy=NetworkPolicy/shop/web`);
    await press(page, 'Hand back through review');
    await expectText(page.getByRole('main'), 'is handed back to Helm release shop/chart');
  });
});
