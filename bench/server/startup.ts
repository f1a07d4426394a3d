import { type ChangeState, changes } from '#domain';
import { EventStore } from '#event-store';
import { UPCASTERS } from '../../apps/server/core/upcasters.ts';
import { tenantChange } from '../changes.ts';
import { duration, percentile, report } from '../measure.ts';
import { createCluster, evaluated } from './cluster.ts';
import type { Deployment } from './deployment.ts';
import { elapsed } from './load.ts';

const STARTS = 3;
const EVENTS_IN_A_CHANGE = 20;
const CHANGES_AT_ONCE = 50;

/** From starting the processes until all are ready. */
export async function measureStartup(deployment: Deployment, events: number): Promise<void> {
  const { processes } = deployment;
  const stop = (): Promise<unknown> => Promise.all(processes.map((each) => each.kill('SIGTERM')));
  const start = (): Promise<unknown> => Promise.all(processes.map((each) => each.start()));
  const restarts = async (): Promise<string> => {
    const times: number[] = [];
    while (times.length < STARTS) times.push(await stop().then(() => elapsed(start)));
    return `${duration(percentile(times, 0.5))}, the median of ${STARTS}`;
  };
  report('Start-up with an empty log', await restarts());

  const cluster = await createCluster(deployment, 'old', { workloads: 100, teams: 1 });
  const { id } = await evaluated(cluster, cluster.teams[0]!.dev, tenantChange());
  await stop();
  await deployment.withStorage(({ db }) => fillLog(new EventStore(db, UPCASTERS), id, events));
  const count = events.toLocaleString('en');
  report(`Projecting ${count} events, as a rebuild does`, duration(await elapsed(start)));
  report(`Start-up with ${count} events`, await restarts());
}

/** Copies of one change, each discussed and then withdrawn. Sending them through the API would take ten minutes. */
async function fillLog(store: EventStore, original: number, events: number): Promise<void> {
  const { cluster, authors, author: by, proposal } = (await store.load(changes, String(original))) as ChangeState;
  for (let written = 0; written < events; written += CHANGES_AT_ONCE * EVENTS_IN_A_CHANGE) {
    await store.execute({ actor: by }, async (work) => {
      for (let copy = 0; copy < CHANGES_AT_ONCE; copy++) {
        const about = { cluster, change: await work.next('change') };
        const remark = { ...about, by, text: 'Does the batch job need it?' };
        work.append(changes, String(about.change), [
          { ...about, type: 'ChangeSubmitted', author: authors[0]!, proposal },
          ...Array.from({ length: EVENTS_IN_A_CHANGE - 2 }, () => ({ ...remark, type: 'ChangeCommented' as const })),
          { ...remark, type: 'ChangeWithdrawn' },
        ]);
      }
    });
  }
}
