import { Injectable } from '@nestjs/common';
import { type Basis, isCurrent, ownerOf, TENANCY_EVENTS } from '#domain';
import { Database, EventStore, Prisma } from '#event-store';
import type { Lane } from '../../../core/analysis/analysis.ts';
import { REVISION_EVENTS } from '../../../core/clusters/clusters.projection.ts';
import { Job, type JobHandler, type OwedJob } from '../../../platform/index.ts';
import { Evaluator } from '../evaluation/evaluator.ts';
import { Presents } from '../evaluation/presents.ts';
import { loadChange } from '../log.ts';

interface Open {
  readonly id: number;
  readonly cluster: string;
  readonly version: number;
  readonly namespaces: string[];
  readonly basis: string | null;
}

interface Owed {
  readonly change: number;
  readonly cluster: string;
  /** The tenant that answers for its cost; empty for the platform. */
  readonly tenant: string;
}

/**
 * Evaluates the open changes that have no evaluation on the current basis. One merge makes them all stale, so those
 * have a queue and a lane of their own, and hold up no new change.
 */
@Injectable()
abstract class Evaluate implements JobHandler<Owed> {
  abstract readonly name: string;
  abstract readonly wakeOn: readonly string[];
  protected abstract readonly lane: Lane;
  protected abstract readonly condition: Prisma.Sql;

  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly presents: Presents,
    private readonly evaluator: Evaluator,
  ) {}

  /** An approved change is not among them: its merge evaluates it. */
  async owed(): Promise<OwedJob<Owed>[]> {
    // Revising drops the evaluation, so the note of its recheck must not count for the new version.
    const open = await this.db.$queryRaw<Open[]>`
      SELECT id, cluster, version, namespaces, coalesce(rechecks.basis, changes.basis) AS basis
      FROM changes JOIN clusters ON name = cluster AND deleted_at IS NULL LEFT JOIN rechecks
        ON rechecks.change = id AND rechecks.evaluations = changes.evaluations AND status <> 'evaluating'
      WHERE ${this.condition}
      ORDER BY id`;
    const present = await this.presents.ofAll([...new Set(open.map(({ cluster }) => cluster))]);

    return (
      open
        .map((row) => ({ ...row, basis: row.basis === null ? undefined : (JSON.parse(row.basis) as Basis) }))
        .filter(({ basis, cluster }) => !basis || !isCurrent(basis, present.get(cluster)!))
        // Stalest first, or a tenant's last change would wait for as long as merges go on.
        .sort((a, b) => (a.basis?.revision ?? 0) - (b.basis?.revision ?? 0))
        .map(({ id, cluster, version, namespaces: [namespace], basis }) => {
          const owner = namespace === undefined ? undefined : ownerOf(present.get(cluster)!.tenants, namespace);
          return {
            // Named after the revision that it leaves behind, so that any number of merges queue it once.
            id: `${id}.${version}@${basis?.revision ?? 0}`,
            data: { change: id, cluster, tenant: owner?.name ?? '' },
          };
        })
    );
  }

  clusterOf({ cluster }: Owed): string {
    return cluster;
  }

  turnOf({ cluster, tenant }: Owed): string {
    return `${cluster}/${tenant}`;
  }

  async run(owed: Owed): Promise<void> {
    const change = await loadChange(this.store, owed.change);
    await this.evaluator.refresh(change, { lane: this.lane, turn: `evaluate/${this.turnOf(owed)}` });
  }
}

@Job()
export class EvaluateNew extends Evaluate {
  readonly name = 'evaluate';
  readonly concurrency = 12;
  readonly awaited = true;
  readonly wakeOn = ['ChangeSubmitted', 'ChangeRevised', 'EvaluationRequested', 'ClusterRestored'];
  protected readonly lane = 'light';
  protected readonly condition = Prisma.sql`status = 'evaluating'`;
}

@Job()
export class EvaluateStale extends Evaluate {
  readonly name = 'evaluate-stale';
  readonly concurrency = 2;
  readonly wakeOn = ['ChangeEvaluated', ...REVISION_EVENTS, ...TENANCY_EVENTS];
  protected readonly lane = 'heavy';
  protected readonly condition = Prisma.sql`status IN ('blocked', 'in-review') AND NOT failed`;
}
