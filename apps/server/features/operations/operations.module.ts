import { Module } from '@nestjs/common';
import { BackupController } from './backup.controller.ts';
import { Gauges } from './gauges.ts';

@Module({ controllers: [BackupController], providers: [Gauges] })
export class OperationsModule {}
