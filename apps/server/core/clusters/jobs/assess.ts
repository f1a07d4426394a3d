import { type Assessment, assessments, assessRevision, tenancy } from '#domain';
import { breaksGuarantee } from '#checks';
import { ENGINE_VERSION } from '#engine';
import { Database, EventStore } from '#event-store';
import { afterTheFact, Analysis } from '../../analysis/analysis.ts';
import { Reports } from '../../analysis/reports.ts';
import { AnalysisFailed } from '../../analysis/task.ts';
import { Job, type JobHandler, Log, type OwedJob, SYSTEM } from '../../../platform/index.ts';
import { REVISION_EVENTS } from '../clusters.projection.ts';
import { type RevisionRef, Revisions } from '../../revisions/revisions.ts';
import assessTask from './assess.task.ts';

/** An inventory or settings update cannot be refused, so it is looked at afterwards. */
@Job()
export class AssessRevisions implements JobHandler<RevisionRef> {
  readonly name = 'assess';
  readonly wakeOn = REVISION_EVENTS;

  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly revisions: Revisions,
    private readonly analysis: Analysis,
    private readonly reports: Reports,
    private readonly log: Log,
  ) {}

  async owed(): Promise<OwedJob<RevisionRef>[]> {
    const rows = await this.db.revision.findMany({
      where: { assessing: true },
      select: { cluster: true, number: true },
      orderBy: { number: 'asc' },
    });
    return rows.map(({ cluster, number }) => ({
      id: `${cluster}@${number}`,
      data: { cluster, revision: number },
      fairness: cluster,
    }));
  }

  clusterOf({ cluster }: RevisionRef): string {
    return cluster;
  }

  async run(at: RevisionRef): Promise<void> {
    const id = `${at.cluster}@${at.revision}`;
    if (await this.store.load(assessments, id)) return;
    const assessment = { engine: ENGINE_VERSION, ...(await this.assess(at)) };
    await this.store.execute(SYSTEM, async (work) => {
      await work.decide(assessments, id, (assessed) => assessRevision(assessed, { ...at, assessment }));
    });
  }

  private async assess(at: RevisionRef): Promise<Omit<Assessment, 'engine'>> {
    const { shapedAt } = await this.revisions.facts(at);
    const input = { at, shapedAt, tenants: await this.store.load(tenancy, at.cluster) };
    try {
      const assessed = await this.analysis.run(assessTask, input, afterTheFact(at.cluster));
      if ('arrivals' in assessed)
        return { deferred: true, ...assessed, opensBetweenExisting: false, breaksGuarantee: false };
      const { opensBetweenExisting, ofPolicies, ...report } = assessed;
      const breaks = report.findings.some(breaksGuarantee);
      return { report: await this.reports.save(report), opensBetweenExisting, ofPolicies, breaksGuarantee: breaks };
    } catch (error) {
      if (!(error instanceof AnalysisFailed)) throw error;
      this.log.error({ err: error, ...at }, 'A revision could not be assessed');
      return { opensBetweenExisting: false, breaksGuarantee: false, failure: error.message };
    }
  }
}
