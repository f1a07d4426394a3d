// Runs on the server of history.test.ts, which spares the start of another.
import { beforeAll, describe, expect, it } from 'vitest';
import { namespace, yamlOf } from '../../libs/manifests/testing/objects.ts';
import { MARKS, marked } from '../live/support/objects.ts';
import { reportingCluster } from '../promotion/fleet.ts';
import { policy } from '../review/fixture.ts';
import { tempDir, type TestServer, until } from '../support/index.ts';
import { BASE, deployment, inNamespace, INVENTORY, labelled, np, tcp, type Town, withQuery } from './town.ts';

const TITLE = '=Let <b>partners</b> in';
const inventory = (fundLabels) => [
  ...INVENTORY,
  namespace('bank', { env: 'prod' }),
  namespace('fund', fundLabels),
  deployment('bank', 'safe'),
  deployment('fund', 'trader'),
];
const partners = (...ports) => ({
  from: [{ namespaceSelector: labelled({ partner: 'yes' }) }],
  ports: ports.flatMap(tcp),
});
const shop = (...ports) => ({ from: [inNamespace('shop')], ports: ports.flatMap(tcp) });
const outside = (cidr) => ({ from: [{ ipBlock: { cidr } }], ports: tcp(22) });
const doors = (...ingress) => np('bank', 'doors', { policyTypes: ['Ingress', 'Egress'], ingress });

export function describeReport(world: () => { server: TestServer; town: Town }) {
  describe('the report', () => {
    let town: Town;
    let first, second, relabelled, third;
    const path = (query = {}, format = '') => withQuery(`${BASE}/report${format}`, { namespace: 'bank', ...query });
    const isAssessed = async () => !(await town.admin.get(`${BASE}/revisions`)).items.some((it) => it.assessing);
    const rowsFrom = async (from, query?) =>
      (await town.admin.get(path(query))).connections.filter((it) => it.from === from);

    beforeAll(async () => {
      ({ town } = world());
      await town.update(...inventory({}));
      first = await town.merge(town.admin, TITLE, doors(partners(443), shop(80), outside('192.0.2.0/25')));
      second = await town.merge(town.admin, 'More', doors(shop(80, 81), outside('192.0.2.0/25'), partners(443)));
      relabelled = await town.update(...inventory({ partner: 'yes' }));
      await town.merge(town.admin, 'Less', doors(partners(443), outside('192.0.2.0/25'), shop(81)));
      third = await town.merge(town.admin, 'Again', doors(partners(443), outside('192.0.2.0/24'), shop(80, 81)));
      await until(isAssessed, 'the assessments');
    });

    it('dates a flow by the relabelling that opened it, and names the change that wrote its rule', async () => {
      const written = { kind: 'approved', change: { id: first.id, authors: ['admin'], approvers: ['reviewer'] } };
      expect(await rowsFrom('fund/trader')).toMatchObject([
        {
          direction: 'in',
          ports: { TCP: '443' },
          egress: [{ tier: 'default' }],
          ingress: [{ policy: 'NetworkPolicy/bank/doors', rule: 'ingress[0]', written }],
          since: { revision: relabelled, kind: 'inventory' },
        },
      ]);
      const flow = ['--cluster', 'town', '--from', 'fund/trader', '--to', 'bank/safe', '--port', '443'];
      expect((await town.admin.cli('blame', ...flow)).stdout).toMatch(
        /an inventory update[^]*Deciding ingress rule: NetworkPolicy\/bank\/doors[^]*Let <b>partners[^]*approved by reviewer/,
      );
    });

    it('dates each port by its last opening, and a range by when all of it was open', async () => {
      const dates = async (from) => (await rowsFrom(from)).map(({ ports, since }) => [ports.TCP, since.change?.id]);
      // Port 81 was open like every other before the first change closed it.
      expect(await dates('shop/web')).toEqual([
        ['80', third.id],
        ['81', second.id],
      ]);
      expect(await dates('192.0.2.0/24')).toEqual([['22', third.id]]);
    });

    it('says what was adopted, and that it may have been open for longer', async () => {
      const { connections } = await town.admin.get(path({ namespace: 'shop', direction: 'within', revision: 3 }));
      expect(connections.find(({ to }) => to === 'shop/db')).toMatchObject({
        ingress: [{ written: { kind: 'adopted' } }],
        since: { revision: 2, orEarlier: true },
      });
    });

    it('looks back to a time in any zone, and refuses one of which nothing is known', async () => {
      const { at } = await town.admin.get(`${BASE}/revisions/${second.revision}`);
      const inTokyo = new Date(Date.parse(at) + 9 * 3_600_000).toISOString().replace('Z', '+09:00');
      expect(await town.admin.get(path({ at: inTokyo }))).toMatchObject({ revision: second.revision, at });
      expect(await rowsFrom('fund/trader', { at })).toEqual([]);
      const latest = await town.admin.get(path());
      expect((await town.admin.get(path({ at: latest.at.slice(0, 10) }))).connections).toEqual(latest.connections);

      const refusal = async (query) => JSON.stringify((await town.admin.request('GET', path(query))).body);
      expect(await refusal({ at: '2001-02-03' })).toMatch(
        /no record of town at 2001-02-03 23:59:59 UTC: it was created/,
      );
      expect(await refusal({ at: '2999-01-01' })).toContain('in the future');
      expect(await refusal({ at: '2026-03-01T09:00:00' })).toContain('Must be a date or a time');
      expect(await refusal({ revision: 2 })).toContain('has no namespace');
    });

    it('says in every format that it is cut, and keeps a title as text', async () => {
      const printed = async (format, ...more) =>
        (await town.admin.cli('report', '--cluster', 'town', '-n', 'bank', '-o', format, ...more)).stdout;
      const [text, csv, html] = await Promise.all(['text', 'csv', 'html'].map((it) => printed(it, '--limit', '1')));
      for (const output of [text, csv, html]) expect(output).toMatch(/This report is cut: it lists 1 of \d+ pairs/);
      expect(csv).toContain(`,'${TITLE},admin,reviewer,`);
      expect(html).toContain('Let &#60;b&#62;partners');
      expect(html).not.toContain('<b>');
    });

    it('gives only bounds, and says so, when there is no time to search', async () => {
      const report = await town.admin.get(path({ searchSeconds: 0, search: 'fund/' }));
      expect(report).toMatchObject({ searchUnfinished: true, total: 1, truncated: false });
      expect(report.connections[0].since).toMatchObject({ revision: relabelled, orEarlier: true });
    });

    it("tells a tenant of its own namespaces, and nothing of another's rule or change", async () => {
      expect((await town.shop.request('GET', path())).status).toBe(403);
      await town.merge(town.admin, 'Split', doors(shop(90), shop(91), shop(92)));
      await town.merge(town.shop, 'Go out', np('shop', 'locked', { policyTypes: ['Egress'], egress: [{}] }));
      const report = await town.shop.get(path({ namespace: 'shop', search: 'bank/' }));
      expect(report.connections.filter(({ from }) => from === 'shop/web')).toMatchObject([
        {
          ports: { TCP: '90-92' },
          egress: [{ policy: 'NetworkPolicy/shop/locked', written: { change: { title: 'Go out' } } }],
        },
      ]);
      expect(report.connections[0].ingress).toEqual([{ direction: 'ingress', tier: 'network', outcome: 'allow' }]);
    });

    it('names an emergency merge as one', async () => {
      const { id } = await town.submit(town.admin, 'Now', doors(shop(80), shop(9000)));
      await town.admin.post(`/changes/${id}/emergency-merge`, { reason: 'An outage' });
      await town.settled(id, (status) => status === 'merged');
      const origin = { kind: 'emergency', change: { id, emergencyBy: 'admin', approvers: [] } };
      expect((await rowsFrom('shop/web')).find(({ ports }) => ports.TCP === '9000')).toMatchObject({
        ingress: [{ written: origin }],
        since: origin,
      });
    });

    it('dates what an update opened for a newcomer without a search, and what it opened to the outside', async () => {
      const exit = { podSelector: labelled({ exit: 'yes' }), policyTypes: ['Egress'] };
      await town.merge(
        town.admin,
        'Exit',
        np('bank', 'exit', { ...exit, egress: [{ to: outside('192.0.2.0/24').from }] }),
      );
      const arrived = await town.update(...inventory({}), deployment('shop', 'till'));
      const others = inventory({}).filter(({ metadata }) => metadata.name !== 'safe');
      const labelledAt = await town.update(
        ...others,
        deployment('shop', 'till'),
        deployment('bank', 'safe', { exit: 'yes' }),
      );
      await until(isAssessed, 'the assessments');
      const [newcomer] = await rowsFrom('shop/till', { searchSeconds: 0 });
      expect([newcomer.since.revision, newcomer.since.orEarlier]).toEqual([arrived, undefined]);
      expect(await rowsFrom('bank/safe')).toMatchObject([{ to: '192.0.2.0/24', since: { revision: labelledAt } }]);
    });

    it('keeps the date of a workload whose id changes as a namesake of another kind comes and goes', async () => {
      const safe = deployment('bank', 'safe');
      const dates = async (...more) => {
        const revision = await town.update(...inventory({ partner: 'yes' }), deployment('shop', 'till'), ...more);
        await until(isAssessed, 'the assessments');
        const rows = (await rowsFrom('shop/web')).filter(({ ports }) => ports.TCP === '9000');
        return { revision, ...Object.fromEntries(rows.map(({ to, since }) => [to, since])) };
      };
      const { 'bank/safe': since } = await dates();
      expect(since.kind).toBe('emergency');
      const both = await dates({ ...safe, kind: 'StatefulSet' });
      expect(both['bank/Deployment/safe']).toEqual(since);
      expect(both['bank/StatefulSet/safe']).toMatchObject({ revision: both.revision, kind: 'inventory' });
      expect((await dates())['bank/safe']).toEqual(since);
    });

    it("names no approver for an automatic merge, another owner's rule or the end of a grant", async () => {
      const [closed, web] = [policy('shop/closed', undefined), policy('shop/web', 'web', { from: ['blog', 80] })];
      const settings = { review: { autoMerge: true, autoExpire: true } };
      const cluster = await reportingCluster(world().server, { policies: [closed, web], settings });
      const { admin, path: base } = cluster;
      const db = policy('shop/db', 'db', { from: ['shop/web', 5432] });
      await cluster.submit(cluster.shopDev, [db]);
      const expiresAt = new Date(Date.now() + 3_600_000).toISOString();
      await cluster.merge(admin, [policy('shop/web', 'web', { from: ['blog', 81] })], { expiresAt });
      const [grant] = (await admin.get(`${base}/grants`)).items;
      await admin.post(`/grants/${grant.id}/revoke`, {});
      await cluster.report(closed, web, db, marked(policy('shop/chart', 'db', { from: ['blog', 82] }), MARKS.helm));

      const rows = await until(async () => {
        const { connections } = await admin.get(`${base}/report?namespace=shop`);
        const found = ['5432', '80', '82'].map((port) => connections.find(({ ports }) => ports.TCP === port));
        return found.every(Boolean) && found;
      }, 'all three rules');
      const told = ({ kind, change }) => [kind, change?.approvers ?? [], change?.ends];
      const origins = [
        ['auto-merged', [], undefined],
        ['grant-ended', [], grant.id],
        ['other-owner', [], undefined],
      ];
      expect(rows.map(({ ingress }) => told(ingress[0].written))).toEqual(origins);
      expect(rows.map(({ since }) => told(since))).toEqual(origins);
    });

    it('has rules but no approvers on files', async () => {
      const dir = await tempDir({ 'all.yaml': yamlOf(...inventory({ partner: 'yes' }), doors(partners(443))) });
      const [row] = (await town.admin.json('report', '-f', dir, '-n', 'bank')).connections;
      expect(row).toMatchObject({ from: 'fund/trader', ingress: [{ rule: 'ingress[0]' }] });
      expect([row.since, row.ingress[0].written]).toEqual([undefined, undefined]);
    });
  });
}
