import { Controller, Query } from '@nestjs/common';
import { Isolation, IsolationQuery, IsolationStatuses } from '#contracts';
import { Database } from '#event-store';
import { AskedBy, type Asker, RevisionQueries } from '../../core/analysis/revision-queries.ts';
import { Route } from '../../core/api/index.ts';
import { Grants } from '../../core/grants/grants.ts';
import { Traffic } from '../../core/traffic/traffic.ts';
import { proposedPriorities } from '../changes/queries/proposed-priorities.ts';
import planTask from './plan.task.ts';
import statusTask from './status.task.ts';

/** Both answers name every tenant's label, so neither is for members. */
@Controller()
export class IsolationController {
  constructor(
    private readonly db: Database,
    private readonly grants: Grants,
    private readonly traffic: Traffic,
    private readonly revisionQueries: RevisionQueries,
  ) {}

  @Route('GET /clusters/:cluster/isolation', {
    summary: 'Say by which labels tenants are isolated, and whether the policies are behind',
    allow: 'export',
    returns: IsolationStatuses,
  })
  async listIsolations(@AskedBy() asker: Asker): Promise<IsolationStatuses> {
    const proposals = await proposedPriorities(this.db, asker.cluster);
    return { items: await this.revisionQueries.ask('light', statusTask, asker, { proposals }) };
  }

  @Route('GET /clusters/:cluster/isolation/plan', {
    summary: 'Write and prove the policies that isolate tenants, to be submitted as a change',
    allow: 'export',
    query: IsolationQuery,
    returns: Isolation,
  })
  async planIsolation(@AskedBy() asker: Asker, @Query() query: IsolationQuery): Promise<Isolation> {
    const { cluster } = asker;
    const [withTenants, proposals, grants, traffic] = await Promise.all([
      this.revisionQueries.withTenants(asker, query),
      proposedPriorities(this.db, cluster),
      this.grants.flows(cluster),
      this.traffic.ref(cluster),
    ]);
    return this.revisionQueries.ask('heavy', planTask, asker, { ...withTenants, proposals, grants, traffic });
  }
}
