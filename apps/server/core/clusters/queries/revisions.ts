import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { z } from 'zod';
import type { Finding, Page, Revision, RevisionCause, RevisionQuery, RevisionSummary } from '#contracts';
import { type Actor, type Footprint, type Merge, type OthersEdits, type Scope, scopeOf } from '#domain';
import { Database, type Rows } from '#event-store';
import { seesPolicy } from '../../access/disclosure.ts';
import type { ImpactSource } from '../../analysis/impact.task.ts';
import { Reports } from '../../analysis/reports.ts';
import { type Asker, RevisionQueries } from '../../analysis/revision-queries.ts';
import { QueryOf, readCursor, toPage } from '../../api/index.ts';
import { type RevisionRef, Revisions } from '../../revisions/revisions.ts';
import newFindingsTask from './new-findings.task.ts';

/** Newest first. */
export class ListRevisions extends QueryOf<Asker & { query: RevisionQuery }, Page<RevisionSummary>> {}

@QueryHandler(ListRevisions)
export class ListRevisionsHandler implements IQueryHandler<ListRevisions> {
  constructor(
    private readonly db: Database,
    private readonly revisions: Revisions,
  ) {}

  async execute({ caller, cluster, query }: ListRevisions): Promise<Page<RevisionSummary>> {
    await this.revisions.onRecord(cluster);
    const scope = scopeOf(caller, cluster);
    // A flag speaks of the whole cluster, so to a tenant no revision has one.
    if (query.flagged && !scope.everything) return { items: [] };
    const flags = scope.everything && query.flagged !== undefined ? { isEmpty: !query.flagged } : undefined;
    const rows = await this.db.revision.findMany({
      where: { cluster, flags, number: { lt: readCursor(query, z.int32()) } },
      orderBy: { number: 'desc' },
      take: query.limit + 1,
    });
    return toPage(
      rows.map((row) => revisionSummary(scope, row)),
      query,
      ({ number }) => number,
    );
  }
}

export class GetRevision extends QueryOf<{ caller: Actor; at: RevisionRef }, Revision> {}

@QueryHandler(GetRevision)
export class GetRevisionHandler implements IQueryHandler<GetRevision> {
  constructor(
    private readonly db: Database,
    private readonly revisions: Revisions,
    private readonly reports: Reports,
    private readonly revisionQueries: RevisionQueries,
  ) {}

  async execute({ caller, at }: GetRevision): Promise<Revision> {
    const { cluster, revision: number } = await this.revisions.resolve(at.cluster, at.revision);
    const row = await this.db.revision.findUniqueOrThrow({ where: { cluster_number: { cluster, number } } });
    const scope = scopeOf(caller, cluster);
    return {
      ...revisionSummary(scope, row),
      details: await this.details(scope, row),
      ...(await this.effects({ caller, cluster }, scope, row)),
    };
  }

  private async effects(
    asker: Asker,
    scope: Scope,
    row: Rows.Revision,
  ): Promise<Pick<Revision, 'findings' | 'impact'>> {
    if (!row.report && !row.deferred) return { findings: [] };
    const report = row.report ? await this.reports.report(row.report) : undefined;
    const source = await this.sourceOf(row);
    return {
      findings: report && scope.everything ? [...report.findings] : await this.newFindings(asker, row.number),
      impact: await (report
        ? this.reports.impact(report.impact.hash, scope, source)
        : this.reports.workOut(source, scope)),
    };
  }

  private async details(scope: Scope, { cluster, number, at }: Rows.Revision): Promise<string[] | undefined> {
    const entries = await this.db.auditEntry.findMany({
      where: {
        cluster,
        revision: number,
        // A deleted cluster of the same name had the same numbers.
        at,
        OR: [{ type: 'SettingsUpdated' }, { type: { startsWith: 'Guarantee' } }],
        tenant: scope.everything ? undefined : { in: [...scope.tenants] },
      },
      orderBy: { position: 'asc' },
    });
    return entries.length > 0 ? entries.map(({ summary }) => summary) : undefined;
  }

  private async newFindings(asker: Asker, revision: number): Promise<Finding[]> {
    const query = await this.revisionQueries.withTenants(asker, { revision });
    return [...(await this.revisionQueries.ask('heavy', newFindingsTask, asker, query, { revision, placement: 0 }))];
  }

  private async sourceOf({ cluster, number, content }: Rows.Revision): Promise<ImpactSource> {
    const from = { cluster, revision: number - 1 };
    if (!content) return { from, to: number };
    const { put, delete: deleted } = await this.reports.content(content);
    return { from, edit: { put, delete: deleted } };
  }
}

/** A tenant learns that every revision happened, but what and who was behind it only for merges of its own policies. */
export function revisionSummary(scope: Scope, row: Rows.Revision): RevisionSummary {
  const summary = {
    number: row.number,
    cause: row.cause as RevisionCause,
    at: row.at.toISOString(),
    assessing: row.assessing,
    others: othersEdits(scope, row),
  };
  const merge = row.merge as Merge | null;
  const change = merge ? { ...merge, id: merge.change } : undefined;
  if (scope.everything) {
    return { ...summary, change, by: merge?.authors[0] ?? row.actor, flags: row.flags as RevisionSummary['flags'] };
  }
  const isOwn = (row.footprint as Footprint | null)?.namespaces.some((namespace) => scope.namespaces.has(namespace));
  return isOwn ? { ...summary, change, by: merge?.authors[0] } : summary;
}

function othersEdits(scope: Scope, row: Rows.Revision): OthersEdits | undefined {
  const edits = (row.others as OthersEdits | null) ?? undefined;
  if (scope.everything || !edits) return edits;
  const policies = edits.policies.filter(({ policy }) => seesPolicy(scope, policy));
  return policies.length > 0 ? { total: policies.length, policies } : undefined;
}
