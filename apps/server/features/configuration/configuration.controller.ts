import { Body, Controller, Query } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { ConfigurationPlan, ConfigurationQuery, ConfigurationRequest, ExportedConfiguration } from '#contracts';
import { Context, MIB, type RequestContext, Route } from '../../core/api/index.ts';
import { ApplyConfiguration } from './apply.ts';
import { ExportConfiguration } from './export.ts';

@Controller()
export class ConfigurationController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
  ) {}

  @Route('GET /configuration', {
    summary: 'Export the configuration as one file',
    allow: 'administer',
    query: ConfigurationQuery,
    returns: ExportedConfiguration,
  })
  exportConfiguration(@Query() query: ConfigurationQuery): Promise<ExportedConfiguration> {
    return this.queries.execute(new ExportConfiguration(query));
  }

  @Route('POST /configuration', {
    summary: 'Apply a configuration file as a whole, or preview that',
    allow: 'administer',
    body: ConfigurationRequest,
    bodyLimit: 2 * MIB,
    returns: ConfigurationPlan,
  })
  applyConfiguration(
    @Context() context: RequestContext,
    @Body() request: ConfigurationRequest,
  ): Promise<ConfigurationPlan> {
    return this.commands.execute(new ApplyConfiguration(context, { request }));
  }
}
