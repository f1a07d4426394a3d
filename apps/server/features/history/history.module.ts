import { Module } from '@nestjs/common';
import { AnalysisModule } from '../../core/analysis/analysis.module.ts';
import { AuditTrail } from './audit-trail.ts';
import { AuditProjection } from './audit.projection.ts';
import { BlameFlowHandler } from './blame.ts';
import { HistoryController } from './history.controller.ts';

@Module({
  imports: [AnalysisModule],
  controllers: [HistoryController],
  providers: [AuditProjection, AuditTrail, BlameFlowHandler],
})
export class HistoryModule {}
