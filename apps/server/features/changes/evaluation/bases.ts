import { Injectable } from '@nestjs/common';
import {
  type Basis,
  basisOf,
  type ChangeState,
  hasFailed,
  isCurrent,
  type Present,
  tenancy,
  type TrafficBasis,
} from '#domain';
import { Database, EventStore, type Rows } from '#event-store';
import { Placements } from '../../../core/revisions/placements.ts';
import { type RevisionFacts, Revisions } from '../../../core/revisions/revisions.ts';
import { Traffic } from '../../../core/traffic/traffic.ts';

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
    private readonly store: EventStore,
    private readonly revisions: Revisions,
    private readonly traffic: Traffic,
    private readonly placements: Placements,
  ) {}

  async present(cluster: string): Promise<Present> {
    return this.presentAt(await this.revisions.facts(await this.revisions.resolve(cluster)));
  }

  /** Nothing while the change has no evaluation. */
  async of({ id, evaluation, evaluations }: ChangeState): Promise<Basis | undefined> {
    if (!evaluation) return undefined;
    const [row] = await this.db.lookUp<Pick<Rows.Recheck, 'basis'>>`
      SELECT basis FROM rechecks WHERE change = ${id} AND evaluations = ${evaluations}`;
    return row ? (JSON.parse(row.basis) as Basis) : basisOf(evaluation);
  }

  /** Notes that the change's evaluation came out the same on another basis. */
  async note({ id: change, evaluations }: ChangeState, on: Basis): Promise<void> {
    const note = { evaluations, basis: JSON.stringify(on) };
    await this.db.recheck.upsert({ where: { change }, create: { change, ...note }, update: note });
  }

  async freshness(change: ChangeState, head: RevisionFacts): Promise<Freshness> {
    const basis = change.outcome || hasFailed(change) ? undefined : await this.of(change);
    if (!basis)
      return {
        evaluatedAt: change.evaluatedAt,
        workedOutAt: change.evaluation?.revision,
        stale: false,
        traffic: change.evaluation?.traffic,
      };
    const stale = !isCurrent(basis, await this.presentAt(head));
    return {
      evaluatedAt: stale ? basis.revision : head.revision,
      workedOutAt: basis.revision,
      stale,
      traffic: basis.traffic,
    };
  }

  private async presentAt({ cluster, revision, shapedAt }: RevisionFacts): Promise<Present> {
    const [tenants, beside] = await Promise.all([this.store.load(tenancy, cluster), this.besideLog(cluster)]);
    return { revision, shapedAt, tenants, ...beside };
  }

  /** The parts of the present that are in no stream. */
  async besideLog(cluster: string): Promise<BesideLog> {
    const [traffic, placement] = await Promise.all([this.traffic.present(cluster), this.placements.pending(cluster)]);
    return { traffic: traffic?.basis, placement: placement?.serial };
  }
}
