import { type Breach, breaches, recordBreaches, tenancy } from '#domain';
import { ENGINE_VERSION } from '#engine';
import { Database, EventStore } from '#event-store';
import { afterTheFact, Analysis } from '../../../core/analysis/analysis.ts';
import { AnalysisFailed } from '../../../core/analysis/task.ts';
import { REVISION_EVENTS } from '../../../core/clusters/clusters.projection.ts';
import type { LiveRef } from '../../../core/live/live-state.ts';
import { type RevisionFacts, Revisions } from '../../../core/revisions/revisions.ts';
import { Job, type JobHandler, Log, type OwedJob, SYSTEM } from '../../../platform/index.ts';
import breachesTask from './breaches.task.ts';

/** Proves the guarantees on the live policies whenever either moves, and records each breach and its end. */
@Job()
export class ProveLive implements JobHandler<{ cluster: string }> {
  readonly name = 'prove';
  readonly wakeOn = ['PoliciesObserved', ...REVISION_EVENTS];

  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly revisions: Revisions,
    private readonly analysis: Analysis,
    private readonly log: Log,
  ) {}

  async owed(): Promise<OwedJob<{ cluster: string }>[]> {
    const rows = await this.db.lookUp<{ cluster: string }>`
      SELECT cluster FROM watches JOIN agent_contacts USING (cluster)
      WHERE cluster IN (SELECT name FROM clusters WHERE deleted_at IS NULL)
        AND observed AND proved_on IS DISTINCT FROM concat_ws('.', ${ENGINE_VERSION}::int, revision, position)`;
    return rows.map(({ cluster }) => ({ id: cluster, data: { cluster } }));
  }

  clusterOf({ cluster }: { cluster: string }): string {
    return cluster;
  }

  async run({ cluster }: { cluster: string }): Promise<void> {
    const watch = await this.db.watch.findUnique({ where: { cluster } });
    if (!watch) return;
    const { revision, position, policiesAt } = watch;
    const found = await this.prove(await this.revisions.facts({ cluster, revision }), {
      cluster,
      position,
      policiesAt,
    });
    await this.store.decide(SYSTEM, breaches, cluster, (standing) => recordBreaches(standing, cluster, found));
    const provedOn = [ENGINE_VERSION, revision, position].join('.');
    await this.db.agentContact.updateMany({ where: { cluster }, data: { provedOn } });
  }

  /** What cannot be proved is uncertain, and is reported as that. */
  private async prove({ cluster, revision, shapedAt, guarantees }: RevisionFacts, live: LiveRef): Promise<Breach[]> {
    if (guarantees.length === 0) return [];
    const input = { at: { cluster, revision, shapedAt }, live, tenants: await this.store.load(tenancy, cluster) };
    try {
      return await this.analysis.run(breachesTask, input, afterTheFact(cluster));
    } catch (error) {
      if (!(error instanceof AnalysisFailed)) throw error;
      this.log.error({ err: error, cluster }, 'The guarantees could not be proved on the live policies');
      const unproved = { status: 'uncertain', pairs: 0, policies: [], holdsAsMerged: false } as const;
      return guarantees.map(({ tenant, guarantee }) => ({ name: guarantee.name, tenant, ...unproved }));
    }
  }
}
