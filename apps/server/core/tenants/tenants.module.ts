import { Module } from '@nestjs/common';
import { CreateTenantHandler } from './commands/create-tenant.ts';
import { DeleteTenantHandler } from './commands/delete-tenant.ts';
import { EditTenantHandler } from './commands/edit-tenant.ts';
import { GetTenantHandler } from './queries/get-tenant.ts';
import { ListTenantsHandler } from './queries/list-tenants.ts';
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
