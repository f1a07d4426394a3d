import { Body, Controller, Param, Query } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { z } from 'zod';
import {
  Name,
  NewTenantRule,
  type Page,
  pageOf,
  PageQuery,
  TenantConflictPage,
  TenantQuery,
  TenantRule,
  TenantRuleOutcome,
  TenantRuleQuery,
} from '#contracts';
import { Context, type RequestContext, Route } from '../api/index.ts';
import { SetTenantRule } from './commands.ts';
import { ListTenantConflicts, ListTenantRules } from './queries.ts';

interface RuleRef {
  readonly cluster: string;
  readonly name: string;
}

@Controller()
export class TenantRulesController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
  ) {}

  @Route('GET /clusters/:cluster/tenant-rules', {
    summary: 'List the rules that make tenants from a label',
    tag: 'Tenants',
    allow: 'read-all',
    query: PageQuery,
    returns: pageOf(TenantRule),
  })
  listTenantRules(@Param('cluster') cluster: string, @Query() query: PageQuery): Promise<Page<TenantRule>> {
    return this.queries.execute(new ListTenantRules({ cluster, query }));
  }

  @Route('PUT /clusters/:cluster/tenant-rules/:name', {
    summary: 'Make a tenant for each value of a label',
    tag: 'Tenants',
    allow: 'administer',
    params: z.object({ name: Name }),
    query: TenantRuleQuery,
    body: NewTenantRule,
    returns: TenantRuleOutcome,
  })
  putTenantRule(
    @Context() context: RequestContext,
    @Param() ref: RuleRef,
    @Query() { dryRun }: TenantRuleQuery,
    @Body() rule: NewTenantRule,
  ): Promise<TenantRuleOutcome> {
    return this.commands.execute(new SetTenantRule(context, { ...ref, rule, dryRun }));
  }

  @Route('DELETE /clusters/:cluster/tenant-rules/:name', {
    summary: 'Remove a tenant rule, and those of its tenants that have nothing of their own',
    tag: 'Tenants',
    allow: 'administer',
    query: TenantRuleQuery,
    returns: TenantRuleOutcome,
  })
  removeTenantRule(
    @Context() context: RequestContext,
    @Param() ref: RuleRef,
    @Query() { dryRun }: TenantRuleQuery,
  ): Promise<TenantRuleOutcome> {
    return this.commands.execute(new SetTenantRule(context, { ...ref, dryRun }));
  }

  @Route('GET /clusters/:cluster/tenant-conflicts', {
    summary: 'List the namespaces that match a tenant and belong to none',
    tag: 'Tenants',
    allow: 'read-all',
    query: TenantQuery,
    returns: TenantConflictPage,
  })
  listTenantConflicts(@Param('cluster') cluster: string, @Query() query: TenantQuery): Promise<TenantConflictPage> {
    return this.queries.execute(new ListTenantConflicts({ cluster, query }));
  }
}
