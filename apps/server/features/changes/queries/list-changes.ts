import { type IQueryHandler, Query, QueryHandler } from '@nestjs/cqrs';
import { z } from 'zod';
import type { ChangeQuery, ChangeSummary, Finding, Page } from '#contracts';
import { type Actor, type ChangeState, OPEN_STATUSES, type Scope, scopeOf, seesNamespace, statusOf } from '#domain';
import { Database, type Prisma } from '#event-store';
import { involving, viewOf } from '../../../core/access/involvement.ts';
import { Reports } from '../../../core/analysis/reports.ts';
import { type RevisionFacts, Revisions } from '../../../core/revisions/revisions.ts';
import { exportsOf } from '../../exports/delivery.ts';
import { holding, readCursor, toPage } from '../../../core/api/index.ts';
import { Enforcements } from '../../enforcement/enforcements.ts';
import { actionsOpenTo } from '../actions.ts';
import { stateOf } from '../changes.projection.ts';
import { Bases } from '../evaluation/bases.ts';
import { wouldCount } from './requirements.ts';
import { summaryOf } from './summary.ts';

const FINDINGS_LISTED = 5;
const UNSETTLED = { OR: [{ status: { in: [...OPEN_STATUSES] } }, { flagged: true }] };
const GRAVITY = { error: 1, warning: 2, info: 3 } as const;

/** Newest first. */
export class ListChanges extends Query<Page<ChangeSummary>> {
  constructor(
    readonly caller: Actor,
    readonly cluster: string,
    readonly query: ChangeQuery,
  ) {
    super();
  }
}

@QueryHandler(ListChanges)
export class ListChangesHandler implements IQueryHandler<ListChanges> {
  constructor(
    private readonly db: Database,
    private readonly revisions: Revisions,
    private readonly reports: Reports,
    private readonly bases: Bases,
    private readonly enforcements: Enforcements,
  ) {}

  async execute({ caller, cluster, query }: ListChanges): Promise<Page<ChangeSummary>> {
    const { revision, changesAfter } = await this.revisions.existing(cluster);
    const head = await this.revisions.facts({ cluster, revision });
    const scope = scopeOf(caller, cluster);
    const { status, author, flagged, search, waiting } = query;
    // A bystander is not shown these fields, so it must not be able to search by them either.
    const asParty = !scope.everything && (author !== undefined || flagged !== undefined || Boolean(search));
    const rows = await this.db.change.findMany({
      where: {
        ...(asParty && author !== caller.user
          ? { namespaces: { hasSome: [...scope.namespaces] } }
          : involving(caller, cluster)),
        cluster,
        author,
        flagged,
        status: status === 'open' ? { in: [...OPEN_STATUSES] } : status,
        id: { gt: changesAfter, lt: readCursor(query, z.int32()) },
        AND: [search ? mentioning(search, scope) : {}, waiting ? UNSETTLED : {}],
      },
      orderBy: { id: 'desc' },
      // Only the deciders know whom a change waits for.
      take: waiting ? undefined : query.limit + 1,
    });
    const wanted = waiting ? rows.filter((row) => waitsFor(caller, stateOf(row), head) === (waiting === 'me')) : rows;

    const page = toPage(wanted, query, ({ id }) => id);
    const listed = page.items.map((row) => ({ row, change: stateOf(row) }));
    const changes = listed.map(({ change }) => change);
    const exports = await exportsOf(this.db, cluster, changes, scope);
    const enforcements = await this.enforcements.of(head, changes, scope);
    const freshnesses = await this.bases.freshness(changes, head.cluster);
    const items: ChangeSummary[] = [];
    for (const [index, { row, change }] of listed.entries()) {
      const report = change.evaluation?.report ? await this.reports.report(change.evaluation.report) : undefined;
      const [exported, enforcement] = [exports.get(row.id), enforcements.get(row.id)];
      const freshness = freshnesses[index]!;
      const summary = summaryOf(caller, { row, change, report, head, freshness, exported, enforcement });
      items.push(query.allFindings ? summary : { ...summary, findings: gravest(summary.findings) });
    }
    return { ...page, items };
  }
}

function mentioning(search: string, scope: Scope): Prisma.ChangeWhereInput {
  const id = /^#?(\d{1,9})$/.exec(search)?.[1];
  return {
    OR: [
      { title: holding(search) },
      { author: holding(search) },
      ...(seesNamespace(scope, search) ? [{ namespaces: { has: search } }] : []),
      ...(id ? [{ id: Number(id) }] : []),
    ],
  };
}

function waitsFor(caller: Actor, change: ChangeState, { settings }: RevisionFacts): boolean {
  if (viewOf(caller, change) === 'affected') return false;
  const actions = actionsOpenTo(caller, change, settings.review.independentApprovers);
  if (actions.includes('emergency-review')) return true;
  const [status, isObjectedTo] = [statusOf(change), change.objections.length > 0];
  if (change.author === caller.user) return status === 'blocked' || isObjectedTo;
  return status === 'in-review' && !isObjectedTo && actions.includes('approve') && wouldCount(caller, change);
}

/** An invalid policy comes first, since it also says that the impact is incomplete. */
function gravest(findings: readonly Finding[]): Finding[] {
  const rank = ({ rule, severity }: Finding): number => (rule === 'invalid-manifest' ? 0 : GRAVITY[severity]);
  return findings.toSorted((a, b) => rank(a) - rank(b)).slice(0, FINDINGS_LISTED);
}
