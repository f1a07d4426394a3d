import { describe, expect, it } from 'vitest';
import { anp, banp, cnp, everyone, np, pod, yamlOf } from '../../libs/manifests/testing/objects.ts';
import { runCli } from '../support/index.ts';

const running = (app, podIP) =>
  pod(app, { metadata: { labels: { app } }, spec: { nodeName: 'worker' }, status: { podIP } });
const pods = [running('web', '10.128.0.5'), running('db', '10.128.0.6')];
const onPort = (action, port) => ({ action, from: [everyone], ports: [{ portNumber: { port } }] });
// More rules than one ClusterNetworkPolicy takes, whose order matters across the split.
const rules = [
  ...Array.from({ length: 25 }, (_, i) => onPort(i % 2 ? 'Allow' : 'Pass', 8000 + i)),
  onPort('Deny', 8001),
];
const policies = [anp({ ingress: rules }), banp({ ingress: [{ action: 'Deny', from: [everyone] }] })];
const run = (args, ...objects) => runCli([...args, '-f', '-'], { input: yamlOf(...objects) });

describe('tierline ovn', () => {
  it('shows the ACLs of each rule, how to find them, and what is not installed', async () => {
    const { code, stdout } = await run(['ovn'], ...pods, ...policies, anp({ priority: 600 }, { name: 'late' }));
    expect(code).toBe(0);
    expect(stdout).toContain('27 ACLs, 27 address sets, 2 port groups');
    expect(stdout).toMatch(/ingress\[25\]\n +tier 1 {2}28975 {2}drop .*tcp.dst==8001\n.*\n +ovn-nbctl find .*"25"/);
    expect(stdout).toContain('AdminNetworkPolicy/late  not installed');
  });

  it('gives one node as JSON, and refuses a node that is not there', async () => {
    const { stdout } = await run(['ovn', '--node', 'worker', '-o', 'json'], ...pods, anp({}));
    expect(JSON.parse(stdout)).toMatchObject({ node: 'worker', port_groups: [{ pods: ['shop/db', 'shop/web'] }] });
    const unknown = await run(['ovn', '--node', 'other'], ...pods);
    expect(unknown).toMatchObject({ code: 2, stderr: expect.stringContaining('The nodes are worker') });
  });
});

describe('tierline convert', () => {
  it('converts both ways, with the same connections each time', async () => {
    const others = yamlOf(
      ...pods,
      np({ podSelector: { matchLabels: { app: 'db' } }, ingress: [{ ports: [{ port: 8000 }] }] }),
    );
    const withOthers = (args, text) => runCli([...args, '-f', '-'], { input: `${others}---\n${text}` });
    const there = await withOthers(['convert', '--to', 'cnp'], yamlOf(...policies));
    expect(there).toMatchObject({ code: 0, stdout: expect.stringMatching(/^# Proved: .* 2 workloads/) });
    expect(there.stdout.match(/^kind: .*/gm)).toEqual(Array(3).fill('kind: ClusterNetworkPolicy'));
    expect(there.stderr).toContain('OVN-Kubernetes does not install ClusterNetworkPolicy');

    const back = await withOthers(['convert', '--to', 'anp'], there.stdout);
    const matrix = ['matrix', '--profile', 'kubernetes', '-o', 'json'];
    const [before, after] = await Promise.all(
      [yamlOf(...policies), back.stdout].map((text) => withOthers(matrix, text)),
    );
    expect(before.stdout).toContain('8001');
    expect(after.stdout).toBe(before.stdout);
  });

  it('proves it for any pod, so it needs no workloads', async () => {
    const { stdout } = await run(['convert', '--to', 'cnp', '-o', 'json'], anp({}));
    expect(JSON.parse(stdout)).toMatchObject({ manifests: [cnp({})], proof: { proved: true, workloads: 0 } });
  });

  it('proves that a tie stays as it was', async () => {
    const tied = ['Allow', 'Deny'].map((action) =>
      anp({ ingress: [onPort(action, 80)] }, { name: action.toLowerCase() }),
    );
    expect((await run(['convert', '--to', 'cnp'], ...tied)).stdout).toMatch(/^# Proved: .* for any pod\.\n/);
  });

  it('prints nothing when something cannot be expressed', async () => {
    const result = await run(['convert', '--to', 'anp'], ...pods, banp({}), cnp({ tier: 'Baseline' }));
    expect(result).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('ClusterNetworkPolicy/guard:'),
    });
  });
});
