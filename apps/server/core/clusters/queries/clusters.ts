import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { z } from 'zod';
import type { Cluster, ClusterQuery, Page } from '#contracts';
import { type Actor, clustersOf, scopeOf } from '#domain';
import { Database, type Rows } from '#event-store';
import { QueryOf, readCursor, toPage } from '../../api/index.ts';
import { Revisions } from '../../revisions/revisions.ts';

export class GetCluster extends QueryOf<{ caller: Actor; name: string }, Cluster> {}

@QueryHandler(GetCluster)
export class GetClusterHandler implements IQueryHandler<GetCluster> {
  constructor(private readonly revisions: Revisions) {}

  async execute({ caller, name }: GetCluster): Promise<Cluster> {
    return clusterView(caller, await this.revisions.existing(name), this.revisions);
  }
}

export class ListClusters extends QueryOf<{ caller: Actor; query: ClusterQuery }, Page<Cluster>> {}

@QueryHandler(ListClusters)
export class ListClustersHandler implements IQueryHandler<ListClusters> {
  constructor(
    private readonly db: Database,
    private readonly revisions: Revisions,
  ) {}

  async execute({ caller, query }: ListClusters): Promise<Page<Cluster>> {
    const own = clustersOf(caller);
    const rows = await this.db.cluster.findMany({
      where: { name: { gt: readCursor(query, z.string()), in: own }, deletedAt: query.deleted ? { not: null } : null },
      orderBy: { name: 'asc' },
      take: query.limit + 1,
    });
    const page = toPage(rows, query, ({ name }) => name);
    return { ...page, items: await Promise.all(page.items.map((row) => clusterView(caller, row, this.revisions))) };
  }
}

async function clusterView(
  caller: Actor,
  { name, revision, createdAt, deletedAt, hasMerged }: Rows.Cluster,
  revisions: Revisions,
): Promise<Cluster> {
  const last = await revisions.placed({ cluster: name, revision });
  const { profile, settings, inventory, policyCount, at } = await revisions.facts(last);
  const common = { name, revision, profile, createdAt: createdAt.toISOString(), updatedAt: at.toISOString() };
  if (!scopeOf(caller, name).everything) return { ...common, settings: { review: settings.review } };
  const counts = inventory?.counts ?? { namespaces: 0, workloads: 0, pods: 0, nodes: 0 };
  return {
    ...common,
    settings,
    counts: { ...counts, policies: policyCount },
    hasMerged,
    deletedAt: deletedAt?.toISOString(),
  };
}
