import { Module } from '@nestjs/common';
import { ReadingsModule } from '../../core/analysis/reading/readings.module.ts';
import { GuaranteesController } from './guarantees.controller.ts';

@Module({ imports: [ReadingsModule], controllers: [GuaranteesController] })
export class GuaranteesModule {}
