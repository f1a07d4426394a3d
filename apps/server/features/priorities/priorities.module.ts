import { Module } from '@nestjs/common';
import { AnalysisModule } from '../../core/analysis/analysis.module.ts';
import { PrioritiesController } from './priorities.controller.ts';

@Module({ imports: [AnalysisModule], controllers: [PrioritiesController] })
export class PrioritiesModule {}
