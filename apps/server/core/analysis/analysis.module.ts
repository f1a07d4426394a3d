import { Module } from '@nestjs/common';
import { RevisionsModule } from '../clusters/revisions.ts';
import { Analysis } from './analysis.ts';
import { Reports } from './reports.ts';

@Module({
  imports: [RevisionsModule],
  providers: [Analysis, Reports],
  exports: [Analysis, Reports, RevisionsModule],
})
export class AnalysisModule {}
