import { Module } from '@nestjs/common';
import { AnalysisModule } from '../../core/analysis/analysis.module.ts';
import { CatalogueController } from './catalogue.controller.ts';

@Module({ imports: [AnalysisModule], controllers: [CatalogueController] })
export class CatalogueModule {}
