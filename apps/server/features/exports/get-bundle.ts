import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import type { Bundle } from '#contracts';
import { Database } from '#event-store';
import { QueryOf } from '../../core/api/index.ts';
import type { RevisionRef } from '../../core/revisions/revisions.ts';
import { ExportedRevisions } from './exported-revisions.ts';

/** The files of a revision that exists. Others' policies are left out. */
export class GetBundle extends QueryOf<{ at: RevisionRef }, Bundle> {}

@QueryHandler(GetBundle)
export class GetBundleHandler implements IQueryHandler<GetBundle> {
  constructor(
    private readonly db: Database,
    private readonly revisions: ExportedRevisions,
  ) {}

  async execute({ at }: GetBundle): Promise<Bundle> {
    // Apart from the export to Git, so that no number of downloads holds that up.
    return { ...at, ...(await this.revisions.bundle(at, 'download')), deleted: await this.deleted(at) };
  }

  /**
   * Only a merge counts, and none of a deleted cluster that had this name. A policy that left in another way, as by a
   * new adoption, was never meant to be pruned.
   */
  private async deleted({ cluster, revision }: RevisionRef): Promise<Bundle['deleted']> {
    const rows = await this.db.$queryRaw<{ policy: string; at: Date }[]>`
      SELECT policy, at
      FROM (
        SELECT DISTINCT ON (policy) policy, managed, until FROM policy_versions
        WHERE cluster = ${cluster} AND since <= ${revision} ORDER BY policy, since DESC
      ) AS last
      JOIN revisions ON cluster = ${cluster} AND number = until
      WHERE managed AND until <= ${revision} AND cause = 'merge'
        AND until > (SELECT max(number) FROM revisions WHERE cluster = ${cluster} AND cause = 'created' AND number <= ${revision})
      ORDER BY policy`;
    return rows.map(({ policy, at }) => ({ policy, at: at.toISOString() }));
  }
}
