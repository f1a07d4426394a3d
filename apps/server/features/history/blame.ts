import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import type { Blame, BlameQuery, Decision, RevisionSummary, Trace } from '#contracts';
import { type Footprint, scopeOf } from '#domain';
import { Database } from '#event-store';
import { type Asker, RevisionQueries } from '../../core/analysis/revision-queries.ts';
import { QueryOf } from '../../core/api/index.ts';
import { revisionSummary } from '../../core/clusters/queries/revisions.ts';
import { Revisions } from '../../core/revisions/revisions.ts';
import blameTask, { type Suspect } from './blame.task.ts';
import laterCausesTask from './later-causes.task.ts';
import { Origins } from './origins.ts';

const SUSPECTS_AT_ONCE = 5000;

/** The revision that last changed a flow's verdict. */
export class BlameFlow extends QueryOf<{ asker: Asker; query: BlameQuery }, Blame> {}

@QueryHandler(BlameFlow)
export class BlameFlowHandler implements IQueryHandler<BlameFlow> {
  constructor(
    private readonly db: Database,
    private readonly revisions: Revisions,
    private readonly revisionQueries: RevisionQueries,
    private readonly origins: Origins,
  ) {}

  async execute({ asker, query }: BlameFlow): Promise<Blame> {
    const { cluster, revision } = await this.revisions.resolve(asker.cluster, query.revision);
    const suspects = await this.suspects(cluster, revision);
    const isGoingOn = query.latest !== undefined && query.latest > revision;
    const latest = isGoingOn
      ? await this.revisions.placed(await this.revisions.resolve(cluster, query.latest))
      : undefined;
    const { trace, flip, sameSince, podsMoved } = await this.revisionQueries.ask('heavy', blameTask, asker, {
      ...query,
      revision,
      suspects,
      began: latest?.placement ? latest : undefined,
    });
    const deciding = decidingRules(trace);
    const rules = deciding.map(await this.origins.ofRules(asker, revision, deciding));
    if (podsMoved) return { revision, trace, rules, podsMoved };
    if (!flip) {
      const finished = suspects.length < SUSPECTS_AT_ONCE && suspects.every((it) => it.revision > sameSince);
      return { revision, trace, rules, continueAt: finished ? undefined : sameSince };
    }
    const summary = await this.summary(asker, flip.revision);
    const also = summary.cause === 'merge' ? await this.laterCauses(asker, query, flip.revision) : [];
    const was = flip.before?.verdict ?? 'absent';
    return {
      revision,
      trace,
      rules,
      flip: { ...flip, revision: summary, was, also: also.length > 0 ? also : undefined },
    };
  }

  private async laterCauses(asker: Asker, query: BlameQuery, first: number): Promise<RevisionSummary[]> {
    const { cluster, revision } = await this.revisions.resolve(asker.cluster, query.latest ?? query.revision);
    const rows = await this.db.revision.findMany({
      where: { cluster, cause: 'merge', number: { gt: first, lte: revision } },
      select: { number: true },
      orderBy: { number: 'desc' },
    });
    if (rows.length === 0) return [];
    const search = { ...query, revision, first, merges: rows.map(({ number }) => number) };
    const causes = await this.revisionQueries.ask('heavy', laterCausesTask, asker, search);
    return Promise.all(causes.map((number) => this.summary(asker, number)));
  }

  private async summary({ caller, cluster }: Asker, number: number): Promise<RevisionSummary> {
    const row = await this.db.revision.findUniqueOrThrow({ where: { cluster_number: { cluster, number } } });
    return revisionSummary(scopeOf(caller, cluster), row);
  }

  private async suspects(cluster: string, last: number): Promise<Suspect[]> {
    const rows = await this.db.revision.findMany({
      where: { cluster, number: { gt: 1, lte: last }, cause: { not: 'guarantee' } },
      select: { number: true, footprint: true },
      orderBy: { number: 'desc' },
      take: SUSPECTS_AT_ONCE,
    });
    return rows.map((row) => {
      const footprint = row.footprint as Footprint | null;
      return { revision: row.number, namespaces: footprint?.clusterWide === false ? footprint.namespaces : undefined };
    });
  }
}

/** The policies' rules on each side that has the flow's verdict. An uncertain flow hangs on both sides. */
function decidingRules({ verdict, egress, ingress }: Trace): Decision[] {
  return [egress, ingress]
    .filter((side) => verdict !== 'deny' || side.verdict === 'deny')
    .flatMap(({ direction, tiers, atSource, decidedBy, policy }) => {
      const step = [atSource, ...tiers].find((it) => it?.tier === decidedBy && it.policy === policy);
      if (!step || step.tier === 'default') return [];
      const { tier, candidates, ...only } = step;
      return (candidates ?? [only]).flatMap(({ outcome, ...name }) =>
        outcome === 'allow' || outcome === 'deny' || outcome === 'implicit-deny'
          ? { direction, tier, outcome, ...name }
          : [],
      );
    });
}
