import { isDue, type Merge, SYSTEM_USER } from '#domain';
import { Database, EventStore } from '#event-store';
import { AnalysisFailed, OverBudget } from '../../../core/analysis/task.ts';
import { appendToGrant, loadGrant } from '../../../core/grants/log.ts';
import { Job, type JobHandler, Log, type OwedJob, SYSTEM } from '../../../platform/index.ts';
import { LOST_POLICIES } from '../../changes/removals.ts';
import { Endings } from '../endings.ts';

/** An access must end without anyone acting, so an end that has failed is tried again, though not at once. */
const RETRY_MS = 3_600_000;

interface Owed {
  readonly grant: number;
  readonly cluster: string;
  /** The revision that took one of its policies away. */
  readonly lostAt: number | null;
}

/** Ends the grants whose time has come, and those of which a change has taken a policy away. */
@Job()
export class EndGrants implements JobHandler<Owed> {
  readonly name = 'end-grant';
  readonly wakeOn = ['GrantMade', 'PoliciesMerged', 'ClusterRestored'];

  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly endings: Endings,
    private readonly log: Log,
  ) {}

  async owed(): Promise<OwedJob<Owed>[]> {
    const owed = await this.db.$queryRaw<Owed[]>`
      SELECT id AS "grant", cluster, lost.revision AS "lostAt"
      FROM grants JOIN clusters ON name = cluster AND deleted_at IS NULL AND id > requests_after
        LEFT JOIN (SELECT grant_id, min(revision) AS revision FROM (${LOST_POLICIES}) AS each GROUP BY grant_id) AS lost
        ON grant_id = id AND kind = 'written'
      WHERE ended_at IS NULL AND (until <= ${new Date()} OR lost.revision IS NOT NULL)
        AND (failed_at IS NULL OR failed_at <= ${new Date(Date.now() - RETRY_MS)})
      ORDER BY until, id`;
    return owed.map((data) => ({ id: String(data.grant), data }));
  }

  clusterOf({ cluster }: Owed): string {
    return cluster;
  }

  turnOf({ cluster }: Owed): string {
    return cluster;
  }

  async run(owed: Owed): Promise<void> {
    try {
      await this.end(owed);
    } catch (err) {
      if (!(err instanceof AnalysisFailed)) throw err;
      this.log.error({ err, grant: owed.grant }, 'The end of a grant could not be evaluated');
      const failed = { type: 'GrantEndFailed', failure: err.message, overBudget: err instanceof OverBudget } as const;
      await this.store.execute(SYSTEM, async (work) => {
        const grant = await loadGrant(work, owed.grant);
        if (!grant.ended) appendToGrant(work, grant, [failed]);
      });
    }
  }

  private async end({ grant: id, lostAt }: Owed): Promise<void> {
    await this.store.execute(SYSTEM, async (work) => {
      const grant = await loadGrant(work, id);
      if (grant.ended) return;
      if (lostAt !== null) return this.endings.end(work, grant, await this.lossAt(grant.cluster, lostAt, grant.until));
      if (isDue(grant, new Date()))
        await this.endings.end(work, grant, { cause: 'expired', by: SYSTEM_USER, text: '' });
    });
  }

  /** Version 0.1.0 ended an access that had run out by a revert, so a loss after its date is its expiry. */
  private async lossAt(
    cluster: string,
    number: number,
    until: string | undefined,
  ): Promise<Parameters<Endings['end']>[2]> {
    const { merge, at, actor } = await this.db.revision.findUniqueOrThrow({
      where: { cluster_number: { cluster, number } },
    });
    const { change, authors } = (merge as Merge | null) ?? {};
    return {
      cause: until !== undefined && new Date(until) <= at ? 'expired' : 'revoked',
      by: authors?.[0] ?? actor,
      text: `${change ? `Change ${change}` : `Revision ${number}`} removed its policy.`,
    };
  }
}
