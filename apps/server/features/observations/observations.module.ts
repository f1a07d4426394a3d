import { Module } from '@nestjs/common';
import { Adoptions } from './adoptions.ts';
import { AnalysisModule } from '../../core/analysis/analysis.module.ts';
import { PlacementRecorder } from '../../core/clusters/commands/record-placement.ts';
import { OwnershipModule } from '../../core/clusters/ownership/ownership.module.ts';
import { AdoptDriftHandler } from './commands/adopt-drift.ts';
import { RecordReportHandler } from './commands/record-report.ts';
import { ObservationGauges } from './gauges.ts';
import { FollowPods } from './jobs/follow-pods.ts';
import { ProveLive } from './jobs/prove-live.ts';
import { RecordDrift } from './jobs/record-drift.ts';
import { ObservationsController } from './observations.controller.ts';
import { ObservationsProjection } from './observations.projection.ts';
import { GetDriftHandler } from './queries/get-drift.ts';

@Module({
  imports: [AnalysisModule, OwnershipModule],
  controllers: [ObservationsController],
  providers: [
    Adoptions,
    ObservationsProjection,
    RecordReportHandler,
    AdoptDriftHandler,
    GetDriftHandler,
    RecordDrift,
    ProveLive,
    FollowPods,
    PlacementRecorder,
    ObservationGauges,
  ],
})
export class ObservationsModule {}
