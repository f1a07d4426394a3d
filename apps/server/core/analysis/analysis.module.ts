import { Module } from '@nestjs/common';
import { RevisionsModule } from '../revisions/revisions.ts';
import { Analysis } from './analysis.ts';
import { Reports } from './reports.ts';
import { RevisionQueries } from './revision-queries.ts';

@Module({
  imports: [RevisionsModule],
  providers: [Analysis, Reports, RevisionQueries],
  exports: [Analysis, Reports, RevisionQueries, RevisionsModule],
})
export class AnalysisModule {}
