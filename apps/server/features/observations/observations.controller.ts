import { Body, Controller, Param, Query } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import {
  AgentReport,
  AgentStatus,
  AgentTrouble,
  Change,
  Drift,
  DriftAdoption,
  DriftQuery,
  ReportReceipt,
} from '#contracts';
import { type Actor, scopeOf } from '#domain';
import { AskedBy, type Asker } from '../../core/analysis/revision-queries.ts';
import { GetChange } from '../changes/queries/get-change.ts';
import { Revisions } from '../../core/revisions/revisions.ts';
import { Caller, Context, WHOLE_CLUSTER, type RequestContext, Route } from '../../core/api/index.ts';
import { Projector } from '../../platform/index.ts';
import { AdoptDrift } from './commands/adopt-drift.ts';
import { RecordReport } from './commands/record-report.ts';
import { Contacts } from '../../core/live/contacts.ts';
import { GetDrift } from './queries/get-drift.ts';

@Controller()
export class ObservationsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
    private readonly projector: Projector,
    private readonly revisions: Revisions,
    private readonly contacts: Contacts,
  ) {}

  @Route('POST /clusters/:cluster/agent/reports', {
    summary: 'Report the inventory, the live policies and their status',
    allow: 'report',
    body: AgentReport,
    ...WHOLE_CLUSTER,
    returns: ReportReceipt,
  })
  recordReport(
    @Context() context: RequestContext,
    @Param('cluster') cluster: string,
    @Body() body: AgentReport,
  ): Promise<ReportReceipt> {
    return this.commands.execute(new RecordReport(context, { cluster, report: body }));
  }

  @Route('PUT /clusters/:cluster/agent/trouble', {
    summary: 'Say why the agent cannot read the cluster',
    allow: 'report',
    body: AgentTrouble,
  })
  async reportTrouble(@Param('cluster') cluster: string, @Body() { trouble }: AgentTrouble): Promise<void> {
    await this.revisions.resolve(cluster);
    await this.contacts.troubled(cluster, trouble);
  }

  @Route('GET /clusters/:cluster/agent', {
    summary: 'Show whether the picture of the live cluster is fresh',
    allow: 'read',
    returns: AgentStatus,
  })
  async getAgentStatus(@Caller() caller: Actor, @Param('cluster') cluster: string): Promise<AgentStatus> {
    await this.revisions.resolve(cluster);
    return this.contacts.status(cluster, scopeOf(caller, cluster));
  }

  @Route('GET /clusters/:cluster/drift', {
    summary: 'Show how the live policies differ from the merged ones, with the impact',
    allow: 'read',
    query: DriftQuery,
    returns: Drift,
  })
  getDrift(@AskedBy() asker: Asker, @Query() query: DriftQuery): Promise<Drift> {
    return this.queries.execute(new GetDrift({ ...asker, query }));
  }

  @Route('POST /clusters/:cluster/drift/adopt', {
    summary: 'Submit a change that adopts the drift',
    allow: 'propose',
    body: DriftAdoption,
    returns: Change,
    status: 201,
  })
  async adoptDrift(
    @Context() context: RequestContext,
    @Param('cluster') cluster: string,
    @Body() body: DriftAdoption,
  ): Promise<Change> {
    const { result: id, position } = await this.commands.execute(new AdoptDrift(context, { cluster, request: body }));
    await this.projector.caughtUp(position);
    return this.queries.execute(new GetChange(context.caller, id));
  }
}
