import { Controller, Query, type StreamableFile } from '@nestjs/common';
import { QueryBus } from '@nestjs/cqrs';
import { z } from 'zod';
import {
  AuditEntry,
  AuditFacets,
  AuditFilter,
  AuditQuery,
  Blame,
  BlameQuery,
  Impact,
  ImpactQuery,
  type Page,
  pageOf,
} from '#contracts';
import type { Actor } from '#domain';
import { csvRow } from '#wording';
import { AskedBy, type Asker, RevisionQueries } from '../../core/analysis/revision-queries.ts';
import { Revisions } from '../../core/revisions/revisions.ts';
import { Caller, readCursor, Route, toPage } from '../../core/api/index.ts';
import { AuditTrail } from './audit-trail.ts';
import { BlameFlow } from './blame.ts';
import comparisonTask from './comparison.task.ts';
import { download } from './download.ts';

const CSV = 'text/csv';
const JSON_LINES = 'application/x-ndjson';
const COLUMNS = AuditEntry.keyof().options;

@Controller()
export class HistoryController {
  constructor(
    private readonly queries: QueryBus,
    private readonly revisions: Revisions,
    private readonly revisionQueries: RevisionQueries,
    private readonly trail: AuditTrail,
  ) {}

  @Route('GET /clusters/:cluster/impact', {
    summary: 'Show what opens and closes between two revisions',
    allow: 'read',
    query: ImpactQuery,
    returns: Impact,
  })
  async compareRevisions(@AskedBy() asker: Asker, @Query() query: ImpactQuery): Promise<Impact> {
    await this.revisions.resolve(asker.cluster, query.before);
    const { revision } = await this.revisions.resolve(asker.cluster, query.after);
    // Pods that have moved since the later revision are no part of what happened between the two.
    return this.revisionQueries.ask('heavy', comparisonTask, asker, { ...query, revision }, { revision, placement: 0 });
  }

  @Route('GET /clusters/:cluster/blame', {
    summary: "Find the revision that last changed a flow's verdict",
    allow: 'read',
    query: BlameQuery,
    returns: Blame,
  })
  blameFlow(@AskedBy() asker: Asker, @Query() query: BlameQuery): Promise<Blame> {
    return this.queries.execute(new BlameFlow({ asker, query }));
  }

  @Route('GET /audit', {
    summary: 'List the audit trail, newest first',
    allow: 'read',
    keepsToOwnClusters: true,
    query: AuditQuery,
    returns: pageOf(AuditEntry),
  })
  async listAuditEntries(@Caller() caller: Actor, @Query() query: AuditQuery): Promise<Page<AuditEntry>> {
    const entries: AuditEntry[] = [];
    for await (const entry of await this.trail.entries(caller, query, readCursor(query, z.int32()))) {
      if (entries.push(entry) > query.limit) break;
    }
    return toPage(entries, query, ({ position }) => position);
  }

  @Route('GET /audit/facets', {
    summary: 'List the actors and event types that the audit trail has',
    allow: 'read',
    keepsToOwnClusters: true,
    query: AuditFilter,
    returns: AuditFacets,
  })
  listAuditFacets(@Caller() caller: Actor, @Query() filter: AuditFilter): Promise<AuditFacets> {
    return this.trail.facets(caller, filter);
  }

  @Route('GET /audit/csv', {
    summary: 'Export the audit trail as CSV',
    allow: 'read',
    keepsToOwnClusters: true,
    query: AuditFilter,
    produces: CSV,
  })
  async exportAuditCsv(@Caller() caller: Actor, @Query() filter: AuditFilter): Promise<StreamableFile> {
    const row = (entry: AuditEntry): string => `${csvRow(COLUMNS.map((column) => `${entry[column] ?? ''}`))}\r\n`;
    return download('audit.csv', CSV, lines(await this.trail.entries(caller, filter), row, `${COLUMNS.join()}\r\n`));
  }

  @Route('GET /audit/json-lines', {
    summary: 'Export the audit trail as JSON lines',
    allow: 'read',
    keepsToOwnClusters: true,
    query: AuditFilter,
    produces: JSON_LINES,
  })
  async exportAuditJsonLines(@Caller() caller: Actor, @Query() filter: AuditFilter): Promise<StreamableFile> {
    const line = (entry: AuditEntry): string => `${JSON.stringify(entry)}\n`;
    return download('audit.jsonl', JSON_LINES, lines(await this.trail.entries(caller, filter), line));
  }
}

async function* lines(
  entries: AsyncIterable<AuditEntry>,
  write: (entry: AuditEntry) => string,
  head?: string,
): AsyncGenerator<string> {
  if (head) yield head;
  for await (const entry of entries) yield write(entry);
}
