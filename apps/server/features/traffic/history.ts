import { Injectable } from '@nestjs/common';
import { Database } from '#event-store';
import type { RevisionRef } from '../../core/revisions/revisions.ts';
import type { InventoryUpdate } from './former-pods.ts';

/** A week of an agent that reports every 30 seconds. */
const MAX_UPDATES = 20_000;

/** What has happened in a cluster since some traffic was seen. */
@Injectable()
export class History {
  constructor(private readonly db: Database) {}

  /** The inventory that was in force at a time, and each one after it up to a revision and its placement. */
  async inventoriesSince({ cluster, revision, placement = 0 }: RevisionRef, time: Date): Promise<InventoryUpdate[]> {
    const rows = await this.db.lookUp<InventoryUpdate>`
      WITH updates AS NOT MATERIALIZED (
        SELECT inventory->>'hash' AS hash, at, number, 0 AS serial FROM revisions
        WHERE cluster = ${cluster} AND number <= ${revision} AND cause IN ('inventory', 'adopted')
          AND inventory->>'hash' IS NOT NULL AND others IS NULL
          AND NOT EXISTS (SELECT FROM placements WHERE name = revisions.inventory->>'placement')
        UNION ALL
        SELECT name, at, revision, serial FROM placements
        WHERE cluster = ${cluster} AND (revision < ${revision} OR serial <= ${placement})
      )
      SELECT hash, at FROM updates
      WHERE at >= (SELECT created_at FROM clusters WHERE name = ${cluster})
        AND at >= coalesce((SELECT max(at) FROM updates WHERE at <= ${time}), '-infinity')
      ORDER BY number DESC, serial DESC LIMIT ${MAX_UPDATES}`;
    return rows.reverse().filter(({ hash }, i) => hash !== rows[i - 1]?.hash);
  }

  /** When a merge last edited each namespace's policies. The cluster's own are under the empty name. */
  async lastMerges({ cluster, revision }: RevisionRef): Promise<Map<string, Date>> {
    const rows = await this.db.lookUp<{ namespace: string; at: Date }>`
      SELECT coalesce(namespace, '') AS namespace, max(at) AS at
      FROM policy_versions CROSS JOIN unnest(ARRAY[since, until]) AS edit (number) JOIN revisions USING (cluster, number)
      WHERE cluster = ${cluster} AND number <= ${revision} AND cause = 'merge'
      GROUP BY 1`;
    return new Map(rows.map(({ namespace, at }) => [namespace, at]));
  }
}
