import { Module } from '@nestjs/common';
import { CreateTenantHandler, DeleteTenantHandler, EditTenantHandler } from './commands.ts';
import { GetTenantHandler, ListTenantsHandler } from './queries.ts';
import { TenantsController } from './tenants.controller.ts';
import { TenantsProjection } from './tenants.projection.ts';

@Module({
  controllers: [TenantsController],
  providers: [
    CreateTenantHandler,
    EditTenantHandler,
    DeleteTenantHandler,
    GetTenantHandler,
    ListTenantsHandler,
    TenantsProjection,
  ],
})
export class TenantsModule {}
