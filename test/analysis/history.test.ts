import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startServer, type TestServer } from '../support/index.ts';
import { describeReport } from './report.ts';
import {
  anp,
  BASE,
  deployment,
  foundTown,
  inNamespace,
  INVENTORY,
  labelled,
  np,
  paymentsIngress,
  type Town,
} from './town.ts';

let server: TestServer;
let town: Town;
let opened, closed, reopened, arrival;

beforeAll(async () => {
  server = await startServer();
  town = await foundTown(server);
  const prod = { namespaceSelector: labelled({ env: 'prod' }) };
  opened = await town.merge(town.payments, 'Let the shop pay', paymentsIngress(inNamespace('shop')));
  closed = await town.merge(town.shop, '=Lock "web", fully', np('shop', 'locked', { policyTypes: ['Egress'] }));
  await town.merge(town.payments, 'Trust all of prod', paymentsIngress(prod));
  reopened = await town.merge(
    town.shop,
    'Unlock',
    np('shop', 'locked', { policyTypes: ['Egress'], egress: [{ to: [prod] }] }),
  );
  await town.merge(town.admin, 'Elsewhere', np('monitoring', 'closed', { policyTypes: ['Ingress'] }));
  arrival = await town.update(...INVENTORY, deployment('shop', 'cart'));
});
afterAll(() => server.stop());

const PAYING = ['--from', 'shop/web', '--to', 'payments/api', '--port', '8443'];
const blame = (caller, ...args) => caller.json('blame', ...args);

describe('blame', () => {
  it('names the last of several flips, with its author and approvers', async () => {
    expect((await blame(town.admin, ...PAYING)).flip).toMatchObject({
      was: 'deny',
      revision: {
        number: reopened.revision,
        change: { id: reopened.id, authors: ['shop-dev'], approvers: ['reviewer'] },
      },
      before: { egress: { policy: 'NetworkPolicy/shop/locked' } },
    });
    expect((await town.shop.cli('blame', ...PAYING)).stdout).toMatch(
      /change \d+, "Unlock"\n.*\n +Written by +shop-dev\n +Approved by +reviewer/,
    );
  });

  it('looks back from any revision, past edits that changed no verdict', async () => {
    const from = async (revision) =>
      (await blame(town.admin, ...PAYING, '--revision', `${revision}`)).flip.revision.number;
    expect(await from(reopened.revision - 1)).toBe(closed.revision);
    expect(await from(closed.revision - 1)).toBe(opened.revision);
  });

  it('follows a Service and an address to their pods', async () => {
    const { flip } = await town.admin.get(`${BASE}/blame?from=10.128.0.10&to=service:payments/api&port=443`);
    expect(flip.revision.number).toBe(reopened.revision);
  });

  it('says so when an end did not exist before', async () => {
    const { flip } = await town.admin.get(`${BASE}/blame?from=shop/cart&to=payments/api&port=8443`);
    expect(flip).toMatchObject({ was: 'absent', revision: { number: arrival, cause: 'inventory', by: 'admin' } });
  });

  it('says so when nothing ever changed the verdict', async () => {
    const answer = await town.admin.get(`${BASE}/blame?from=192.0.2.1&to=192.0.2.2&port=80`);
    expect(Object.keys(answer)).toEqual(['revision', 'trace', 'rules']);
  });

  it("tells a tenant when another's change did it, and no more", async () => {
    const { flip } = await blame(town.shop, ...PAYING, '--revision', `${opened.revision}`);
    expect(flip.revision).toEqual({
      number: opened.revision,
      cause: 'merge',
      at: expect.any(String),
      assessing: false,
    });
  });

  it('names an inventory update that relabelled a namespace', async () => {
    const relabelled = INVENTORY.map((it) =>
      it.metadata.name === 'shop' ? { ...it, metadata: { name: 'shop' } } : it,
    );
    const revision = await town.update(...relabelled);
    expect(await blame(town.admin, ...PAYING)).toMatchObject({
      flip: { was: 'allow', revision: { number: revision, cause: 'inventory' } },
      rules: [
        {
          policy: 'NetworkPolicy/payments/canary-ingress',
          outcome: 'implicit-deny',
          written: { revision: 2, kind: 'adopted' },
        },
      ],
    });
  });
});

describe('revisions', () => {
  it('are listed and shown', async () => {
    const { items } = await town.admin.json('revision', 'list', '--cluster', 'town');
    expect(items.at(-1)).toMatchObject({ number: 1, cause: 'created' });
    const { stdout } = await town.admin.cli('revision', 'show', `${opened.revision}`, '--cluster', 'town');
    expect(stdout).toMatch(/Let the shop pay[^]*shop\/web -> payments\/api/);
  });
});

describe('a search of a list', () => {
  const found = async (caller, path, field) => (await caller.get(path)).items.map((item) => item[field]);

  it('takes its text as text, in any case', async () => {
    expect(await found(town.admin, '/users?search=-DEV', 'name')).toEqual(['payments-dev', 'shop-dev']);
    expect(await found(town.admin, '/tokens?search=review', 'user')).toEqual(['reviewer']);
    expect(await found(town.admin, `${BASE}/changes?search=lock`, 'id')).toEqual([reopened.id, closed.id]);
    expect(await found(town.admin, `${BASE}/changes?search=%23${opened.id}`, 'id')).toEqual([opened.id]);
    for (const text of ['%25', '_', '%5C'])
      expect(await found(town.admin, `/users?search=${text}`, 'name')).toEqual([]);
  });

  it('does not let a tenant guess at a title that is hidden from it', async () => {
    expect(await found(town.payments, `${BASE}/changes`, 'id')).toContain(closed.id);
    expect(await found(town.payments, `${BASE}/changes?search=lock`, 'id')).toEqual([]);
  });
});

describe('the audit trail', () => {
  const summaries = async (caller, query) => (await caller.get(`/audit?${query}`)).items.map(({ summary }) => summary);

  it('is filtered by change, actor, type, cluster and time', async () => {
    expect(await summaries(town.admin, `change=${opened.id}&type=ChangeSubmitted,PoliciesMerged`)).toEqual([
      `Merged change ${opened.id} "Let the shop pay" as revision 3: written by payments-dev, approved by reviewer`,
      `Submitted change ${opened.id} "Let the shop pay"`,
    ]);
    expect(await summaries(town.admin, 'actor=shop-dev&cluster=town')).toHaveLength(2);
    await town.admin.post('/clusters', { name: 'elsewhere' });
    expect(await summaries(town.admin, 'cluster=elsewhere')).toEqual(['Created cluster elsewhere']);
    const { items } = await town.admin.json('audit');
    const { at } = items.find(({ type }) => type === 'PoliciesAdopted');
    const [since, until] = await Promise.all(
      ['since', 'until'].map((bound) => summaries(town.admin, `${bound}=${at}&limit=1000`)),
    );
    expect([...since, ...until]).toEqual(items.map(({ summary }) => summary));
    expect(until[0]).toBe('Created cluster town');
  });

  it('says which gate was loosened', async () => {
    await town.admin.patch(`${BASE}/settings`, {
      review: { autoMerge: true },
      checks: { severities: { 'lifeline-cut': 'off' } },
    });
    expect(await summaries(town.admin, 'type=SettingsUpdated')).toEqual([
      'Changed the settings: checks.severities.lifeline-cut from unset to "off"; review.autoMerge from false to true',
    ]);
  });

  it('shows a member its own tenant and changes, page by page', async () => {
    const first = await town.shop.get('/audit?limit=2');
    const all = [...first.items, ...(await town.shop.get(`/audit?cursor=${first.nextCursor}`)).items];
    expect(all).toEqual((await town.shop.get('/audit')).items);
    expect(new Set(all.map(({ change }) => change))).toEqual(new Set([closed.id, reopened.id, undefined]));
    expect(all.at(-1).summary).toBe('Created tenant shop, which owns shop');
  });

  it('is exported as CSV and JSON lines, with no secret', async () => {
    const filter = ['--change', `${closed.id}`, '--type', 'ChangeSubmitted'];
    expect((await town.admin.cli('audit', ...filter, '-o', 'csv')).stdout.split('\r\n')).toEqual([
      'position,at,actor,type,cluster,change,revision,summary',
      expect.stringContaining(
        `,shop-dev,ChangeSubmitted,town,${closed.id},,"Submitted change ${closed.id} ""=Lock ""web"", fully"""`,
      ),
      '',
    ]);
    const { stdout } = await town.admin.cli('audit', '-o', 'jsonl');
    expect(
      stdout
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line).type),
    ).toContain('TokenIssued');
    expect(stdout).not.toContain(town.shop.token);
    expect(stdout).not.toMatch(/[\da-f]{64}/);
  });
});

it("shows what closes between a workload's replicas, but not to another tenant", async () => {
  await town.update(...INVENTORY, { ...deployment('shop', 'queue'), kind: 'StatefulSet' });
  const change = await town.merge(
    town.shop,
    'Seal the queue',
    np('shop', 'queue', { podSelector: labelled({ app: 'queue' }), policyTypes: ['Ingress', 'Egress'] }),
  );
  const replicas = { closed: [{ from: 'shop/queue', to: 'shop/queue' }], total: { opened: 0, closed: 1 } };
  expect((await town.shop.json('change', 'show', `${change.id}`)).impact).toMatchObject({ replicas });
  expect(await town.shop.json('diff', '--cluster', 'town')).toMatchObject({ replicas });
  expect((await town.payments.json('diff', '--cluster', 'town')).replicas).toEqual({
    opened: [],
    closed: [],
    total: { opened: 0, closed: 0 },
  });
});

it("shows a tenant an admin's change that only cuts its replicas apart", async () => {
  await town.update(...INVENTORY, { ...deployment('shop', 'cache'), kind: 'StatefulSet' });
  const cache = { pods: { ...inNamespace('shop'), podSelector: labelled({ app: 'cache' }) } };
  const apart = anp('apart', 20, {}, { subject: cache, ingress: [{ name: 'apart', action: 'Deny', from: [cache] }] });
  const { id, impact } = await town.submit(town.admin, 'Keep the caches apart', apart);
  expect(impact.total).toEqual({ opened: 0, closed: 0 });
  expect(await town.shop.get(`/changes/${id}`)).toMatchObject({
    view: 'affected',
    impact: { replicas: { closed: [{ from: 'shop/cache', to: 'shop/cache' }] } },
  });
  expect((await town.payments.request('GET', `/changes/${id}`)).status).toBe(404);
});

it("shows a member the potential on their own side, also beside an admin's policy, and in a comparison", async () => {
  const rule = { from: [{ podSelector: labelled({ app: 'later' }) }], ports: [{ port: 7001 }] };
  const own = np('shop', 'later', { podSelector: labelled({ app: 'unborn' }), ingress: [rule] });
  const others = np('payments', 'hidden', { podSelector: labelled({ app: 'hidden' }) });
  const deny = { name: 'not-there', action: 'Deny', to: [{ namespaces: labelled({ zone: 'hidden' }) }] };
  const subject = { namespaces: inNamespace('shop').namespaceSelector };
  const fence = anp('fence', 40, {}, { subject, egress: [deny] });
  const { id } = await town.merge(town.admin, 'Prepare', own, others, fence);

  const { potential } = (await town.shop.get(`/changes/${id}`)).impact;
  const rules = [...potential.opened, ...potential.closed].map(({ after }) => after.policy);
  expect(new Set(rules)).toEqual(new Set(['NetworkPolicy/shop/later', 'AdminNetworkPolicy/fence']));
  expect(JSON.stringify(potential)).not.toContain('hidden');
  expect(JSON.stringify((await town.admin.get(`/changes/${id}`)).impact.potential)).toContain('hidden');
  expect((await town.shop.json('diff', '--cluster', 'town')).potential).toEqual(potential);
});

describeReport(() => ({ server, town }));
