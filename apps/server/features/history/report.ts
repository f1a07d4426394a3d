import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { type Caveat, withCaveats } from '#analysis';
import type { NamespaceReport, ReportQuery } from '#contracts';
import { Refusal, scopeOf, seesNamespace } from '#domain';
import { Database } from '#event-store';
import { utcWords } from '#wording';
import { type Asker, RevisionQueries } from '../../core/analysis/revision-queries.ts';
import { QueryOf } from '../../core/api/index.ts';
import { differencesInWords, inNamespaces, inScope } from '../../core/live/caveats.ts';
import type { DifferenceKind } from '../../core/live/live-state.ts';
import { Revisions } from '../../core/revisions/revisions.ts';
import { ANYWHERE, type Opening } from './dating.ts';
import { momentOf } from './moment.ts';
import { Origins } from './origins.ts';
import reportTask from './report.task.ts';

/** What reaches a namespace and what it reaches, by which rule, who approved that, and since when. */
export class ReportOnNamespace extends QueryOf<{ asker: Asker; query: ReportQuery }, NamespaceReport> {}

interface Moment {
  readonly revision: number;
  readonly at: Date;
  readonly isPast: boolean;
}

@QueryHandler(ReportOnNamespace)
export class ReportOnNamespaceHandler implements IQueryHandler<ReportOnNamespace> {
  constructor(
    private readonly db: Database,
    private readonly revisions: Revisions,
    private readonly revisionQueries: RevisionQueries,
    private readonly origins: Origins,
  ) {}

  async execute({ asker, query }: ReportOnNamespace): Promise<NamespaceReport> {
    const { caller, cluster } = asker;
    const { namespace } = query;
    if (!seesNamespace(scopeOf(caller, cluster), namespace)) {
      const happened = `${namespace} is not one of your namespaces.`;
      throw new Refusal('forbidden', 'not-your-namespace', happened, 'Ask for the report on one of yours.');
    }
    const { revision, at, isPast } = await this.moment(cluster, query);
    const openings = await this.openings(cluster, revision, namespace);
    const question = { ...query, revision, openings, isPast };
    const then = query.at === undefined ? undefined : await this.revisions.placedAt({ cluster, revision }, at);
    const pin = then && { revision, placement: then.placement ?? 0 };
    const answer = await this.revisionQueries.ask('heavy', reportTask, asker, question, pin);
    const { connections, caveats = [], ...rest } = answer;

    const rules = connections.flatMap(({ egress, ingress }) => [...egress, ...ingress]);
    const attributed = await this.origins.ofRules(asker, revision, rules);
    const origins = await this.origins.ofRevisions(
      asker,
      connections.flatMap(({ opened }) => opened?.revision ?? []),
    );
    const told = connections.map(({ egress, ingress, opened, ...connection }) => {
      const origin = opened && origins.get(opened.revision)!;
      // An adoption opens nothing: it tells Tierline of what was there.
      const orEarlier = opened?.orEarlier ?? (origin?.kind === 'adopted' || undefined);
      const since = origin && { ...origin, orEarlier };
      return { ...connection, egress: egress.map(attributed), ingress: ingress.map(attributed), since };
    });
    const drift = isPast ? await this.driftAt(asker, at, namespace) : [];
    return withCaveats({ ...rest, cluster, revision, at: at.toISOString(), connections: told }, [...drift, ...caveats]);
  }

  private async moment(cluster: string, query: ReportQuery): Promise<Moment> {
    const now = new Date();
    if (query.at !== undefined && query.revision !== undefined)
      throw new Refusal('invalid', 'two-moments', 'Both a date and a revision were given.', 'Give one of them.');
    if (query.at === undefined) {
      const ref = await this.revisions.resolve(cluster, query.revision);
      const isPast = ref.revision < (await this.revisions.onRecord(cluster)).revision;
      return { revision: ref.revision, at: isPast ? (await this.revisions.facts(ref)).at : now, isPast };
    }
    await this.revisions.onRecord(cluster);
    const at = momentOf(query.at, now);
    const ref = await this.revisions.asOf(cluster, at);
    const row = await this.db.revision.findUniqueOrThrow({
      where: { cluster_number: { cluster, number: ref.revision } },
    });
    if (row.at <= at && row.cause !== 'deleted') return { revision: ref.revision, at, isPast: at < now };
    const [asked, then] = [at, row.at].map((time) => utcWords(time.toISOString()));
    const happened = `Tierline has no record of ${cluster} at ${asked}: it was ${row.cause} at ${then}.`;
    throw new Refusal('not-found', 'no-record', happened, `Give ${row.at > at ? 'a later' : 'an earlier'} date.`);
  }

  /** Newest first. A revision without a recorded impact may have opened anything. */
  private openings(cluster: string, last: number, namespace: string): Promise<Opening[]> {
    const [anywhere, wanted] = [[ANYWHERE], [ANYWHERE, namespace]];
    return this.db.$queryRaw<Opening[]>`
      WITH shaping AS (
        SELECT number, cause, lag(number) OVER (ORDER BY number) AS previous FROM revisions
        WHERE cluster = ${cluster} AND number <= ${last} AND shaped_at = number
      )
      SELECT number AS revision, previous, coalesce(arrivals, '{}') AS arrivals,
        coalesce(sources, ${anywhere}::text[]) AS sources, coalesce(destinations, ${anywhere}::text[]) AS destinations
      FROM shaping LEFT JOIN openings ON cluster = ${cluster} AND revision = number
      WHERE cause IN ('merge', 'inventory', 'adopted', 'settings')
        AND (revision IS NULL OR arrivals <> '{}' OR (sources || destinations) && ${wanted}::text[])
      ORDER BY number DESC`;
  }

  /** A policy of any namespace decides one side of connections to this one, so none that the caller knows is left out. */
  private async driftAt({ caller, cluster }: Asker, at: Date, namespace: string): Promise<Caveat[]> {
    const scope = scopeOf(caller, cluster);
    const episodes = await this.db.driftEpisode.findMany({
      where: { cluster, beganAt: { lte: at }, OR: [{ endedAt: null }, { endedAt: { gt: at } }] },
      select: { policy: true, kind: true },
      orderBy: { policy: 'asc' },
    });
    const [isKnown, isNear] = [inScope(scope), inNamespaces([namespace])];
    const differences = episodes
      .filter(({ policy }) => isKnown(policy))
      .sort((a, b) => Number(isNear(b.policy)) - Number(isNear(a.policy)))
      .map(({ policy, kind }) => ({ policy, kind: kind as DifferenceKind, manifest: null }));
    if (differences.length === 0) return [];
    const message = `This goes by the merged policies, and at that time the live ones differed: ${differencesInWords(scope, differences)}.`;
    return [{ code: 'live-differs', message }];
  }
}
