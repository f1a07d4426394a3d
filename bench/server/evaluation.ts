import { adminChange } from '../changes.ts';
import { networkPolicy } from '../cluster.ts';
import { duration, report } from '../measure.ts';
import { atRest, type BenchCluster, evaluated, merge, reaching } from './cluster.ts';
import type { Deployment } from './deployment.ts';
import { cpuDuring, describeTimes, elapsed } from './load.ts';

const TENANT_RUNS = 60;
const ADMIN_RUNS = 5;
const MERGE_EVERY = 4;

const NEIGHBOURS = [{ podSelector: {} }];
const MONITORING = [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'monitoring' } } }];
const DNS = {
  to: [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'kube-system' } } }],
  ports: ['UDP', 'TCP'].map((protocol) => ({ protocol, port: 53 })),
};

/** The workload that each selects, and its rules. Their count has no factor in common with MERGE_EVERY. */
const KINDS: Readonly<Record<string, (run: number) => [role: string | undefined, rules: object]>> = {
  'a port for neighbours': (run) => ['api', { ingress: [{ from: NEIGHBOURS, ports: [{ port: 7000 + run }] }] }],
  'a port for monitoring': (run) => [undefined, { ingress: [{ from: MONITORING, ports: [{ port: 7000 + run }] }] }],
  'a default deny': () => [undefined, { policyTypes: ['Ingress'] }],
  'a new ipBlock': (run) => [
    'worker',
    { policyTypes: ['Egress'], egress: [DNS, { to: [{ ipBlock: { cidr: `198.19.${run}.0/24` } }] }] },
  ],
  'a first egress policy': () => [undefined, { policyTypes: ['Egress'], egress: [DNS, { to: NEIGHBOURS }] }],
};

/** From sending a change until its impact and findings can be read. */
export async function measureEvaluation(deployment: Deployment, cluster: BenchCluster): Promise<void> {
  const { admin, teams } = cluster;
  const times = new Map(Object.keys(KINDS).map((kind) => [kind, [] as number[]]));
  const propose = async (run: number, kind: string): Promise<{ id: number; time: number; mergeable: boolean }> => {
    const { dev, namespace } = teams[run % teams.length]!;
    const start = performance.now();
    const { id, status } = await evaluated(cluster, dev, networkPolicy(namespace, `run-${run}`, ...KINDS[kind]!(run)));
    return { id, time: performance.now() - start, mergeable: status === 'in-review' };
  };
  const kinds = [...times.keys()];
  report("A tenant's change, the first after the import", duration((await propose(0, kinds[0]!)).time));

  const open: number[] = [];
  let merges = 0;
  const cpu = await cpuDuring(deployment, async () => {
    for (let run = 1; run <= TENANT_RUNS; run++) {
      const kind = kinds[run % kinds.length]!;
      const { id, time, mergeable } = await propose(run, kind);
      times.get(kind)!.push(time);
      if (!mergeable || run % MERGE_EVERY !== 0) open.push(id);
      else await merge(cluster, id).then(() => merges++);
    }
    await atRest(cluster);
  });
  report(
    `A tenant's change, ${TENANT_RUNS} with ${merges} merges between`,
    describeTimes([...times.values()].flat(), 0.95),
  );
  for (const [kind, own] of times) report(`  ${kind}`, describeTimes(own, 0.95));
  report('  CPU for each, with its share of merges and re-evaluations', duration(cpu / TENANT_RUNS));

  await measureReevaluation(deployment, cluster, open);

  const adminTimes: number[] = [];
  const adminCpu = await cpuDuring(deployment, async () => {
    for (let run = 0; run <= ADMIN_RUNS; run++) {
      const start = performance.now();
      const { id } = await evaluated(cluster, admin, adminChange());
      adminTimes.push(performance.now() - start);
      await admin.post(`/changes/${id}/withdraw`);
      await mergeElsewhere(cluster, `between-${run}`);
    }
  });
  report("An admin's change, the first after the import", duration(adminTimes.shift()!));
  report(`An admin's change, ${ADMIN_RUNS} with a merge before each`, describeTimes(adminTimes, 0.95));
  report('  CPU for each, with its merge', duration(adminCpu / (ADMIN_RUNS + 1)));
}

/** The same merge with the changes open and with them withdrawn: the difference is what evaluating them costs. */
async function measureReevaluation(deployment: Deployment, cluster: BenchCluster, open: number[]): Promise<void> {
  let wait = 0;
  const withThem = await cpuDuring(deployment, async () => {
    await mergeElsewhere(cluster, 'with-open-changes');
    wait = await elapsed(async () => {
      for (const id of open.toReversed()) await reaching(cluster.admin, id, ({ stale }) => !stale);
    });
  });
  for (const id of open) await cluster.admin.post(`/changes/${id}/withdraw`);
  const without = await cpuDuring(deployment, async () => {
    await mergeElsewhere(cluster, 'without-open-changes');
    for (const id of open) await cluster.admin.get(`/changes/${id}`);
  });
  report(
    `Evaluating ${open.length} open changes again after a merge elsewhere`,
    `${duration(wait)}, and ${duration((withThem - without) / open.length)} of CPU each`,
  );
}

/** In a namespace that no team here edits. */
async function mergeElsewhere(cluster: BenchCluster, name: string): Promise<void> {
  const { admin, reviewer } = cluster;
  const ingress = [{ from: NEIGHBOURS, ports: [{ port: 7000 }] }];
  const { id } = await evaluated(cluster, admin, networkPolicy('t0-staging', name, 'api', { ingress }));
  await reviewer.post(`/changes/${id}/approve`);
  await reaching(admin, id, ({ status }) => status === 'merged');
}
