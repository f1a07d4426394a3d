import { Module } from '@nestjs/common';
import { AnalysisModule } from '../../core/analysis/analysis.module.ts';
import { GrantsInForceModule } from '../../core/grants/grants.ts';
import { IsolationController } from './isolation.controller.ts';

@Module({ imports: [AnalysisModule, GrantsInForceModule], controllers: [IsolationController] })
export class IsolationModule {}
