import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import type { ConfigurationQuery, ExportedConfiguration } from '#contracts';
import { Database, EventStore } from '#event-store';
import { QueryOf } from '../../core/api/index.ts';
import { loadCluster } from '../../core/clusters/log.ts';
import { clusterEntries, type Entry, orderEntries, statedUsers, userEntries } from './entries.ts';
import { writeConfiguration } from './write.ts';

export class ExportConfiguration extends QueryOf<ConfigurationQuery, ExportedConfiguration> {}

@QueryHandler(ExportConfiguration)
export class ExportConfigurationHandler implements IQueryHandler<ExportConfiguration> {
  constructor(
    private readonly store: EventStore,
    private readonly db: Database,
  ) {}

  async execute({ cluster }: ExportConfiguration): Promise<ExportedConfiguration> {
    const clusters = cluster
      ? [await loadCluster(this.store, cluster)]
      : await this.db.cluster.findMany({ select: { name: true }, orderBy: { name: 'asc' } });
    const entries: Entry[] = [];
    for (const { name } of clusters) entries.push(...(await clusterEntries(this.store, name)));
    if (!cluster) {
      const names = (await statedUsers(this.db)).map(({ name }) => name);
      entries.push(...(await userEntries(this.store, names)), ...(await orderEntries(this.store)));
    }
    return { content: writeConfiguration(entries, { isWhole: !cluster }) };
  }
}
