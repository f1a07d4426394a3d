import { Module } from '@nestjs/common';
import { ReadingsModule } from '../../core/analysis/reading/readings.module.ts';
import { AuditTrail } from './audit-trail.ts';
import { AuditProjection } from './audit.projection.ts';
import { BlameFlowHandler } from './blame.ts';
import { HistoryController } from './history.controller.ts';

@Module({
  imports: [ReadingsModule],
  controllers: [HistoryController],
  providers: [AuditProjection, AuditTrail, BlameFlowHandler],
})
export class HistoryModule {}
