import { join } from 'node:path';
import { expect, it } from 'vitest';
import { anp, app, banp, CLUSTER, networks, np, pods, to, yamlOf } from '../libs/checks/testing/cluster.ts';
import { runCli, tempDir } from './support/index.ts';

const cut = banp({ egress: [to('Deny', networks('0.0.0.0/0'))] });
const dir = await tempDir({
  'inventory.yaml': yamlOf(CLUSTER),
  'cut.yaml': yamlOf([cut]),
  'closed.yaml': yamlOf([np('closed')]),
  'export.yaml': yamlOf([
    np('export', { ingress: [{ from: [{ namespaceSelector: {}, podSelector: app('export') }] }] }, 'bank'),
  ]),
  'tight.yaml': yamlOf([
    anp('first', 40, { egress: [to('Allow', pods({}, app('later')))] }),
    anp('second', 41, { egress: [to('Deny', pods({}, {}))] }),
  ]),
  'crowded.yaml': yamlOf([anp('first', 40), anp('second', 42)]),
  'lenient.yaml': 'severities:\n  lifeline-cut: warning\n  cidr-covers-pods: off\nlabels:\n  - {key: app, on: pod}\n',
  'wrong.yaml': 'minimumGap: 2\nseverities:\n  priority-range: info\nbnad: {}\n',
  'guarantees.yaml': 'guarantees:\n  - {name: apart, expect: never, from: {namespace: shop}, to: {namespace: bank}}\n',
});
const run = (line) => runCli(line.split(' ').map((word) => (word.endsWith('.yaml') ? join(dir, word) : word)));

it('prints the workloads that lose DNS and the rule that mends it, and exits 1', async () => {
  const { code, stdout } = await run('lint -f inventory.yaml -f cut.yaml');
  expect(code).toBe(1);
  expect(stdout).toMatch(/cut\.yaml:11[^]*shop\/db and shop\/web[^]*name: allow-dns/);
});

it('exits 0 on warnings, and reads off and on in settings as words', async () => {
  const { code, stdout } = await run('lint -f inventory.yaml -f cut.yaml --config lenient.yaml -o json');
  expect(code).toBe(0);
  expect(JSON.parse(stdout).findings).toMatchObject([{ severity: 'warning' }, { severity: 'warning' }]);
});

it('reports only what is new since old policies that come without an inventory', async () => {
  const { code, stdout } = await run('lint -f inventory.yaml -f cut.yaml -f closed.yaml --before cut.yaml -o json');
  expect(code).toBe(0);
  expect(JSON.parse(stdout).findings).toMatchObject([{ rule: 'first-policy-isolates', line: 7 }]);
});

it('proves guarantees from a file', async () => {
  const { code, stdout } = await run('lint -f inventory.yaml -f closed.yaml --guarantees guarantees.yaml');
  expect(code).toBe(1);
  expect(stdout).toContain('The guarantee apart is broken: shop/db can reach bank/ledger');
});

it('proves them for any pod, where the pods of today show nothing', async () => {
  const line = 'lint -f inventory.yaml -f export.yaml --guarantees guarantees.yaml';
  expect((await run(line)).code).toBe(0);
  const { code, stdout } = await run(`${line} --any-pod`);
  expect(code).toBe(1);
  expect(stdout).toContain('a pod with app=export in shop -> a pod in bank');
  expect(await run('lint -f inventory.yaml --any-pod')).toMatchObject({ code: 2 });
});

it('writes SARIF whose results point at their rules and lines', async () => {
  const [{ tool, results }] = JSON.parse((await run('lint -f inventory.yaml -f cut.yaml -o sarif')).stdout).runs;
  expect(tool.driver.rules[results[0].ruleIndex].id).toBe('lifeline-cut');
  expect(results[0]).toMatchObject({
    level: 'error',
    locations: [{ physicalLocation: { region: { startLine: 11 } } }],
  });
});

it('refuses bad settings with the file, line and field of each fault', async () => {
  const { code, stderr } = await run('lint -f inventory.yaml --config wrong.yaml');
  expect(code).toBe(2);
  expect(stderr).toContain('wrong.yaml:3: severities.priority-range: This check is never waived');
  expect(stderr).toContain('wrong.yaml:4: bnad: There is no such field');
});

it('says when the input is too little to check', async () => {
  expect((await run('lint -f cut.yaml')).stderr).toContain('no pods or workloads');
});

it('proves a renumbering for any pod, so it needs no workloads', async () => {
  const { code, stdout, stderr } = await run('priorities -f tight.yaml --renumber');
  expect(code).toBe(0);
  expect(stderr).not.toContain('no pods or workloads');
  expect(stdout).toMatch(/second +41 +42[^]*nothing opens or closes for any pod/);
});

it('maps priorities, and makes room where there is none', async () => {
  expect((await run('priorities -f inventory.yaml -f crowded.yaml')).stdout).toMatch(/0-38 +free\n40 +used/);
  const { stdout } = await run('priorities -f inventory.yaml -f crowded.yaml --after first -o yaml');
  expect(stdout).toMatch(/name: second[^]*priority: 44/);
});
