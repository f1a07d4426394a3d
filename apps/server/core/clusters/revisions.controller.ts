import { Controller, Param, Query } from '@nestjs/common';
import { QueryBus } from '@nestjs/cqrs';
import {
  type Page,
  pageOf,
  PolicyHistoryQuery,
  PolicyQuery,
  PolicyVersion,
  Revision,
  RevisionParams,
  RevisionQuery,
  RevisionSummary,
  StoredPolicy,
} from '#contracts';
import type { Actor } from '#domain';
import { AskedBy, type Asker } from '../analysis/revision-queries.ts';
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
    returns: pageOf(RevisionSummary),
  })
  listRevisions(@AskedBy() asker: Asker, @Query() query: RevisionQuery): Promise<Page<RevisionSummary>> {
    return this.queries.execute(new ListRevisions({ ...asker, query }));
  }

  @Route('GET /clusters/:cluster/revisions/:revision', {
    summary: 'Show a revision, with its impact',
    allow: 'read',
    params: RevisionParams,
    returns: Revision,
  })
  getRevision(@Caller() caller: Actor, @Param() at: RevisionRef): Promise<Revision> {
    return this.queries.execute(new GetRevision({ caller, at }));
  }

  @Route('GET /clusters/:cluster/policies', {
    summary: "List a revision's policies",
    allow: 'read',
    query: PolicyQuery,
    returns: pageOf(StoredPolicy),
  })
  listPolicies(@AskedBy() asker: Asker, @Query() query: PolicyQuery): Promise<Page<StoredPolicy>> {
    return this.queries.execute(new ListPolicies({ ...asker, query }));
  }

  @Route('GET /clusters/:cluster/policy-history', {
    summary: 'List the forms that a policy has had, newest first',
    allow: 'read',
    query: PolicyHistoryQuery,
    returns: pageOf(PolicyVersion),
  })
  listPolicyVersions(@AskedBy() asker: Asker, @Query() query: PolicyHistoryQuery): Promise<Page<PolicyVersion>> {
    return this.queries.execute(new ListPolicyVersions({ ...asker, query }));
  }
}
