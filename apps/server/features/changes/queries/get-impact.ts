import { type IQueryHandler, Query, QueryHandler } from '@nestjs/cqrs';
import { withCaveats } from '#analysis';
import type { Impact, ImpactPart } from '#contracts';
import { type Actor, scopeOf, wholeContent } from '#domain';
import { Database } from '#event-store';
import { viewOf } from '../../../core/access/involvement.ts';
import { Analysis } from '../../../core/analysis/analysis.ts';
import impactTask from '../../../core/analysis/impact.task.ts';
import { NO_IMPACT } from '../../../core/analysis/impact-view.ts';
import { Reports } from '../../../core/analysis/reports.ts';
import { schedulingOf } from '../../../core/analysis/revision-queries.ts';
import { doubtsOf, inScope } from '../../../core/live/caveats.ts';
import { liveAt, LiveStates } from '../../../core/live/live-states.ts';
import { Revisions } from '../../../core/revisions/revisions.ts';
import { stateOf } from '../changes.projection.ts';
import { Bases } from '../evaluation/bases.ts';
import { unknownChange } from '../log.ts';

/** The connections behind one row of an impact's roll-up, which the stored impact may have cut, or its live impact. */
export class GetChangeImpact extends Query<Impact> {
  constructor(
    readonly caller: Actor,
    readonly id: number,
    readonly part: ImpactPart,
  ) {
    super();
  }
}

@QueryHandler(GetChangeImpact)
export class GetChangeImpactHandler implements IQueryHandler<GetChangeImpact> {
  constructor(
    private readonly db: Database,
    private readonly reports: Reports,
    private readonly bases: Bases,
    private readonly analysis: Analysis,
    private readonly revisions: Revisions,
    private readonly liveStates: LiveStates,
  ) {}

  async execute({ caller, id, part }: GetChangeImpact): Promise<Impact> {
    const row = await this.db.change.findUnique({ where: { id } });
    const change = row && stateOf(row);
    if (!change || !viewOf(caller, change)) throw unknownChange(id);
    const { cluster, evaluation } = change;
    if (!evaluation?.report) return NO_IMPACT;

    const { put, delete: deleted } = await this.reports.content(wholeContent(change));
    const from = part.live
      ? await this.revisions.placed(await this.revisions.resolve(cluster))
      : { cluster, revision: ((await this.bases.of(change)) ?? evaluation).revision };
    const live = part.live ? liveAt(from, await this.liveStates.ref(cluster), true) : undefined;
    const source = { from, live, edit: { put, delete: deleted } };
    const scheduling = schedulingOf('light', { caller, cluster });
    const scope = scopeOf(caller, cluster);
    const impact = await this.analysis.run(impactTask, { ...source, scope, part }, scheduling);
    if (!live) return impact;
    const doubts = doubtsOf(scope, live, await this.liveStates.state(live), inScope(scope));
    return withCaveats(impact, [...doubts, ...(impact.caveats ?? [])]);
  }
}
