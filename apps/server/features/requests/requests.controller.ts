import { Body, Controller, Param, Query } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import {
  AccessAnswer,
  AccessOutcome,
  AccessPlan,
  AccessRequest,
  AccessRequestQuery,
  Ask,
  ChangeParams,
  NewAccessRequest,
  type Page,
  pageOf,
  TemplateQuery,
  Templates,
} from '#contracts';
import type { Actor } from '#domain';
import { AskedBy, type Asker, RevisionQueries } from '../../core/analysis/revision-queries.ts';
import { Caller, Context, type RequestContext, Route } from '../../core/api/index.ts';
import { Projector } from '../../platform/index.ts';
import { CloseRequest } from './commands/close-request.ts';
import { RequestAccess } from './commands/request-access.ts';
import { Planner } from './planner.ts';
import { GetRequest, ListRequests } from './queries/requests.ts';
import templatesTask from './templates.task.ts';

const ON_REQUEST = { params: ChangeParams, returns: AccessRequest };

@Controller()
export class RequestsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
    private readonly projector: Projector,
    private readonly planner: Planner,
    private readonly revisionQueries: RevisionQueries,
  ) {}

  @Route('POST /clusters/:cluster/access-plan', {
    summary: 'See what an access request would take, without making it',
    allow: 'read',
    body: Ask,
    returns: AccessPlan,
  })
  async planAccess(@AskedBy() asker: Asker, @Body() body: Ask): Promise<AccessPlan> {
    return (await this.planner.plan(asker, body)).plan;
  }

  @Route('POST /clusters/:cluster/access-requests', {
    summary: 'Ask for access',
    allow: 'propose',
    body: NewAccessRequest,
    returns: AccessOutcome,
  })
  async requestAccess(
    @Context() context: RequestContext,
    @Param('cluster') cluster: string,
    @Body() body: NewAccessRequest,
  ): Promise<AccessOutcome> {
    const { result, position } = await this.commands.execute(new RequestAccess(context, { cluster, request: body }));
    if (result.request === undefined) return { plan: result.plan };
    await this.projector.caughtUp(position);
    return { ...result, request: await this.getAccessRequest(context.caller, result.request) };
  }

  @Route('GET /clusters/:cluster/access-requests', {
    summary: 'List access requests, made and received, newest first',
    allow: 'read',
    query: AccessRequestQuery,
    returns: pageOf(AccessRequest),
  })
  listAccessRequests(@AskedBy() asker: Asker, @Query() query: AccessRequestQuery): Promise<Page<AccessRequest>> {
    return this.queries.execute(new ListRequests({ ...asker, query }));
  }

  @Route('GET /access-requests/:id', { summary: 'Show an access request', allow: 'read', ...ON_REQUEST })
  getAccessRequest(@Caller() caller: Actor, @Param('id') id: number): Promise<AccessRequest> {
    return this.queries.execute(new GetRequest({ caller, id }));
  }

  @Route('POST /access-requests/:id/close', {
    summary: 'Answer or withdraw an access request that is with the admins',
    allow: 'propose',
    body: AccessAnswer,
    ...ON_REQUEST,
  })
  async closeAccessRequest(
    @Context() context: RequestContext,
    @Param('id') id: number,
    @Body() body: AccessAnswer,
  ): Promise<AccessRequest> {
    const { position } = await this.commands.execute(new CloseRequest(context, { id, answer: body }));
    await this.projector.caughtUp(position);
    return this.getAccessRequest(context.caller, id);
  }

  @Route('GET /clusters/:cluster/templates', {
    summary: "Policies for a namespace's common needs, right for the cluster's profile",
    allow: 'read',
    query: TemplateQuery,
    returns: Templates,
  })
  listTemplates(@AskedBy() asker: Asker, @Query() query: TemplateQuery): Promise<Templates> {
    return this.revisionQueries.ask('light', templatesTask, asker, query);
  }
}
