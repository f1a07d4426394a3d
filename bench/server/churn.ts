import { setTimeout as sleep } from 'node:timers/promises';
import type { Page, RevisionSummary } from '#contracts';
import { networkPolicy } from '../cluster.ts';
import { duration, report } from '../measure.ts';
import { ADDING_EVERY, Agent, RESTARTED } from './agent.ts';
import { atRest, type BenchCluster, createCluster, evaluated, poll } from './cluster.ts';
import type { Deployment } from './deployment.ts';
import { cpuDuring, describeLoad, elapsed, megabytes, openLoop } from './load.ts';

const RUNS = 10;
const OPEN_CHANGES = 20;
const UPDATES = 2000;
const INTERVAL_S = 30;
const UPDATES_A_DAY = (24 * 3600) / INTERVAL_S;
const PLACEMENT_DAYS = 7;
/** Longer than the server's sweep, so that all which an update causes has begun. */
const SETTLE_MS = 6000;

/** The CPU time of an agent's update, with all the jobs that it causes. */
export async function measureUpdates(deployment: Deployment, cluster: BenchCluster): Promise<void> {
  const agent = await Agent.start(cluster);
  const cpuOf = async (update: () => Promise<void>): Promise<string> => {
    const run = async (times: number): Promise<void> => {
      for (let i = 0; i < times; i++) await update().then(() => assessed(cluster));
      await sleep(SETTLE_MS);
      await atRest(cluster);
    };
    const first = await cpuDuring(deployment, () => run(1));
    await run(1);
    return `${duration((await cpuDuring(deployment, () => run(RUNS))) / RUNS)} of CPU; the first, ${duration(first)}`;
  };
  const pods = `${cluster.inventory.pods.length} pods`;
  report(`An update that restarts ${RESTARTED} of ${pods}`, await cpuOf(() => agent.restart(RESTARTED)));
  report(`An update that adds a workload to ${pods}`, await cpuOf(() => agent.addWorkload()));
  await openChanges(cluster);
  report(
    `  the same with ${OPEN_CHANGES} open changes`,
    await cpuOf(() => agent.addWorkload().then(() => atRest(cluster))),
  );
}

/** What the database grows by. Placements are kept for a week, and all else for ever. */
export async function measureYear(deployment: Deployment, cluster: BenchCluster): Promise<void> {
  const agent = await Agent.start(cluster);
  await openChanges(cluster);
  const before = await sizes(deployment);
  for (let i = 0; i < UPDATES; i++) await agent.restart(RESTARTED);
  await assessed(cluster).then(() => atRest(cluster));
  const after = await sizes(deployment);
  const over = (days: number, part: keyof Sizes): number =>
    Math.round((((after[part] - before[part]) / UPDATES) * UPDATES_A_DAY * days) / 1e6);
  report(
    `A year of restarting ${RESTARTED} pods every ${INTERVAL_S} s, from ${UPDATES} updates`,
    `${over(365, 'lasting')} MB, and ${over(PLACEMENT_DAYS, 'placements')} MB of placements`,
  );
}

/** One update in ten adds a workload, and the others restart pods. */
export async function measureFleet(deployment: Deployment, count: number, minutes: number): Promise<void> {
  const clusters: BenchCluster[] = [];
  const agents: Agent[] = [];
  for (let i = 0; i < count; i++) {
    clusters.push(await createCluster(deployment, `fleet-${i}`, { workloads: 1000, teams: 0, seed: i + 1 }));
    agents.push(await Agent.start(clusters[i]!));
  }
  for (let minute = 1; minute <= minutes; minute++) {
    const start = performance.now();
    let load = '';
    const cpu = await cpuDuring(deployment, async () => {
      const outcome = await openLoop(count / INTERVAL_S, 60, (i) => {
        const agent = agents[i % count]!;
        return (i + minute + Math.floor(i / count)) % ADDING_EVERY === 0
          ? agent.addWorkload()
          : agent.restart(RESTARTED);
      });
      load = describeLoad(outcome);
    });
    const share = Math.round((100 * cpu) / (performance.now() - start));
    report(`${count} clusters, minute ${minute}`, `${load}; ${share}% of a core, ${await megabytes(deployment)} MB`);
  }
  report('  until the last is assessed', duration(await elapsed(() => Promise.all(clusters.map(assessed)))));
}

async function openChanges(cluster: BenchCluster): Promise<void> {
  const ingress = [{ from: [{ podSelector: {} }], ports: [{ port: 7000 }] }];
  for (const { dev, namespace } of cluster.teams.slice(0, OPEN_CHANGES))
    await evaluated(cluster, dev, networkPolicy(namespace, 'open', 'api', { ingress }));
}

async function assessed({ admin, path }: BenchCluster): Promise<void> {
  const last = (): Promise<Page<RevisionSummary>> => admin.get(`${path}/revisions?limit=5`);
  await poll(last, ({ items }) => items.every(({ assessing }) => !assessing), 200);
}

type Sizes = Record<'lasting' | 'placements', number>;

function sizes(deployment: Deployment): Promise<Sizes> {
  return deployment.withStorage(async ({ db }) => {
    const [row] = await db.lookUp<Sizes>`
      SELECT sum(size) FILTER (WHERE relname <> 'placements')::float8 AS lasting,
        sum(size) FILTER (WHERE relname = 'placements')::float8 AS placements
      FROM pg_stat_user_tables, pg_total_relation_size(relid) AS size`;
    return row!;
  });
}
