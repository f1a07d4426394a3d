import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startServer, tempDir, type TestServer } from '../support/index.ts';
import { anp, BASE, foundTown, inNamespace, labelled, np, paymentsIngress, type Town, withQuery } from './town.ts';

let server: TestServer;
let town: Town;

beforeAll(async () => {
  server = await startServer();
  town = await foundTown(server);
  await town.merge(town.payments, 'Let the shop pay', paymentsIngress(inNamespace('shop')));
});
afterAll(() => server.stop());

const cellOf = ({ from, to, cells }, source, destination) =>
  cells[from.names.indexOf(source)][to.names.indexOf(destination)];

describe('--cluster', () => {
  it.each([
    ['trace --from shop/web --to service:payments/api --port 443', 1],
    ['trace --from payments/api --to shop/web --port 80 -o json', 0],
    ['matrix', 0],
    ['matrix -n payments --port 8443 -o json', 0],
    ['matrix --by namespace -o csv', 0],
    ['matrix --count', 0],
    ['explain shop/db', 0],
    ['ovn -o json', 0],
    ['priorities', 0],
    ['priorities --after monitoring -o json', 0],
  ])('prints what the files give: %s', async (line, code) => {
    const args = line.split(' ');
    const [offline, online] = await Promise.all([
      town.admin.cli(...args, '-f', town.dir),
      town.admin.cli(...args, '--cluster', 'town', '--revision', '2'),
    ]);
    const read = ({ stdout }) => (line.endsWith('json') ? JSON.parse(stdout) : stdout);
    expect([offline.code, online.code]).toEqual([code, code]);
    expect(read(online)).toEqual(read(offline));
  });

  it('finds what lint finds in the files, but for the places', async () => {
    const placeless = ({ findings }) => findings.map(({ file: _file, line: _line, ...finding }) => finding);
    const byFingerprint = (result) => placeless(result).sort((a, b) => a.fingerprint.localeCompare(b.fingerprint));
    const online = await town.admin.json('lint', '--cluster', 'town', '--revision', '2');
    expect(online.findings.map(({ rule }) => rule)).toContain('ovn-departure');
    expect(byFingerprint(online)).toEqual(byFingerprint(await town.admin.json('lint', '-f', town.dir)));
    expect(await town.admin.json('lint', '--cluster', 'town', '--before', '3')).toEqual({
      findings: [],
      caveats: [{ code: 'unseen-lifeline', message: expect.stringContaining('cluster DNS') }],
    });
  });

  it('judges probes at the last revision', async () => {
    const flow = { from: 'shop/web', to: 'payments/api', protocol: 'TCP', port: 8443 };
    const dir = await tempDir({
      'probes.json': JSON.stringify([
        { ...flow, verdict: 'allow' },
        { ...flow, port: 22, verdict: 'allow' },
      ]),
    });
    const { code, stdout } = await town.shop.cli('trace', '--cluster', 'town', '--probes', `${dir}/probes.json`);
    expect([code, stdout]).toEqual([1, expect.stringContaining('2 probes, 1 wrong')]);
  });

  it('compares two revisions, either way round', async () => {
    const pairs = (connections) => connections.map(({ from, to, ports }) => `${from} ${to} ${ports.TCP}`);
    const forwards = await town.admin.json('diff', '--cluster', 'town');
    const backwards = await town.admin.json('diff', '--cluster', 'town', '--before', '3', '--after', '2');
    expect(pairs(forwards.opened)).toContain('shop/web payments/api 8443');
    expect([forwards.closed, backwards.opened]).toEqual([[], []]);
    expect(pairs(backwards.closed)).toEqual(pairs(forwards.opened));
  });

  it.each([
    ['matrix --cluster town --revision 99', 'has no revision 99'],
    ['matrix --cluster town --from shop/wbe', 'Did you mean shop/web?'],
    ['matrix --cluster town -f x', 'cannot be used with'],
    ['matrix --revision 2 -f x', '--revision needs --cluster'],
    ['diff --cluster town --before main', "one revision's number"],
  ])('refuses %s', async (line, complaint) => {
    expect(await town.admin.cli(...line.split(' '))).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(complaint),
    });
  });
});

describe('traces that arrive together', () => {
  it('each get their own answer, as their own caller may see it', async () => {
    const asked = [town.admin, town.shop].flatMap((caller) =>
      ['payments/api&port=8443', 'shop/nothing&port=80', 'payments/api&port=22'].map(async (rest) => {
        const { status, body } = await caller.request('GET', `${BASE}/trace?from=shop/web&to=${rest}`);
        return [status, body.verdict, body.ingress?.policy];
      }),
    );
    const policy = 'NetworkPolicy/payments/canary-ingress';
    expect(await Promise.all(asked)).toEqual([
      [200, 'allow', policy],
      [404, undefined, undefined],
      [200, 'deny', policy],
      [200, 'allow', undefined],
      [404, undefined, undefined],
      [200, 'deny', undefined],
    ]);
  });
});

describe('the matrix', () => {
  it.each(['workload', 'namespace'])('is the same in small pages, by %s', async (by) => {
    const items = [];
    for (let cursor = '', more = true; more; more = Boolean(cursor)) {
      const page = await town.admin.get(withQuery(`${BASE}/matrix`, { by, limit: 3, cursor }));
      items.push(...page.items);
      cursor = page.nextCursor;
    }
    expect(items.length).toBeGreaterThan(9);
    expect(items).toEqual((await town.admin.get(`${BASE}/matrix?by=${by}&limit=1000`)).items);
  });

  it('sums up namespaces with their deciding tier', async () => {
    const map = await town.admin.get(`${BASE}/matrix/heat-map`);
    expect(map.from.names).toEqual(['monitoring', 'payments', 'shop', 'vault-canary', '(nodes)', '(outside)']);
    expect(cellOf(map, 'monitoring', 'payments')).toEqual({
      verdict: 'all',
      tier: 'admin',
      pairs: 2,
      allowed: 2,
      uncertain: 0,
    });
    expect(cellOf(map, 'shop', 'vault-canary')).toMatchObject({ verdict: 'none', tier: 'network' });
    expect(cellOf(map, '(outside)', 'payments')).toEqual({ verdict: 'some', tier: 'network' });
    expect(cellOf(map, '(nodes)', '(outside)')).toBeNull();

    const narrow = await town.admin.get(`${BASE}/matrix/heat-map?port=22&fromSearch=MON&toOffset=1&size=2`);
    expect(narrow).toMatchObject({
      from: { names: ['monitoring'], total: 1 },
      to: { names: ['payments', 'shop'], total: 6 },
    });
    expect(narrow.cells).toMatchObject([[{ verdict: 'none' }, { verdict: 'some', tier: 'default' }]]);
  });

  it('opens a cell into its pairs, denied ones too', async () => {
    const grid = await town.shop.get(`${BASE}/matrix/pairs?from=payments&to=shop`);
    expect(cellOf(grid, 'payments/api', 'shop/db')).toEqual({ verdict: 'deny', tier: 'network', ports: {} });
    expect(cellOf(grid, 'payments/api', 'shop/web')).toMatchObject({ verdict: 'allow', ports: { TCP: '1-65535' } });
    const outside = await town.shop.get(`${BASE}/matrix/pairs?from=shop&to=(outside)`);
    expect(outside.to.names).toEqual(['0.0.0.0/0', '::/0']);
  });
});

describe('what a revision holds', () => {
  const ids = async (caller, path) =>
    (await caller.get(`${BASE}/${path}`)).items.map((it) => it.id ?? it.name ?? it.policy);

  it('is searched and paged', async () => {
    expect(await ids(town.admin, 'endpoints?search=pay')).toEqual(['payments/api', 'payments/ledger']);
    const { nextCursor } = await town.admin.get(`${BASE}/namespaces?limit=3`);
    expect(await ids(town.admin, `namespaces?cursor=${nextCursor}`)).toEqual(['vault-canary']);
    expect((await town.admin.get(`${BASE}/labels?namespace=shop`)).pod).toEqual([
      { key: 'app', values: ['db', 'web'], truncated: false },
    ]);
  });

  it('shows a tenant its own, what is offered and what connects', async () => {
    expect(await ids(town.shop, 'namespaces')).toEqual(['monitoring', 'payments', 'shop']);
    expect(await ids(town.shop, 'services')).toEqual(['service:payments/api', 'service:payments/bank']);
    expect((await town.shop.get(`${BASE}/endpoints?search=ledger`)).items).toEqual([
      { id: 'payments/ledger', kind: 'Workload', pods: [] },
    ]);
    expect(await ids(town.shop, 'board')).toEqual(['NetworkPolicy/shop/db-from-web']);
  });

  it('puts the policies in words, in tier order, and finds the OVN objects of one', async () => {
    const { items } = await town.admin.get(`${BASE}/board`);
    expect(items.map(({ priority }) => priority).slice(0, 3)).toEqual([30, 40, undefined]);
    expect(items[0].subject).toMatchObject({
      words: 'all pods in namespaces labelled env=prod',
      selects: { count: 4 },
    });
    const { acls } = await town.admin.get(`${BASE}/ovn?policy=AdminNetworkPolicy/monitoring`);
    expect(acls.map(({ action }) => action)).toEqual(['allow-related']);
  });

  it("shows a team its workloads' exposure and the rules that bind it", async () => {
    expect(await town.shop.get(`${BASE}/tenants/shop/team`)).toMatchObject({
      workloads: [
        { id: 'shop/db', isolated: ['ingress'], exposure: 'other-namespaces', reachedBy: { team: 1, others: 1 } },
        { id: 'shop/web', isolated: [], exposure: 'internet' },
      ],
      policies: ['NetworkPolicy/shop/db-from-web'],
      adminRules: [{ policy: 'AdminNetworkPolicy/monitoring', rule: 'scrape', action: 'Allow' }],
    });
    expect((await town.shop.request('GET', `${BASE}/tenants/payments/team`)).status).toBe(404);
  });

  it('counts a priority that an open change asks for as taken', async () => {
    const rules = { ingress: [{ action: 'Deny', from: [{ namespaces: labelled({ env: 'test' }) }] }] };
    const { id } = await town.submit(town.admin, 'Keep tests out', anp('no-tests', 35, { env: 'prod' }, rules));
    const map = await town.admin.get(`${BASE}/priorities`);
    expect(map.proposed).toMatchObject([{ change: id, priority: 35, clashes: [] }]);
    expect(map.free.filter((value) => value > 30 && value < 40)).toEqual([32, 33, 37, 38]);
    expect((await town.admin.get(`${BASE}/priorities?revision=2`)).proposed).toEqual([]);
    expect((await town.admin.request('GET', `${BASE}/priorities/slot`)).status).toBe(400);
  });
});

describe('guarantees', () => {
  const add = async (caller, ...guarantees) =>
    caller.cli(
      'guarantee',
      'add',
      '--cluster',
      'town',
      '-f',
      `${await tempDir({ 'g.json': JSON.stringify({ guarantees }) })}/g.json`,
    );
  const never = (name, from, to) => ({ name, expect: 'never', from, to });
  const db = { namespace: 'shop', podSelector: labelled({ app: 'db' }) };

  it('are stated, proved with a breach and its trace, and removed', async () => {
    const apart = never('apart', { namespace: 'shop' }, { namespace: 'payments' });
    expect((await add(town.admin, apart, never('sealed', {}, { namespace: 'vault-canary' }))).stdout).toMatch(
      /apart +broken \(4 pairs\).*\nsealed +holds/,
    );
    const shown = await town.admin.cli('guarantee', 'show', 'apart', '--cluster', 'town');
    expect([shown.code, shown.stdout]).toEqual([1, expect.stringContaining('NetworkPolicy/payments/canary-ingress')]);
    expect((await town.admin.get(`${BASE}/overview`)).guarantees).toMatchObject({ holds: 1, broken: 1 });
    expect((await town.shop.get(`${BASE}/guarantees`)).items).toEqual([]);

    await town.admin.json('guarantee', 'remove', 'apart', '--cluster', 'town');
    expect((await town.admin.cli('guarantee', 'list', '--cluster', 'town')).code).toBe(0);
  });

  it("of a tenant's hold up another's change only if they held before it", async () => {
    const [payments, web] = [{ namespace: 'payments' }, { namespace: 'shop', podSelector: labelled({ app: 'web' }) }];
    const opening = np('payments', 'out', { policyTypes: ['Egress'], egress: [{ to: [inNamespace('shop')] }] });
    const severityUnder = async (guarantee) => {
      expect((await add(town.shop, guarantee)).code).toBe(0);
      const files = [{ name: 'out.json', content: JSON.stringify(opening) }];
      const { findings } = await town.payments.post(`${BASE}/dry-run`, { files });
      return findings.filter(({ rule }) => rule === 'guarantee-broken').map(({ severity }) => severity);
    };
    expect(await severityUnder({ ...never('quiet', payments, web), ports: { UDP: '53' } })).toEqual(['error']);
    expect(await severityUnder(never('quiet', payments, web))).toEqual(['warning']);
  });

  it("of a tenant's cannot ask about another's labels", async () => {
    const { code, stderr } = await add(town.shop, never('probe', { namespaceSelector: labelled({ env: 'prod' }) }, db));
    expect([code, stderr]).toEqual([2, expect.stringContaining('guarantee-beyond-tenant')]);
  });
});
