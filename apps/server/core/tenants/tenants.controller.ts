import { Body, Controller, Param, Query } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { NewTenant, Tenant, TenantEdit, TenantPage, TenantQuery } from '#contracts';
import type { Actor, TenantRef } from '#domain';
import { AskedBy, type Asker } from '../analysis/revision-queries.ts';
import { Caller, Context, type RequestContext, Route } from '../api/index.ts';
import { CreateTenant, DeleteTenant, EditTenant } from './commands.ts';
import { GetTenant, ListTenants } from './queries.ts';

@Controller()
export class TenantsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
  ) {}

  @Route('POST /clusters/:cluster/tenants', {
    summary: 'Create a tenant',
    allow: 'administer',
    body: NewTenant,
    returns: Tenant,
    status: 201,
  })
  createTenant(
    @Context() context: RequestContext,
    @Param('cluster') cluster: string,
    @Body() tenant: NewTenant,
  ): Promise<Tenant> {
    return this.commands.execute(new CreateTenant(context, { cluster, tenant }));
  }

  @Route('GET /clusters/:cluster/tenants', {
    summary: 'List tenants',
    allow: 'read',
    query: TenantQuery,
    returns: TenantPage,
  })
  listTenants(@AskedBy() asker: Asker, @Query() query: TenantQuery): Promise<TenantPage> {
    return this.queries.execute(new ListTenants({ ...asker, query }));
  }

  @Route('GET /clusters/:cluster/tenants/:tenant', { summary: 'Show a tenant', allow: 'read', returns: Tenant })
  getTenant(@Caller() caller: Actor, @Param() ref: TenantRef): Promise<Tenant> {
    return this.queries.execute(new GetTenant({ caller, ...ref }));
  }

  @Route('PATCH /clusters/:cluster/tenants/:tenant', {
    summary: "Change a tenant's namespaces, selector, patterns, members and groups",
    allow: 'administer',
    body: TenantEdit,
    returns: Tenant,
  })
  editTenant(@Context() context: RequestContext, @Param() ref: TenantRef, @Body() body: TenantEdit): Promise<Tenant> {
    return this.commands.execute(new EditTenant(context, { ref, edit: body }));
  }

  @Route('DELETE /clusters/:cluster/tenants/:tenant', {
    summary: 'Delete a tenant; its policies stay',
    allow: 'administer',
  })
  deleteTenant(@Context() context: RequestContext, @Param() ref: TenantRef): Promise<void> {
    return this.commands.execute(new DeleteTenant(context, { ref }));
  }
}
