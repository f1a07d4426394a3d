import { Module } from '@nestjs/common';
import { AnalysisModule } from '../../core/analysis/analysis.module.ts';
import { OverviewController } from './overview.controller.ts';

@Module({ imports: [AnalysisModule], controllers: [OverviewController] })
export class OverviewModule {}
