import { statusOf } from '#domain';
import { Database, EventStore, type Rows } from '#event-store';
import { REVISION_EVENTS } from '../../../core/clusters/clusters.projection.ts';
import { loadCluster } from '../../../core/clusters/log.ts';
import { Job, type JobHandler, type OwedJob, Projector, SYSTEM } from '../../../platform/index.ts';
import { Bases } from '../evaluation/bases.ts';
import { Evaluator } from '../evaluation/evaluator.ts';
import { Presents } from '../evaluation/presents.ts';
import { reconsider } from '../evaluation/reconsider.ts';
import { loadChange } from '../log.ts';
import { Merger } from '../merger.ts';

interface Owed {
  readonly change: number;
  readonly cluster: string;
}

@Job()
export class MergeApproved implements JobHandler<Owed> {
  readonly name = 'merge';
  readonly concurrency = 8;
  readonly awaited = true;
  readonly wakeOn = [
    'ChangeApproved',
    'ChangeEvaluated',
    'ApproverRenamed',
    'FindingWaived',
    'EmergencyDeclared',
    'ObjectionsLapsed',
    ...REVISION_EVENTS,
  ];

  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly projector: Projector,
    private readonly evaluator: Evaluator,
    private readonly bases: Bases,
    private readonly presents: Presents,
    private readonly merger: Merger,
  ) {}

  async owed(): Promise<OwedJob<Owed>[]> {
    const approved = await this.db.lookUp<Pick<Rows.Change, 'id' | 'cluster' | 'streamVersion'>>`
      SELECT id, cluster, stream_version FROM changes WHERE status = 'approved' ORDER BY updated_at`;
    return approved.map(({ id, cluster, streamVersion }) => ({
      id: `${id}.${streamVersion}`,
      data: { change: id, cluster },
    }));
  }

  clusterOf({ cluster }: Owed): string {
    return cluster;
  }

  /**
   * One merge at a time in each cluster. It is not what makes merging safe, but without it a change that is slow to
   * evaluate could be overtaken by quick ones for ever.
   */
  turnOf({ cluster }: Owed): string {
    return cluster;
  }

  async run({ change: id, cluster }: Owed): Promise<void> {
    const change = await loadChange(this.store, id);
    if (statusOf(change) !== 'approved') return;
    // The read tables must show the last merge, or the evaluation would be on a basis that has already passed.
    await this.projector.caughtUp();
    await this.evaluator.refresh(change, { lane: 'light', turn: `${cluster}/merge` });
    await this.merge(id, cluster);
  }

  /** Commits only if the change, the cluster, its tenants and every approver's roles are all as they were read. */
  private async merge(id: number, name: string): Promise<void> {
    await this.store.execute(SYSTEM, async (work) => {
      // First, so that all who contend for the cluster wait for its streams in one order.
      await loadCluster(work, name);
      const change = await reconsider(work, id);
      // Read last: what arrives after this arrived as the change merged.
      const { traffic, placement } = await this.presents.of(name);
      await this.merger.merge(work, change, await this.bases.of(change), { traffic, placement });
    });
  }
}
