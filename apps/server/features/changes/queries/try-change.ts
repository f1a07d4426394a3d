import { type IQueryHandler, Query, QueryHandler } from '@nestjs/cqrs';
import type { Draft, DryRun } from '#contracts';
import { type Actor, scopeOf } from '#domain';
import { Database } from '#event-store';
import { discloseFindings, discloseImpact } from '../../../core/access/disclosure.ts';
import { schedulingOf } from '../../../core/analysis/revision-queries.ts';
import { Revisions } from '../../../core/revisions/revisions.ts';
import { Drafts } from '../drafts.ts';
import { Evaluator } from '../evaluation/evaluator.ts';
import { Presents } from '../evaluation/presents.ts';
import { LiveCaveats } from '../live-caveats.ts';
import { requirementViews, withShortfalls } from './requirements.ts';
import { rivalsOf, withFreePriorities } from './rivals.ts';
import { editViews, upkeepViews } from './summary.ts';

/** A dry run: what submitting the draft would show. */
export class TryChange extends Query<DryRun> {
  constructor(
    readonly caller: Actor,
    readonly cluster: string,
    readonly draft: Draft,
  ) {
    super();
  }
}

@QueryHandler(TryChange)
export class TryChangeHandler implements IQueryHandler<TryChange> {
  constructor(
    private readonly db: Database,
    private readonly revisions: Revisions,
    private readonly drafts: Drafts,
    private readonly presents: Presents,
    private readonly evaluator: Evaluator,
    private readonly liveCaveats: LiveCaveats,
  ) {}

  async execute({ caller, cluster, draft }: TryChange): Promise<DryRun> {
    const drafted = await this.drafts.read(caller, cluster, draft);
    const present = await this.presents.existing(cluster);
    const at = { cluster, revision: present.revision };
    const scope = scopeOf(caller, cluster);
    const scheduling = schedulingOf('light', { caller, cluster });
    const { findings, advice, conflicts, impact, traffic, needs, whole } = await this.evaluator.examine(
      cluster,
      present,
      drafted,
      [caller.user],
      // A slow preview must not hold up the editor's own questions.
      { ...scheduling, turn: `dry-run/${scheduling.turn}` },
    );
    const head = await this.revisions.facts(at);
    const disclosed = discloseFindings(scope, { findings, advice }, true);
    return {
      revision: at.revision,
      blocked: conflicts.length > 0 || findings.some(({ severity }) => severity === 'error'),
      edits: editViews(drafted),
      upkeep: upkeepViews(scope, whole.content, whole.edits),
      findings: await withFreePriorities(this.db, head, disclosed, drafted.edits),
      conflicts,
      impact: await this.liveCaveats.added(
        { ...discloseImpact(scope, impact), traffic },
        cluster,
        drafted.edits,
        scope,
      ),
      needs: await withShortfalls(this.db, cluster, requirementViews(caller, cluster, needs, []), [caller.user]),
      rivals: await rivalsOf(this.db, head, drafted.edits),
      kept: drafted.kept,
    };
  }
}
