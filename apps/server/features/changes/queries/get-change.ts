import { type IQueryHandler, Query, QueryHandler } from '@nestjs/cqrs';
import type { Activity, Change } from '#contracts';
import { type Actor, authorsOf, type GrantState, scopeOf, wholeContent } from '#domain';
import { Database, type Rows } from '#event-store';
import { seesPolicy } from '../../../core/access/disclosure.ts';
import { NO_IMPACT } from '../../../core/analysis/impact-view.ts';
import { Reports } from '../../../core/analysis/reports.ts';
import { grantIn } from '../../../core/grants/log.ts';
import { Revisions } from '../../../core/revisions/revisions.ts';
import { exportsOf } from '../../exports/delivery.ts';
import { Enforcements } from '../../enforcement/enforcements.ts';
import { stateOf } from '../changes.projection.ts';
import { Bases } from '../evaluation/bases.ts';
import { LiveCaveats } from '../live-caveats.ts';
import { unknownChange } from '../log.ts';
import { lastSeenBy, promotedFrom, relatedTo, requestsFor } from './related.ts';
import { withShortfalls } from './requirements.ts';
import { rivalsOf, withFreePriorities } from './rivals.ts';
import { editViews, summaryOf, upkeepViews } from './summary.ts';

type Found = Rows.Change &
  Record<'past' | 'hasAgent' | 'hasRequests', boolean> & {
    head: number;
    activity: Activity[];
    grantState: string | null;
  };

export class GetChange extends Query<Change> {
  constructor(
    readonly caller: Actor,
    readonly id: number,
  ) {
    super();
  }
}

@QueryHandler(GetChange)
export class GetChangeHandler implements IQueryHandler<GetChange> {
  constructor(
    private readonly db: Database,
    private readonly revisions: Revisions,
    private readonly reports: Reports,
    private readonly bases: Bases,
    private readonly enforcements: Enforcements,
    private readonly liveCaveats: LiveCaveats,
  ) {}

  async execute({ caller, id }: GetChange): Promise<Change> {
    // Every command answers with its change, so one statement also says which further ones would find nothing.
    const [row] = await this.db.lookUp<Found>`
      SELECT changes.*, revision AS head, deleted_at IS NOT NULL OR id <= changes_after AS past,
        EXISTS (SELECT FROM agent_contacts WHERE agent_contacts.cluster = name) AS has_agent,
        EXISTS (SELECT FROM access_requests WHERE access_requests.cluster = name AND change = changes.id) AS has_requests,
        (SELECT state FROM grants WHERE change = changes.id) AS grant_state, (
        SELECT json_strip_nulls(json_agg(json_build_object(
          'kind', kind, 'by', "by", 'text', nullif(text, ''),
          'at', to_char(at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')) ORDER BY stream_version))
        FROM change_activity WHERE change = id) AS activity
      FROM changes JOIN clusters ON name = cluster WHERE id = ${id}`;
    if (!row) throw unknownChange(id);
    const change = stateOf(row);
    const { cluster, proposal, evaluation } = change;
    const head = await this.revisions.facts({ cluster, revision: row.head });
    const report = evaluation?.report ? await this.reports.report(evaluation.report) : undefined;
    const scope = scopeOf(caller, cluster);
    const enforcement = (await this.enforcements.of(head, [change], scope)).get(id);
    const exported = (await exportsOf(this.db, cluster, [change], scope)).get(id);
    const freshness = (await this.bases.freshness([change], cluster))[0]!;
    const summary = summaryOf(caller, { row, change, report, head, freshness, exported, enforcement });

    const [whole, party] = [summary.view === 'whole', summary.view !== 'affected'];
    const content = await this.reports.content(proposal.content);
    const edits = proposal.edits.filter(({ policy }) => seesPolicy(scope, policy));
    // A NetworkPolicy decides only connections with an end in its namespace, so its owner is owed all of the impact.
    const completed = await this.reports.content(wholeContent(change));
    const edit = { put: completed.put, delete: completed.delete };
    const { workedOutAt: revision } = freshness;
    const source = revision !== undefined && !whole ? { from: { cluster, revision }, edit } : undefined;
    const impact = report
      ? { ...(await this.reports.impact(report.impact.hash, scope, source)), traffic: freshness.traffic }
      : NO_IMPACT;
    return {
      ...summary,
      // Of a deleted cluster's change only the record is left.
      ...(row.past && { delivery: null, actions: [] }),
      needs: change.outcome ? summary.needs : await withShortfalls(this.db, cluster, summary.needs, authorsOf(change)),
      description: party ? proposal.description : '',
      impact:
        report && !change.outcome && row.hasAgent
          ? await this.liveCaveats.added(impact, cluster, proposal.edits, scope)
          : impact,
      edits: editViews({ content, edits }),
      upkeep: upkeepViews(scope, completed, evaluation?.upkeep?.edits ?? []),
      grant: party && row.grantState ? grantSummary(grantIn({ state: row.grantState })) : undefined,
      // An admin may have submitted a whole folder, of which only this tenant's policy differed.
      files: whole && content.unchanged.every((policy) => seesPolicy(scope, policy)) ? [...content.files] : [],
      rivals: change.outcome ? [] : await rivalsOf(this.db, head, edits, id),
      findings: change.outcome
        ? summary.findings
        : await withFreePriorities(this.db, head, summary.findings, edits, id),
      overwrites: content.overwrites?.filter((policy) => seesPolicy(scope, policy)) ?? [],
      related: party ? await relatedTo(this.db, caller, change, content) : [],
      promotedFrom: party ? await promotedFrom(this.db, caller, change) : undefined,
      requests: party && row.hasRequests ? await requestsFor(this.db, caller, change) : [],
      lastSeen: party ? lastSeenBy(caller.user, row.activity) : undefined,
      activity: party ? row.activity : [],
    };
  }
}

function grantSummary({ id, until, ended }: GrantState): Change['grant'] {
  return { id, until, ended: ended !== undefined };
}
