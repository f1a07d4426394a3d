import { ENGINE_VERSION } from '#engine';
import { Database } from '#event-store';
import { afterTheFact, Analysis } from '../../../core/analysis/analysis.ts';
import { AnalysisFailed } from '../../../core/analysis/task.ts';
import { REVISION_EVENTS } from '../../../core/clusters/clusters.projection.ts';
import { PlacementRecorder } from '../../../core/clusters/commands/record-placement.ts';
import type { LiveRef } from '../../../core/live/live-state.ts';
import { type RevisionRef, Revisions } from '../../../core/revisions/revisions.ts';
import { Job, type JobHandler, Log, type OwedJob } from '../../../platform/index.ts';
import readsPlacementTask from './reads-placement.task.ts';

/** Where a policy goes by pods' addresses or nodes, a restart can open a connection, and so is put on record. */
@Job()
export class FollowPods implements JobHandler<{ cluster: string }> {
  readonly name = 'follow-pods';
  readonly wakeOn = ['PoliciesObserved', ...REVISION_EVENTS];
  private readonly failedOn = new Map<string, string>();

  constructor(
    private readonly db: Database,
    private readonly revisions: Revisions,
    private readonly analysis: Analysis,
    private readonly recorder: PlacementRecorder,
    private readonly log: Log,
  ) {}

  async owed(): Promise<OwedJob<{ cluster: string }>[]> {
    const rows = await this.db.lookUp<{ cluster: string }>`
      SELECT cluster FROM watches JOIN agent_contacts USING (cluster) JOIN clusters ON name = cluster AND deleted_at IS NULL
      WHERE unplaced_on IS DISTINCT FROM concat_ws('.', ${ENGINE_VERSION}::int, watches.revision, position) AND (
        SELECT placements.revision >= inventory_at AND placements.name IS DISTINCT FROM placement
        FROM placements WHERE cluster = clusters.name ORDER BY serial DESC LIMIT 1)`;
    return rows.map(({ cluster }) => ({ id: cluster, data: { cluster } }));
  }

  clusterOf({ cluster }: { cluster: string }): string {
    return cluster;
  }

  async run({ cluster }: { cluster: string }): Promise<void> {
    const watch = await this.db.watch.findUnique({ where: { cluster } });
    if (!watch) return;
    const { revision, position, policiesAt } = watch;
    const { shapedAt } = await this.revisions.facts({ cluster, revision });
    if (await this.mayReadPlacement({ cluster, revision: shapedAt }, { cluster, position, policiesAt }))
      return this.recorder.record(cluster);
    const unplacedOn = [ENGINE_VERSION, revision, position].join('.');
    await this.db.agentContact.updateMany({ where: { cluster }, data: { unplacedOn } });
  }

  /** What cannot be worked out is taken to read it, and is not tried again until the cluster's shape or policies move. */
  private async mayReadPlacement(at: RevisionRef, live: LiveRef): Promise<boolean> {
    const { cluster } = at;
    const content = `${at.revision}.${live.position}`;
    if (this.failedOn.get(cluster) === content) return true;
    try {
      return await this.analysis.run(readsPlacementTask, { at, live }, afterTheFact(cluster));
    } catch (err) {
      if (!(err instanceof AnalysisFailed)) throw err;
      this.log.error({ err, cluster }, 'Could not tell whether a policy goes by where pods run');
      this.failedOn.set(cluster, content);
      return true;
    }
  }
}
