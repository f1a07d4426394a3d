import { type AccessRequestClosed, accessRequests, changes, grantOfRequest, grants, tenancy } from '#domain';
import { Database, EventStore, type Work } from '#event-store';
import { appendToGrant } from '../../../core/grants/log.ts';
import { Revisions } from '../../../core/revisions/revisions.ts';
import { Job, type JobHandler, type OwedJob, Projector, SYSTEM } from '../../../platform/index.ts';
import { loadChange } from '../../changes/log.ts';
import { Exceptions } from '../exceptions.ts';

/** Version 0.1.0 kept no record of a grant beside its request. This makes one for each request that it granted. */
@Job()
export class RecordEarlierGrants implements JobHandler<{ requests: number[] }> {
  readonly name = 'record-grant';
  readonly wakeOn = [];
  /** This version records a grant with its request, so once none is missing, none will be. */
  private isDone = false;

  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly revisions: Revisions,
    private readonly exceptions: Exceptions,
    private readonly projector: Projector,
  ) {}

  async owed(): Promise<OwedJob<{ requests: number[] }>[]> {
    if (this.isDone) return [];
    await this.projector.caughtUp();
    const rows = await this.db.lookUp<{ cluster: string; requests: number[] }>`
      SELECT asked.cluster, array_agg(asked.id ORDER BY asked.id) AS requests
      FROM access_requests AS asked LEFT JOIN changes ON changes.id = change
      WHERE (outcome = 'granted' OR status = 'merged') AND NOT EXISTS (SELECT FROM grants WHERE id = asked.id)
      GROUP BY asked.cluster`;
    this.isDone = rows.length === 0;
    return rows.map(({ cluster, requests }) => ({ id: cluster, data: { requests } }));
  }

  /**
   * All of a cluster's commit together. If one could end before the next was recorded, that one's policy would pass for
   * the team's own, and their keeping policy would give way to it.
   */
  async run({ requests }: { requests: number[] }): Promise<void> {
    await this.store.execute(SYSTEM, async (work) => {
      for (const id of requests) if (!(await work.load(grants, String(id)))) await this.record(work, id);
    });
  }

  private async record(work: Work, id: number): Promise<void> {
    const request = (await work.load(accessRequests, String(id)))!;
    const { cluster, grantedBy } = request;
    if (grantedBy === undefined) {
      const { event, at } = (await this.store.readStream(accessRequests, String(id))).at(-1)!;
      const { by, text } = event as AccessRequestClosed;
      return this.exceptions.grant(work, request, { by, text, at, to: await this.revisions.asOf(cluster, at) });
    }
    const stream = await this.store.readStream(changes, String(grantedBy));
    const { at } = stream.find(({ event }) => event.type === 'ChangeMerged')!;
    const [change, tenants] = [await loadChange(work, grantedBy), await work.load(tenancy, cluster)];
    appendToGrant(work, { id, cluster }, [grantOfRequest(request, change, { tenants, at })]);
  }
}
