import { Module } from '@nestjs/common';
import { AnalysisModule } from '../../analysis/analysis.module.ts';
import { NamespaceOwners } from './namespace-owners.ts';

@Module({ imports: [AnalysisModule], providers: [NamespaceOwners], exports: [NamespaceOwners] })
export class OwnershipModule {}
