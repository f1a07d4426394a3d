import { Module } from '@nestjs/common';
import { OwnershipModule } from '../clusters/ownership/ownership.module.ts';
import { CreateTenantHandler, DeleteTenantHandler, EditTenantHandler, SetTenantRuleHandler } from './commands.ts';
import { GetTenantHandler, ListTenantConflictsHandler, ListTenantRulesHandler, ListTenantsHandler } from './queries.ts';
import { TenantRulesController } from './tenant-rules.controller.ts';
import { TenantsController } from './tenants.controller.ts';
import { TenantsProjection } from './tenants.projection.ts';

@Module({
  imports: [OwnershipModule],
  controllers: [TenantsController, TenantRulesController],
  providers: [
    CreateTenantHandler,
    EditTenantHandler,
    DeleteTenantHandler,
    GetTenantHandler,
    ListTenantsHandler,
    SetTenantRuleHandler,
    ListTenantRulesHandler,
    ListTenantConflictsHandler,
    TenantsProjection,
  ],
})
export class TenantsModule {}
