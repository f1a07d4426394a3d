import { Module } from '@nestjs/common';
import { AnalysisModule } from '../../core/analysis/analysis.module.ts';
import { AbsentNamespaces } from './absent-namespaces.ts';
import { ExportGauges } from './export-gauges.ts';
import { ExportJob } from './export.job.ts';
import { ExportedRevisions } from './exported-revisions.ts';
import { Exporter } from './exporter.ts';
import { ExportsController } from './exports.controller.ts';
import { ExportsProjection } from './exports.projection.ts';
import { GetBundleHandler } from './get-bundle.ts';
import { GetGitStatusHandler } from './get-git-status.ts';
import { HoldBackJob } from './hold-back.job.ts';
import { LostExports } from './lost-exports.ts';

@Module({
  imports: [AnalysisModule],
  controllers: [ExportsController],
  providers: [
    GetBundleHandler,
    GetGitStatusHandler,
    ExportsProjection,
    ExportedRevisions,
    Exporter,
    LostExports,
    ExportJob,
    ExportGauges,
    AbsentNamespaces,
    HoldBackJob,
  ],
})
export class ExportsModule {}
