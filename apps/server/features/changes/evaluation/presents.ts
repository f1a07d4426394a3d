import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { deletedCluster, type Present, tenancy, type TrafficBasis, unknownCluster } from '#domain';
import { Database, EventStore } from '#event-store';
import type { TrafficRef } from '../../../core/traffic/stored.ts';

export interface ClusterPresent extends Present {
  /** Where the sums behind `traffic` are. */
  readonly trafficRef?: TrafficRef;
}

interface Row {
  readonly cluster: string;
  readonly deleted: boolean;
  readonly revision: number;
  readonly shapedAt: number;
  readonly tenancyVersion: number | null;
  readonly placement: number | null;
  readonly era: number;
  readonly trafficVersion: number;
  readonly evidence: string | null;
}

/** Reads clusters as they are now. Every answer about an open change asks, so it takes one statement for any number. */
@Injectable()
export class Presents {
  private readonly tenants = new LRUCache<string, { version: number | null; tenants: Present['tenants'] }>({
    max: 1000,
  });

  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
  ) {}

  /** Refuses a cluster that does not exist, or has been deleted. */
  async existing(cluster: string): Promise<ClusterPresent> {
    const [row] = await this.rows([cluster]);
    if (!row) throw unknownCluster(cluster);
    if (row.deleted) throw deletedCluster(cluster);
    return this.presentIn(row);
  }

  async of(cluster: string): Promise<ClusterPresent> {
    return (await this.ofAll([cluster])).get(cluster)!;
  }

  async ofAll(clusters: readonly string[]): Promise<Map<string, ClusterPresent>> {
    const rows = clusters.length > 0 ? await this.rows(clusters) : [];
    return new Map(await Promise.all(rows.map(async (row) => [row.cluster, await this.presentIn(row)] as const)));
  }

  private rows(clusters: readonly string[]): Promise<Row[]> {
    return this.db.lookUp<Row>`
      SELECT name AS cluster, deleted_at IS NOT NULL AS deleted, clusters.revision, shaped_at,
        (SELECT max(stream_version) FROM events WHERE stream = ${`${tenancy.name}/`} || clusters.name) AS tenancy_version,
        (SELECT CASE WHEN placements.revision >= inventory_at AND placements.name IS DISTINCT FROM clusters.placement THEN serial END
          FROM placements WHERE placements.cluster = clusters.name ORDER BY serial DESC LIMIT 1) AS placement,
        changes_after AS era, traffic_totals.version AS traffic_version, evidence
      FROM clusters JOIN revisions ON revisions.cluster = name AND number = clusters.revision
        LEFT JOIN traffic_totals ON traffic_totals.cluster = name AND era = changes_after
      WHERE name = ANY(${clusters})`;
  }

  private async presentIn(row: Row): Promise<ClusterPresent> {
    const { cluster, revision, shapedAt, placement, era, trafficVersion, evidence } = row;
    return {
      revision,
      shapedAt,
      tenants: await this.tenantsAt(row),
      placement: placement ?? undefined,
      ...(evidence !== null && {
        traffic: JSON.parse(evidence) as TrafficBasis,
        trafficRef: { cluster, era, version: trafficVersion },
      }),
    };
  }

  /** That version of the stream, or a later one. */
  private async tenantsAt({ cluster, tenancyVersion: version }: Row): Promise<Present['tenants']> {
    const known = this.tenants.get(cluster);
    if (known?.version === version) return known.tenants;
    const tenants = await this.store.load(tenancy, cluster);
    this.tenants.set(cluster, { version, tenants });
    return tenants;
  }
}
