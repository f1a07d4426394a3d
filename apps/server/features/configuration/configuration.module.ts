import { Module } from '@nestjs/common';
import { OwnershipModule } from '../../core/clusters/ownership/ownership.module.ts';
import { ApplyConfigurationHandler } from './apply.ts';
import { ConfigurationController } from './configuration.controller.ts';
import { ExportConfigurationHandler } from './export.ts';

@Module({
  imports: [OwnershipModule],
  controllers: [ConfigurationController],
  providers: [ApplyConfigurationHandler, ExportConfigurationHandler],
})
export class ConfigurationModule {}
