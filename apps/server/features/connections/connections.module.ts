import { Module } from '@nestjs/common';
import { AnalysisModule } from '../../core/analysis/analysis.module.ts';
import { ConnectionsController } from './connections.controller.ts';
import { Tracer } from './tracer.ts';

@Module({ imports: [AnalysisModule], controllers: [ConnectionsController], providers: [Tracer] })
export class ConnectionsModule {}
