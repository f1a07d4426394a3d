import { Controller, Param, Query } from '@nestjs/common';
import { QueryBus } from '@nestjs/cqrs';
import { AtRevision, type Finding, FindingPage, FindingQuery, Overview, type Page, Team, TeamQuery } from '#contracts';
import { Revisions } from '../clusters/revisions.ts';
import { Route } from '../../platform/http/index.ts';
import { GetTenant } from '../tenants/queries/get-tenant.ts';
import { Asking } from './reading/asking.ts';
import { type Asker, Readings } from './reading/readings.ts';
import findingsTask from './tasks/findings.task.ts';
import overviewTask from './tasks/overview.task.ts';
import teamTask from './tasks/team.task.ts';

/** How a revision stands. */
@Controller()
export class StandingController {
  constructor(
    private readonly readings: Readings,
    private readonly revisions: Revisions,
    private readonly queries: QueryBus,
  ) {}

  @Route('GET /clusters/:cluster/findings', {
    summary: 'Run every check on a revision',
    allow: 'read',
    query: FindingQuery,
    returns: FindingPage,
  })
  async listFindings(@Asking() asker: Asker, @Query() query: FindingQuery): Promise<Page<Finding>> {
    await this.revisions.resolve(asker.cluster, query.before);
    return this.readings.list('heavy', findingsTask, asker, await this.readings.withTenants(asker, query));
  }

  @Route('GET /clusters/:cluster/overview', {
    summary: 'Count policies, findings and guarantees',
    allow: 'read',
    query: AtRevision,
    returns: Overview,
  })
  async getOverview(@Asking() asker: Asker, @Query() query: AtRevision): Promise<Overview> {
    return this.readings.ask('heavy', overviewTask, asker, await this.readings.withTenants(asker, query));
  }

  @Route('GET /clusters/:cluster/tenants/:tenant/team', {
    summary: "Show a tenant's workloads, their exposure and the rules that bind them",
    allow: 'read',
    query: TeamQuery,
    returns: Team,
  })
  async getTeam(@Asking() asker: Asker, @Param('tenant') name: string, @Query() query: TeamQuery): Promise<Team> {
    const tenant = await this.queries.execute(new GetTenant(asker.caller, { cluster: asker.cluster, tenant: name }));
    return this.readings.ask('light', teamTask, asker, { ...query, tenant });
  }
}
