import { Injectable } from '@nestjs/common';
import { type Basis, basisOf, type ChangeState, hasFailed, isCurrent, type Present, type TrafficBasis } from '#domain';
import { Database, type Rows } from '#event-store';
import { Presents } from './presents.ts';

export type BesideLog = Pick<Present, 'traffic' | 'placement'>;

export interface Freshness {
  /** The last revision that the evaluation is known to hold for. */
  readonly evaluatedAt: number | undefined;
  /** The revision that it was last worked out on. */
  readonly workedOutAt: number | undefined;
  readonly stale: boolean;
  /** What it was last held against. */
  readonly traffic: TrafficBasis | undefined;
}

/**
 * Knows on which basis each open change was last evaluated. An evaluation that finds the outcome as it was appends no
 * event, and is noted beside the log. Losing such a note costs only an evaluation.
 */
@Injectable()
export class Bases {
  constructor(
    private readonly db: Database,
    private readonly presents: Presents,
  ) {}

  /** Nothing while the change has no evaluation. */
  async of(change: ChangeState): Promise<Basis | undefined> {
    return (await this.ofAll([change])).get(change);
  }

  /** Notes that the change's evaluation came out the same on another basis. */
  async note({ id: change, evaluations }: ChangeState, on: Basis): Promise<void> {
    await this.db.$executeRaw`
      INSERT INTO rechecks (change, evaluations, basis) VALUES (${change}, ${evaluations}, ${JSON.stringify(on)})
      ON CONFLICT (change) DO UPDATE SET evaluations = excluded.evaluations, basis = excluded.basis`;
  }

  /** Of changes in one cluster, in their order. */
  async freshness(changes: readonly ChangeState[], cluster: string): Promise<Freshness[]> {
    const followed = changes.filter((change) => change.evaluation && !change.outcome && !hasFailed(change));
    const [bases, present] = await Promise.all([
      this.ofAll(followed),
      followed.length > 0 ? this.presents.of(cluster) : undefined,
    ]);
    return changes.map((change) => {
      const { evaluatedAt, evaluation } = change;
      const basis = bases.get(change);
      if (!basis || !present)
        return { evaluatedAt, workedOutAt: evaluation?.revision, stale: false, traffic: evaluation?.traffic };
      const stale = !isCurrent(basis, present);
      return {
        evaluatedAt: stale ? basis.revision : present.revision,
        workedOutAt: basis.revision,
        stale,
        traffic: basis.traffic,
      };
    });
  }

  private async ofAll(changes: readonly ChangeState[]): Promise<Map<ChangeState, Basis>> {
    const evaluated = changes.filter(({ evaluation }) => evaluation);
    if (evaluated.length === 0) return new Map();
    const rows = await this.db.lookUp<Rows.Recheck>`
      SELECT * FROM rechecks WHERE change = ANY(${evaluated.map(({ id }) => id)})`;
    return new Map(
      evaluated.map((change) => {
        const row = rows.find((it) => it.change === change.id && it.evaluations === change.evaluations);
        return [change, row ? (JSON.parse(row.basis) as Basis) : basisOf(change.evaluation!)];
      }),
    );
  }
}
