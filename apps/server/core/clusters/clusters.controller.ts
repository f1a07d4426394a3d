import { Body, Controller, Param, Query } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { Guarantee } from '#checks/schema';
import {
  AtRevision,
  Cluster,
  ClusterQuery,
  FileImport,
  FilesImported,
  GuaranteeOwner,
  InventoryImport,
  InventoryImported,
  LapsedGuarantees,
  NewCluster,
  NewRevision,
  type Page,
  pageOf,
  SettingsPatch,
} from '#contracts';
import type { Actor } from '#domain';
import { Analysis } from '../analysis/analysis.ts';
import { AskedBy, type Asker } from '../analysis/revision-queries.ts';
import { Caller, Context, WHOLE_CLUSTER, type RequestContext, Route } from '../api/index.ts';
import { Projector } from '../../platform/index.ts';
import { CreateCluster } from './commands/create-cluster.ts';
import { ImportInventory } from './commands/import-inventory.ts';
import readFilesTask from './commands/read-files.task.ts';
import { SetGuarantee } from './commands/set-guarantee.ts';
import { UpdateSettings } from './commands/settings.ts';
import { GetCluster, ListClusters } from './queries/clusters.ts';
import { ListLapsedGuarantees } from './queries/lapsed-guarantees.ts';

@Controller()
export class ClustersController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
    private readonly projector: Projector,
    private readonly analysis: Analysis,
  ) {}

  @Route('POST /clusters', {
    summary: 'Create a cluster',
    allow: 'administer',
    body: NewCluster,
    returns: Cluster,
    status: 201,
  })
  async createCluster(@Context() context: RequestContext, @Body() body: NewCluster): Promise<Cluster> {
    const { position } = await this.commands.execute(new CreateCluster(context, body));
    await this.projector.caughtUp(position);
    return this.getCluster(context.caller, body.name);
  }

  @Route('GET /clusters', {
    summary: 'List clusters',
    allow: 'read',
    keepsToOwnClusters: true,
    query: ClusterQuery,
    returns: pageOf(Cluster),
  })
  listClusters(@Caller() caller: Actor, @Query() query: ClusterQuery): Promise<Page<Cluster>> {
    return this.queries.execute(new ListClusters({ caller, query }));
  }

  @Route('GET /clusters/:cluster', { summary: 'Show a cluster', allow: 'read', returns: Cluster })
  getCluster(@Caller() caller: Actor, @Param('cluster') cluster: string): Promise<Cluster> {
    return this.queries.execute(new GetCluster({ caller, name: cluster }));
  }

  @Route('PATCH /clusters/:cluster/settings', {
    summary: "Change a cluster's settings",
    allow: 'administer',
    body: SettingsPatch,
    returns: Cluster,
  })
  async updateSettings(
    @Context() context: RequestContext,
    @Param('cluster') cluster: string,
    @Body() body: SettingsPatch,
  ): Promise<Cluster> {
    const { position } = await this.commands.execute(new UpdateSettings(context, { cluster, patch: body }));
    await this.projector.caughtUp(position);
    return this.getCluster(context.caller, cluster);
  }

  @Route('PUT /clusters/:cluster/inventory', {
    summary: "Replace a cluster's inventory",
    allow: 'report',
    body: InventoryImport,
    ...WHOLE_CLUSTER,
    returns: InventoryImported,
  })
  importInventory(
    @Context() context: RequestContext,
    @Param('cluster') cluster: string,
    @Body() body: InventoryImport,
  ): Promise<InventoryImported> {
    return this.commands.execute(new ImportInventory(context, { cluster, request: body }));
  }

  @Route('POST /clusters/:cluster/import', {
    summary: "Replace a cluster's inventory from manifests",
    allow: 'administer',
    body: FileImport,
    ...WHOLE_CLUSTER,
    returns: FilesImported,
  })
  async importFiles(
    @Context() context: RequestContext,
    @Param('cluster') cluster: string,
    @Body() body: FileImport,
  ): Promise<FilesImported> {
    const { request, ...remarks } = await this.analysis.run(readFilesTask, body, {
      lane: 'heavy',
      turn: context.actor,
    });
    return { ...(await this.importInventory(context, cluster, { ...request, dryRun: body.dryRun })), ...remarks };
  }

  @Route('POST /clusters/:cluster/guarantees', {
    summary: 'State a guarantee, or replace the one of its name',
    allow: 'review',
    query: GuaranteeOwner,
    body: Guarantee,
    returns: NewRevision,
  })
  putGuarantee(
    @Context() context: RequestContext,
    @Param('cluster') cluster: string,
    @Query() { tenant }: GuaranteeOwner,
    @Body() body: Guarantee,
  ): Promise<NewRevision> {
    return this.commands.execute(new SetGuarantee(context, { cluster, tenant, name: body.name, guarantee: body }));
  }

  @Route('GET /clusters/:cluster/lapsed-guarantees', {
    summary: 'List the guarantees that have gone with their tenant or namespace',
    allow: 'read',
    query: AtRevision,
    returns: LapsedGuarantees,
  })
  listLapsedGuarantees(@AskedBy() asker: Asker, @Query() query: AtRevision): Promise<LapsedGuarantees> {
    return this.queries.execute(new ListLapsedGuarantees({ ...asker, query }));
  }

  @Route('DELETE /clusters/:cluster/guarantees/:name', {
    summary: 'Remove a guarantee, in force or lapsed',
    allow: 'review',
    query: GuaranteeOwner,
    returns: NewRevision,
  })
  removeGuarantee(
    @Context() context: RequestContext,
    @Param() { cluster, name }: { cluster: string; name: string },
    @Query() { tenant }: GuaranteeOwner,
  ): Promise<NewRevision> {
    return this.commands.execute(new SetGuarantee(context, { cluster, tenant, name }));
  }
}
