import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command, Option } from 'commander';
import {
  compile,
  countPairs,
  matrixOf,
  potentialOf,
  PROFILES,
  propose,
  summarize,
  trace,
  type Model,
  type Profile,
  type State,
} from '#engine/internal';
import { readManifests, type Manifests } from '#manifests';
import { Naive } from '../libs/engine/testing/naive.ts';
import { adminChange, nestedBlocks, tenantChange } from './changes.ts';
import { clusterObjects, toYaml } from './cluster.ts';
import { duration, median, report, reportMachine, timed } from './measure.ts';
import { seeded } from './random.ts';

interface Options extends Partial<
  Record<'small' | 'tenth' | 'large' | 'tenantChange' | 'adminChange' | 'netpolAnalyzer', string>
> {
  readonly profile: Profile;
}

const options = new Command('npm run bench --')
  .description('Time the engine. Each file that is not given is generated.')
  .option('--small <file>', 'the cluster to list whole (default: 300 Deployments)')
  .option('--large <file>', 'the cluster for compiling, impacts and traces (default: 10,000 workloads, 50,000 pods)')
  .option('--tenth <file>', 'a tenth of the large cluster, to see how a diff grows')
  .option('--tenant-change <file>', "a tenant's policy to add")
  .option('--admin-change <file>', "an admin's policy to add")
  .option('--netpol-analyzer <path>', 'also time this netpol-analyzer program on the small cluster')
  .addOption(new Option('--profile <profile>').choices(PROFILES).default('ovn-kubernetes'))
  .parse()
  .opts<Options>();

const CLI = fileURLToPath(new URL('../apps/cli/main.js', import.meta.url));
const SAMPLED_FLOWS = 20_000;
const NAIVE_FLOWS = 2000;
const scratch = mkdtempSync(join(tmpdir(), 'tierline-bench-'));

/** Each input gets a folder of its own, since netpol-analyzer reads folders. */
function input(name: Exclude<keyof Options, 'profile'>, generate: () => object[]): string {
  const path = join(scratch, name, 'manifests.yaml');
  const given = options[name];
  mkdirSync(dirname(path));
  writeFileSync(path, given ? readFileSync(given) : toYaml(generate()));
  return path;
}

function read(path: string): Manifests {
  return readManifests([{ name: path, content: readFileSync(path) }]);
}

function wholeProcess(runs: number, program: string, args: readonly string[]): number {
  return median(runs, () =>
    timed(() => {
      const { status, stderr, error } = spawnSync(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });
      if (status !== 0 && status !== 1)
        throw error ?? new Error(`${program} ${args.join(' ')} failed: ${stderr.toString()}`);
    }),
  );
}

function tierline(runs: number, ...args: string[]): number {
  return wholeProcess(runs, process.execPath, [
    '--max-old-space-size=1024',
    CLI,
    ...args,
    '--profile',
    options.profile,
    '-o',
    'json',
  ]);
}

function benchListing(small: string): void {
  const own = tierline(7, 'matrix', '-f', small);
  report('matrix -o json, small cluster, whole process', duration(own));
  if (!options.netpolAnalyzer) return;
  const other = wholeProcess(1, options.netpolAnalyzer, ['list', '--dirpath', dirname(small), '-o', 'json']);
  report('  netpol-analyzer', `${duration(other)}, ${Math.round(other / own)} times as long`);
}

function benchDiff(large: string, tenth: string, change: string): void {
  const diff = (cluster: string): number =>
    tierline(3, 'diff', '--before', cluster, '--after', cluster, '--after', change);
  const [whole, part] = [diff(large), diff(tenth)];
  report(
    'diff, large cluster, whole process in a 1 GB heap',
    `${duration(whole)}, ${(whole / part).toFixed(1)} times a tenth (${duration(part)})`,
  );
}

function benchNestedBlocks(small: string): void {
  for (const rules of [500, 2000]) {
    const change = join(scratch, `nested-${rules}.yaml`);
    writeFileSync(change, toYaml([nestedBlocks(rules)]));
    const args = [CLI, 'diff', '--before', small, '--after', small, '--after', change];
    report(`diff of ${rules} nested address blocks, whole process`, duration(wholeProcess(3, process.execPath, args)));
  }
}

function benchCompiling(state: State): number {
  let pairs = 0;
  const time = median(5, () => {
    // A copy, so that nothing that is cached by identity carries over from the run before.
    const fresh = structuredClone(state);
    return timed(() => (pairs = countPairs(matrixOf(compile(fresh)))));
  });
  report('compile and count, large cluster, after parsing', `${duration(time)} (${pairs.toLocaleString('en')} pairs)`);
  return time;
}

function benchImpact(model: Model, label: string, change: string, fullTime: number): void {
  const { policies } = read(change);
  const impact = (): ReturnType<typeof summarize> => summarize(propose(model, { put: policies }), 1000);
  const { opened, closed } = impact().total;
  const time = median(21, () => timed(impact));
  report(
    `impact of ${label}, warm model`,
    `${duration(time)}, ${Math.round(fullTime / time)} times cheaper (${opened} opened, ${closed} closed)`,
  );
  const { state } = model;
  const potential = (): ReturnType<typeof potentialOf> => potentialOf(state, { put: policies });
  const entries = potential().opened.length + potential().closed.length;
  report('  its potential', `${duration(median(21, () => timed(potential)))} (${entries} entries)`);
}

function benchTraces(model: Model): void {
  const random = seeded(7);
  const { workloads } = model.topology;
  const flows = Array.from({ length: SAMPLED_FLOWS }, () => {
    const to = random.pick(workloads);
    // Half stay inside a namespace, where most of what is allowed happens.
    const from = random.pick(
      random.chance(0.5) ? workloads : workloads.filter(({ namespace }) => namespace === to.namespace),
    );
    return { from, to, protocol: 'TCP' as const, port: to.ports[0]?.port ?? 443 };
  }).filter(({ from, to }) => from !== to);
  const verdictOf = (flow: (typeof flows)[number]): string =>
    trace(model, { ...flow, from: flow.from.id, to: flow.to.id }).verdict;
  const each = median(5, () => timed(() => flows.forEach(verdictOf))) / flows.length;
  report('one trace, warm model', duration(each));

  const naive = new Naive(model.state);
  const running = flows
    .filter(({ from, to }) => from.pods[0]?.addresses[0] && to.pods[0]?.addresses[0])
    .slice(0, NAIVE_FLOWS);
  if (running.length === 0) return;
  const party = ({ pods: [pod] }: (typeof workloads)[number]): { pod: typeof pod; address: string } => ({
    pod,
    address: pod!.addresses[0]!,
  });
  let outcomes: Set<boolean>[] = [];
  const time = timed(
    () => (outcomes = running.map((flow) => naive.outcomes({ ...flow, from: party(flow.from), to: party(flow.to) }))),
  );
  const wrong = running.filter(
    (flow, i) => verdictOf(flow) !== 'uncertain' && outcomes[i]!.has(verdictOf(flow) !== 'allow'),
  ).length;
  report(
    '  the naive evaluator',
    `${duration(time / running.length)}; it disagrees on ${wrong} of ${running.length} flows`,
  );
  if (wrong > 0) process.exitCode = 1;
}

try {
  reportMachine();
  const large = input('large', () => clusterObjects({ workloads: 10_000, replicas: 5 }));
  const tenth = input('tenth', () => clusterObjects({ workloads: 1000, replicas: 5 }));
  const changes = {
    tenant: input('tenantChange', () => [tenantChange()]),
    admin: input('adminChange', () => [adminChange()]),
  };
  const small = input('small', () => clusterObjects({ workloads: 300, replicas: 0 }));
  benchListing(small);
  benchNestedBlocks(small);
  benchDiff(large, tenth, changes.admin);

  const { inventory, policies } = read(large);
  const state = { inventory, policies, profile: options.profile };
  const fullTime = benchCompiling(state);
  const model = compile(state);
  benchImpact(model, "a tenant's change", changes.tenant, fullTime);
  benchImpact(model, "an admin's change", changes.admin, fullTime);
  benchTraces(model);
} finally {
  rmSync(scratch, { recursive: true });
}
