import { Module } from '@nestjs/common';
import { OwnershipModule } from '../../core/clusters/ownership/ownership.module.ts';
import { RenameTenantHandler } from './rename-tenant.ts';
import { RenamingController } from './renaming.controller.ts';

@Module({ imports: [OwnershipModule], controllers: [RenamingController], providers: [RenameTenantHandler] })
export class RenamingModule {}
