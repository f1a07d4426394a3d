import { Module } from '@nestjs/common';
import { GateModule } from '../../core/gate/gate.module.ts';
import { UpdatesController } from './updates.controller.ts';

@Module({ imports: [GateModule], controllers: [UpdatesController] })
export class UpdatesModule {}
