import { Module } from '@nestjs/common';
import { AnalysisModule } from '../../core/analysis/analysis.module.ts';
import { PlacementRecorder } from '../../core/clusters/commands/record-placement.ts';
import { GrantsInForceModule } from '../../core/grants/grants.ts';
import { EnforcementsModule } from '../enforcement/enforcements.ts';
import { ChangesController } from './changes.controller.ts';
import { ChangesProjection } from './changes.projection.ts';
import { RebaseChangeHandler } from './commands/rebase-change.ts';
import { RevertChangeHandler } from './commands/revert-change.ts';
import { ReviewChangeHandler } from './commands/review-change.ts';
import { ReviseChangeHandler } from './commands/revise-change.ts';
import { SubmitChangeHandler } from './commands/submit-change.ts';
import { Drafts } from './drafts.ts';
import { Handovers } from './handovers.ts';
import { LiveCaveats } from './live-caveats.ts';
import { Bases } from './evaluation/bases.ts';
import { Cancellations } from './evaluation/cancellations.ts';
import { Evaluator } from './evaluation/evaluator.ts';
import { Presents } from './evaluation/presents.ts';
import { Validities } from './evaluation/validities.ts';
import { EvaluateNew, EvaluateStale } from './jobs/evaluate.ts';
import { ExpireChanges } from './jobs/expire.ts';
import { MergeApproved } from './jobs/merge.ts';
import { Merger } from './merger.ts';
import { Proposals } from './proposals.ts';
import { GetChangeHandler } from './queries/get-change.ts';
import { GetChangeImpactHandler } from './queries/get-impact.ts';
import { GetChangeVersionHandler } from './queries/get-version.ts';
import { ListChangesHandler } from './queries/list-changes.ts';
import { TryChangeHandler } from './queries/try-change.ts';
import { TryRebaseHandler } from './queries/try-rebase.ts';
import { Rebases } from './rebases.ts';
import { Removals } from './removals.ts';

@Module({
  imports: [AnalysisModule, EnforcementsModule, GrantsInForceModule],
  controllers: [ChangesController],
  providers: [
    ChangesProjection,
    RebaseChangeHandler,
    RevertChangeHandler,
    ReviewChangeHandler,
    ReviseChangeHandler,
    SubmitChangeHandler,
    Drafts,
    Handovers,
    LiveCaveats,
    Bases,
    Cancellations,
    Presents,
    Validities,
    Evaluator,
    PlacementRecorder,
    EvaluateNew,
    EvaluateStale,
    ExpireChanges,
    MergeApproved,
    Merger,
    Proposals,
    Rebases,
    Removals,
    GetChangeHandler,
    GetChangeImpactHandler,
    ListChangesHandler,
    GetChangeVersionHandler,
    TryChangeHandler,
    TryRebaseHandler,
  ],
  exports: [Drafts, Merger, Proposals, Removals],
})
export class ChangesModule {}
