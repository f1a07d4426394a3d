import { Controller, Param, Query } from '@nestjs/common';
import { QueryBus } from '@nestjs/cqrs';
import type { Page, PolicyVersion, RevisionSummary, StoredPolicy } from '#contracts';
import {
  PolicyHistoryQuery,
  PolicyPage,
  PolicyQuery,
  PolicyVersionPage,
  Revision,
  RevisionPage,
  RevisionParams,
  RevisionQuery,
} from '#contracts';
import type { Actor } from '#domain';
import { Caller, Route } from '../api/index.ts';
import { ListPolicies, ListPolicyVersions } from './queries/policies.ts';
import { GetRevision, ListRevisions } from './queries/revisions.ts';
import type { RevisionRef } from '../revisions/revisions.ts';

@Controller()
export class RevisionsController {
  constructor(private readonly queries: QueryBus) {}

  @Route('GET /clusters/:cluster/revisions', {
    summary: 'List revisions, newest first',
    allow: 'read',
    query: RevisionQuery,
    returns: RevisionPage,
  })
  listRevisions(
    @Caller() caller: Actor,
    @Param('cluster') cluster: string,
    @Query() query: RevisionQuery,
  ): Promise<Page<RevisionSummary>> {
    return this.queries.execute(new ListRevisions(caller, cluster, query));
  }

  @Route('GET /clusters/:cluster/revisions/:revision', {
    summary: 'Show a revision, with its impact',
    allow: 'read',
    params: RevisionParams,
    returns: Revision,
  })
  getRevision(@Caller() caller: Actor, @Param() at: RevisionRef): Promise<Revision> {
    return this.queries.execute(new GetRevision(caller, at));
  }

  @Route('GET /clusters/:cluster/policies', {
    summary: "List a revision's policies",
    allow: 'read',
    query: PolicyQuery,
    returns: PolicyPage,
  })
  listPolicies(
    @Caller() caller: Actor,
    @Param('cluster') cluster: string,
    @Query() query: PolicyQuery,
  ): Promise<Page<StoredPolicy>> {
    return this.queries.execute(new ListPolicies(caller, cluster, query));
  }

  @Route('GET /clusters/:cluster/policy-history', {
    summary: 'List the forms that a policy has had, newest first',
    allow: 'read',
    query: PolicyHistoryQuery,
    returns: PolicyVersionPage,
  })
  listPolicyVersions(
    @Caller() caller: Actor,
    @Param('cluster') cluster: string,
    @Query() query: PolicyHistoryQuery,
  ): Promise<Page<PolicyVersion>> {
    return this.queries.execute(new ListPolicyVersions(caller, cluster, query));
  }
}
