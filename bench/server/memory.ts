import { setTimeout as sleep } from 'node:timers/promises';
import { adminChange } from '../changes.ts';
import { report } from '../measure.ts';
import { seeded } from '../random.ts';
import { ADDING_EVERY, Agent, RESTARTED } from './agent.ts';
import { type BenchCluster, evaluated } from './cluster.ts';
import type { Deployment } from './deployment.ts';
import { megabytes } from './load.ts';
import { Review } from './review.ts';
import { randomTrace } from './traces.ts';

const REVIEWS = 6;
const TRACERS = 4;
const SAMPLES_A_MINUTE = 12;
const ADMIN_PAUSE_MS = 20_000;
const UPDATE_PAUSE_MS = 10_000;

/** Reviews, merges, traces and admin changes, as fast as they are answered, while pods come and go. */
export async function soak(deployment: Deployment, cluster: BenchCluster, minutes: number): Promise<void> {
  const { admin, teams } = cluster;
  const random = seeded(1);
  const done = { commands: 0, traces: 0, 'admin changes': 0, updates: 0 };
  const agent = await Agent.start(cluster);
  let running = true;
  const repeat = async (kind: keyof typeof done, work: () => Promise<unknown>): Promise<void> => {
    for (; running; done[kind]++) await work();
  };
  const watch = async (): Promise<void> => {
    for (let minute = 1; minute <= minutes; minute++) {
      const resident: number[] = [];
      const heap: number[] = [];
      while (running && resident.length < SAMPLES_A_MINUTE) {
        await sleep(60_000 / SAMPLES_A_MINUTE);
        resident.push(await megabytes(deployment));
        heap.push(await megabytes(deployment, 'nodejs_heap_size_used_bytes'));
      }
      const work = Object.entries(done).map(([kind, count]) => `${count} ${kind}`);
      const memory = `${Math.min(...resident)} to ${Math.max(...resident)} MB resident, main heap from ${Math.min(...heap)} MB`;
      report(`Minute ${minute}: ${work.join(', ')}`, memory);
    }
  };
  const reviews = teams.slice(0, REVIEWS).map((team) => new Review(cluster, team));
  await Promise.race([
    watch(),
    ...reviews.map((review) => repeat('commands', () => review.nextOnceMerged())),
    ...Array.from({ length: TRACERS }, () => repeat('traces', () => randomTrace(cluster, random))),
    repeat('updates', async () => {
      await (done.updates % ADDING_EVERY === 0 ? agent.addWorkload() : agent.restart(RESTARTED));
      await sleep(UPDATE_PAUSE_MS, undefined, { ref: false });
    }),
    repeat('admin changes', async () => {
      await admin.post(`/changes/${(await evaluated(cluster, admin, adminChange())).id}/withdraw`);
      await sleep(ADMIN_PAUSE_MS, undefined, { ref: false });
    }),
  ]).finally(() => (running = false));
}
