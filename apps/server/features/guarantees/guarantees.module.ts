import { Module } from '@nestjs/common';
import { AnalysisModule } from '../../core/analysis/analysis.module.ts';
import { GuaranteesController } from './guarantees.controller.ts';

@Module({ imports: [AnalysisModule], controllers: [GuaranteesController] })
export class GuaranteesModule {}
