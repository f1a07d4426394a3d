import { Module } from '@nestjs/common';
import { AnalysisModule } from '../../core/analysis/analysis.module.ts';
import { AuditTrail } from './audit-trail.ts';
import { AuditProjection } from './audit.projection.ts';
import { BlameFlowHandler } from './blame.ts';
import { HistoryController } from './history.controller.ts';
import { OpeningsProjection } from './openings.projection.ts';
import { Origins } from './origins.ts';
import { ReportController } from './report.controller.ts';
import { ReportOnNamespaceHandler } from './report.ts';

@Module({
  imports: [AnalysisModule],
  controllers: [HistoryController, ReportController],
  providers: [AuditProjection, AuditTrail, BlameFlowHandler, OpeningsProjection, Origins, ReportOnNamespaceHandler],
})
export class HistoryModule {}
