import { setTimeout as sleep } from 'node:timers/promises';
import type { Change } from '#contracts';
import { costlyChange } from '../changes.ts';
import { networkPolicy } from '../cluster.ts';
import { duration, report } from '../measure.ts';
import { type BenchCluster, createCluster, evaluated, type Team } from './cluster.ts';
import type { Deployment } from './deployment.ts';
import { describeTimes } from './load.ts';

const RUNS = 8;
/** For the costly change to reach a thread, so that the small one is behind it. */
const HEAD_START_MS = 300;

/** Small changes, each begun just after other tenants have submitted their costliest. */
export async function measureFairness(deployment: Deployment, large: BenchCluster): Promise<void> {
  const small = await createCluster(deployment, 'small', { workloads: 100, teams: 1 });
  let port = 7000;
  const smallChange = async (cluster: BenchCluster): Promise<number> => {
    const { dev, namespace } = cluster.teams[0]!;
    const ingress = [{ from: [{ podSelector: {} }], ports: [{ port: ++port }] }];
    const start = performance.now();
    const { id } = await evaluated(cluster, dev, networkPolicy(namespace, `small-${port}`, 'api', { ingress }));
    const time = performance.now() - start;
    await dev.post(`/changes/${id}/withdraw`);
    return time;
  };
  const submitCostly = async ({ dev, namespace }: Team): Promise<number> => {
    const content = costlyChange(namespace)
      .map((policy) => JSON.stringify(policy))
      .join('\n---\n');
    const files = [{ name: 'costly.yaml', content }];
    return (await dev.post<Change>(`${large.path}/changes`, { title: 'Costly', files })).id;
  };

  for (const [title, cluster, tenants] of [
    ["A small change while another tenant's costliest runs, in the same cluster", large, 1],
    ['  in another cluster', small, 1],
    ["  in another cluster, while four tenants' run", small, 4],
  ] as const) {
    for (const each of [large, small]) await smallChange(each);
    const costly: number[] = [];
    for (const team of large.teams.slice(1, 1 + tenants)) costly.push(await submitCostly(team));
    await sleep(HEAD_START_MS);
    const times: number[] = [];
    while (times.length < RUNS) times.push(await smallChange(cluster));
    for (const id of costly) {
      const { status } = await large.admin.get<Change>(`/changes/${id}`);
      if (status !== 'evaluating') throw new Error(`Change ${id} did not outlast the small ones. Make it costlier.`);
      await large.admin.post(`/changes/${id}/withdraw`);
    }
    report(title, `first ${duration(times[0]!)}, ${describeTimes(times, 0.95)}`);
  }
}
