import { Injectable } from '@nestjs/common';
import { editedNamespaces } from '#domain';
import { Database, EventStore, Prisma } from '#event-store';
import { AnalysisFailed } from '../../../core/analysis/task.ts';
import { REVISION_EVENTS } from '../../../core/clusters/clusters.projection.ts';
import { Revisions } from '../../../core/revisions/revisions.ts';
import { Job, type JobHandler, type OwedJob } from '../../../platform/index.ts';
import { Confirmer } from '../evaluation/confirmer.ts';
import { Evaluator } from '../evaluation/evaluator.ts';
import { loadChange } from '../log.ts';

interface Due {
  readonly id: number;
  readonly cluster: string;
  readonly version: string;
  readonly revision: number;
  readonly namespaces: string[];
}

/**
 * Brings an open change's evaluation up to its cluster's last revision. There are three queues of this, so that a
 * tenant's new change waits neither behind an admin's nor behind all that a merge has made stale.
 */
@Injectable()
abstract class Evaluate implements JobHandler<{ change: number }> {
  abstract readonly name: string;
  protected abstract readonly condition: Prisma.Sql;
  readonly wakeOn = ['ChangeSubmitted', 'ChangeRevised', ...REVISION_EVENTS];

  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly revisions: Revisions,
    private readonly confirmer: Confirmer,
    private readonly evaluator: Evaluator,
  ) {}

  /** An approved change is not among them: its merge evaluates it. */
  async owed(): Promise<OwedJob<{ change: number }>[]> {
    const due = await this.db.$queryRaw<Due[]>`
      SELECT id, cluster, state::json ->> 'version' AS version, revision, namespaces
      FROM changes JOIN clusters ON clusters.name = changes.cluster
      WHERE status IN ('evaluating', 'blocked', 'in-review') AND confirmed_at < revision AND ${this.condition}
      ORDER BY id`;
    return due.map(({ id, cluster, version, revision, namespaces }) => ({
      id: `${id}.${version}@${revision}`,
      data: { change: id },
      fairness: `${cluster}/${namespaces[0] ?? ''}`,
    }));
  }

  async run({ change: id }: { change: number }): Promise<void> {
    const change = await loadChange(this.store, id);
    const { revision } = await this.revisions.resolve(change.cluster);
    if (change.outcome || (change.confirmedAt ?? 0) >= revision) return;
    // All that is stale shares one turn, so that it holds up a new change by one evaluation at most.
    const turn = change.evaluation ? 'stale' : `${change.cluster}/${editedNamespaces(change.proposal.edits)[0] ?? ''}`;
    const confirmed = await this.confirmer.confirm(change, revision, turn).catch((error: unknown) => {
      if (error instanceof AnalysisFailed) return false;
      throw error;
    });
    if (!confirmed) await this.evaluator.evaluate(change, revision, turn);
  }
}

@Job()
export class EvaluateNew extends Evaluate {
  readonly name = 'evaluate';
  readonly concurrency = 12;
  protected readonly condition = Prisma.sql`NOT heavy AND confirmed_at = 0`;
}

@Job()
export class EvaluateStale extends Evaluate {
  readonly name = 'evaluate-stale';
  readonly concurrency = 2;
  protected readonly condition = Prisma.sql`NOT heavy AND confirmed_at > 0`;
}

@Job()
export class EvaluateHeavy extends Evaluate {
  readonly name = 'evaluate-heavy';
  readonly concurrency = 4;
  protected readonly condition = Prisma.sql`heavy`;
}
