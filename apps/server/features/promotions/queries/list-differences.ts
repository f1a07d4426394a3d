import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { z } from 'zod';
import type { DifferenceQuery, Page, PolicyDifference } from '#contracts';
import { type Actor, type Scope, scopeOf, unknownCluster } from '#domain';
import { Database, type Rows } from '#event-store';
import { QueryOf, readCursor, toPage } from '../../../core/api/index.ts';
import { ownerOfVersion } from '../../../core/revisions/revisions.ts';
import { clustersSeenBy } from './clusters.ts';
import { commonScope } from './comparison.ts';

/** The policies that are Tierline's in some of the clusters, and not the same in all, by id. */
export class ListDifferences extends QueryOf<{ caller: Actor; query: DifferenceQuery }, Page<PolicyDifference>> {}

interface Row {
  readonly policy: string;
  readonly forms: readonly Pick<Rows.PolicyVersion, 'cluster' | 'hash' | 'owner'>[];
}

@QueryHandler(ListDifferences)
export class ListDifferencesHandler implements IQueryHandler<ListDifferences> {
  constructor(private readonly db: Database) {}

  async execute({ caller, query }: ListDifferences): Promise<Page<PolicyDifference>> {
    const seen = await clustersSeenBy(this.db, caller);
    const named = query.clusters?.split(',').flatMap((name) => name.trim() || []) ?? [];
    for (const name of named) if (!seen.includes(name)) throw unknownCluster(name);
    const clusters = named.length > 0 ? [...new Set(named)] : seen;

    // Where a namespace is another tenant's, even the absence of a policy is not the caller's to know.
    const scope = clusters.map((it) => scopeOf(caller, it)).reduce<Scope>(commonScope, { everything: true });
    const rows = await this.db.lookUp<Row>`
      SELECT policy, json_agg(json_build_object('cluster', cluster, 'hash', hash, 'owner', owner)) AS forms
      FROM policy_versions
      WHERE cluster = ANY(${clusters}) AND until IS NULL AND policy > ${readCursor(query, z.string()) ?? ''}
        AND strpos(lower(policy), ${query.search?.toLowerCase() ?? ''}) > 0
        AND (${scope.everything} OR (kind = 'NetworkPolicy' AND namespace = ANY(${scope.everything ? [] : [...scope.namespaces]})))
      GROUP BY policy HAVING bool_or(managed) AND (count(*) < ${clusters.length} OR min(hash) <> max(hash))
      ORDER BY policy LIMIT ${query.limit + 1}`;
    const page = toPage(rows, query, ({ policy }) => policy);
    return { ...page, items: page.items.map((row) => differenceIn(row, clusters)) };
  }
}

function differenceIn({ policy, forms }: Row, clusters: readonly string[]): PolicyDifference {
  const found = clusters.map((cluster) => forms.find((form) => form.cluster === cluster));
  const variants = [...new Set(found.flatMap((form) => form?.hash ?? []))];
  return {
    policy,
    clusters: clusters.map((cluster, index) => {
      const form = found[index];
      return { cluster, ...(form && { variant: variants.indexOf(form.hash) + 1, owner: ownerOfVersion(form) }) };
    }),
  };
}
