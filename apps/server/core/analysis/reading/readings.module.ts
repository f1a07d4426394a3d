import { Module } from '@nestjs/common';
import { AnalysisModule } from '../analysis.module.ts';
import { CatalogueController } from '../catalogue.controller.ts';
import { ConnectionsController } from '../connections.controller.ts';
import { PrioritiesController } from '../priorities/priorities.controller.ts';
import { StandingController } from '../standing.controller.ts';
import { Tracer } from '../tracer.ts';
import { Readings } from './readings.ts';

@Module({
  imports: [AnalysisModule],
  controllers: [ConnectionsController, CatalogueController, PrioritiesController, StandingController],
  providers: [Readings, Tracer],
  exports: [Readings, AnalysisModule],
})
export class ReadingsModule {}
