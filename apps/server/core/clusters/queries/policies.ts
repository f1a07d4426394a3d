import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { z } from 'zod';
import type { Page, PolicyHistoryQuery, PolicyQuery, PolicyVersion, StoredPolicy } from '#contracts';
import { Refusal, scopeOf } from '#domain';
import { Database, type Rows } from '#event-store';
import { type Policy, writePolicy } from '#manifests';
import { seesPolicy } from '../../access/disclosure.ts';
import type { Asker } from '../../analysis/revision-queries.ts';
import { QueryOf, readCursor, toPage } from '../../api/index.ts';
import { contestedIn } from '../../live/rows.ts';
import { ownerOfVersion, partOf, Revisions } from '../../revisions/revisions.ts';
import { revisionSummary } from './revisions.ts';

export class ListPolicies extends QueryOf<Asker & { query: PolicyQuery }, Page<StoredPolicy>> {}

@QueryHandler(ListPolicies)
export class ListPoliciesHandler implements IQueryHandler<ListPolicies> {
  constructor(
    private readonly db: Database,
    private readonly revisions: Revisions,
  ) {}

  async execute({ caller, cluster, query }: ListPolicies): Promise<Page<StoredPolicy>> {
    // The cursor keeps the first page's revision, so that a merge between pages cannot mix two.
    const [revision = query.revision, after] = readCursor(query, z.tuple([z.int32().min(1), z.string()])) ?? [];
    const at = await this.revisions.resolve(cluster, revision);
    const scope = scopeOf(caller, cluster);
    const rows = await this.db.policyVersion.findMany({
      where: {
        ...partOf(at),
        kind: query.kind,
        namespace: query.namespace,
        AND: scope.everything ? undefined : { kind: 'NetworkPolicy', namespace: { in: [...scope.namespaces] } },
        policy: { gt: after },
      },
      orderBy: { policy: 'asc' },
      take: query.limit + 1,
    });
    const contested = query.revision
      ? []
      : await contestedIn(this.db, { cluster, policy: { in: rows.map(({ policy }) => policy) } });
    const views = rows.map((row) => ({
      ...policyView(row),
      contestedBy: contested.find(({ policy }) => policy === row.policy)?.owner,
    }));
    return toPage(views, query, ({ id }) => [at.revision, id]);
  }
}

function policyView(row: Rows.PolicyVersion): StoredPolicy {
  const { policy: id, namespace, managed, since, manifest } = row;
  const policy = JSON.parse(manifest) as Policy;
  const { kind, metadata, spec } = policy;
  const priority = 'priority' in spec ? spec.priority : undefined;
  return {
    id,
    kind,
    namespace: namespace ?? undefined,
    name: metadata.name,
    priority,
    managed,
    owner: ownerOfVersion(row),
    since,
    yaml: writePolicy(policy),
  };
}

/** Every version of a policy, newest first. */
export class ListPolicyVersions extends QueryOf<Asker & { query: PolicyHistoryQuery }, Page<PolicyVersion>> {}

@QueryHandler(ListPolicyVersions)
export class ListPolicyVersionsHandler implements IQueryHandler<ListPolicyVersions> {
  constructor(
    private readonly db: Database,
    private readonly revisions: Revisions,
  ) {}

  async execute({ caller, cluster, query }: ListPolicyVersions): Promise<Page<PolicyVersion>> {
    await this.revisions.resolve(cluster);
    const { policy, limit, revision } = query;
    const scope = scopeOf(caller, cluster);
    const since = { lt: readCursor(query, z.int32()) };
    const where = { cluster, policy, since, AND: revision === undefined ? [] : partOf({ cluster, revision }) };
    const rows = seesPolicy(scope, policy)
      ? await this.db.policyVersion.findMany({ where, orderBy: { since: 'desc' }, take: limit + 1 })
      : [];
    if (rows.length === 0) {
      const happened = `Cluster ${cluster} has never had a ${policy} that you may read.`;
      throw new Refusal('not-found', 'unknown-policy', happened, 'Check the name with `tierline cluster policies`.');
    }

    const numbers = rows.flatMap(({ since, until }) => (until === null ? since : [since, until]));
    const revisions = await this.db.revision.findMany({ where: { cluster, number: { in: numbers } } });
    const summaries = new Map(revisions.map((row) => [row.number, revisionSummary(scope, row)]));
    const versions = rows.map(({ since, until, manifest }) => ({
      since: summaries.get(since)!,
      until: until === null ? undefined : summaries.get(until),
      yaml: writePolicy(JSON.parse(manifest) as Policy),
    }));
    return toPage(versions, query, ({ since }) => since.number);
  }
}
