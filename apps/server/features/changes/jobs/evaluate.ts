import { Injectable } from '@nestjs/common';
import { type Basis, editedNamespaces, isCurrent, type Present, TENANCY_EVENTS } from '#domain';
import { Database, EventStore, Prisma } from '#event-store';
import type { Scheduling } from '../../../core/analysis/analysis.ts';
import { REVISION_EVENTS } from '../../../core/clusters/clusters.projection.ts';
import { Job, type JobHandler, type OwedJob } from '../../../platform/index.ts';
import { Bases } from '../evaluation/bases.ts';
import { Evaluator, laneFor } from '../evaluation/evaluator.ts';
import { loadChange } from '../log.ts';

interface Open {
  readonly id: number;
  readonly cluster: string;
  readonly version: number;
  readonly namespaces: string[];
  readonly basis: string | null;
}

// One merge makes every open change stale. In one turn of the heavy lane, they hold up no tenant's new change, and an
// admin's by one evaluation at most.
const STALE: Scheduling = { lane: 'heavy', turn: 'stale' };

/**
 * Evaluates the open changes that have no evaluation on the current basis. There are three queues of this, so that a
 * tenant's new change waits neither behind an admin's nor behind all that a merge has made stale.
 */
@Injectable()
abstract class Evaluate implements JobHandler<{ change: number }> {
  abstract readonly name: string;
  protected abstract readonly condition: Prisma.Sql;
  readonly wakeOn = ['ChangeSubmitted', 'ChangeRevised', ...REVISION_EVENTS, ...TENANCY_EVENTS];

  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly bases: Bases,
    private readonly evaluator: Evaluator,
  ) {}

  /** An approved change is not among them: its merge evaluates it. */
  async owed(): Promise<OwedJob<{ change: number }>[]> {
    // Revising drops the evaluation, so the note of its recheck must not count for the new version.
    const open = await this.db.$queryRaw<Open[]>`
      SELECT id, cluster, version, namespaces, coalesce(rechecks.basis, changes.basis) AS basis
      FROM changes JOIN clusters ON name = cluster AND deleted_at IS NULL LEFT JOIN rechecks
        ON rechecks.change = id AND rechecks.evaluations = changes.evaluations AND status <> 'evaluating'
      WHERE status IN ('evaluating', 'blocked', 'in-review') AND ${this.condition}
      ORDER BY id`;
    const present = new Map<string, Present>();
    for (const cluster of new Set(open.map((it) => it.cluster)))
      present.set(cluster, await this.bases.present(cluster));

    return open.flatMap(({ id, cluster, version, namespaces, basis: text }) => {
      const basis = text === null ? undefined : (JSON.parse(text) as Basis);
      if (basis && isCurrent(basis, present.get(cluster)!)) return [];
      return {
        // Named after the revision that it leaves behind, so that any number of merges queue it once.
        id: `${id}.${version}@${basis?.revision ?? 0}`,
        data: { change: id },
        // Stale changes go first come, first served: in turns, a tenant's second would wait for as long as merges go on.
        fairness: basis ? String(id) : `${cluster}/${namespaces[0] ?? ''}`,
      };
    });
  }

  async run({ change: id }: { change: number }): Promise<void> {
    const change = await loadChange(this.store, id);
    const { edits } = change.proposal;
    const ofNew = { lane: laneFor(edits), turn: `${change.cluster}/${editedNamespaces(edits)[0] ?? ''}` };
    await this.evaluator.refresh(change, change.evaluation ? STALE : ofNew);
  }
}

@Job()
export class EvaluateNew extends Evaluate {
  readonly name = 'evaluate';
  readonly concurrency = 12;
  protected readonly condition = Prisma.sql`NOT heavy AND status = 'evaluating'`;
}

@Job()
export class EvaluateStale extends Evaluate {
  readonly name = 'evaluate-stale';
  readonly concurrency = 2;
  protected readonly condition = Prisma.sql`NOT heavy AND status <> 'evaluating'`;
}

@Job()
export class EvaluateHeavy extends Evaluate {
  readonly name = 'evaluate-heavy';
  readonly concurrency = 4;
  protected readonly condition = Prisma.sql`heavy`;
}
