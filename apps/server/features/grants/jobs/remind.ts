import { remind } from '#domain';
import { Database, EventStore } from '#event-store';
import { appendToGrant, loadGrant } from '../../../core/grants/log.ts';
import { Job, type JobHandler, type OwedJob, SYSTEM } from '../../../platform/index.ts';
import { Endings } from '../endings.ts';

interface Owed {
  readonly grant: number;
  readonly cluster: string;
  readonly until: string;
}

/** Says that a grant will end while there is still time to extend it, and what else its end would close. */
@Job()
export class RemindHolders implements JobHandler<Owed> {
  readonly name = 'remind';
  readonly wakeOn = [];

  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly endings: Endings,
  ) {}

  async owed(): Promise<OwedJob<Owed>[]> {
    const now = new Date();
    const due = await this.db.$queryRaw<{ id: number; cluster: string; until: string }[]>`
      SELECT id, cluster, state::json->>'until' AS until
      FROM grants JOIN clusters ON name = cluster AND deleted_at IS NULL AND id > requests_after
      WHERE ended_at IS NULL AND remind_at <= ${now} AND grants.until > ${now}`;
    return due.map(({ id, cluster, until }) => ({ id: `${id}@${until}`, data: { grant: id, cluster, until } }));
  }

  clusterOf({ cluster }: Owed): string {
    return cluster;
  }

  turnOf({ cluster }: Owed): string {
    return cluster;
  }

  async run({ grant: id, until }: Owed): Promise<void> {
    const preview = await this.endings.preview(await loadGrant(this.store, id));
    await this.store.execute(SYSTEM, async (work) => {
      const grant = await loadGrant(work, id);
      appendToGrant(work, grant, remind(grant, { until, alsoCloses: preview?.total.closes }, new Date()));
    });
  }
}
