import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { ChangeState, Footprint } from '#domain';
import { confirmEvaluation, editedNamespaces, footprintOf, inDoubt } from '#domain';
import { ENGINE_VERSION } from '#engine';
import { Database, EventStore, type Rows } from '#event-store';
import { Analysis } from '../../../core/analysis/analysis.ts';
import { type ChangeReport, Reports } from '../../../core/analysis/reports.ts';
import { SYSTEM } from '../../../platform/index.ts';
import { decideOnChange } from '../log.ts';
import { laneFor } from './evaluator.ts';
import farEndsTask, { type Span } from './far-ends.task.ts';
import impactDigestTask from './impact-digest.task.ts';

/** Spares an open change its evaluation after merges elsewhere. It asks the cheapest question first. */
@Injectable()
export class Confirmer {
  // All of a cluster's open changes ask about the same merges.
  private readonly farEnds = new LRUCache<string, string[], Span>({
    max: 200,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) =>
      this.analysis.run(farEndsTask, context, { lane: 'light', turn: 'stale' }),
  });

  constructor(
    private readonly store: EventStore,
    private readonly db: Database,
    private readonly analysis: Analysis,
    private readonly reports: Reports,
  ) {}

  /** Carries an evaluation over to a later revision, if the merges in between cannot have changed it. */
  async confirm(change: ChangeState, revision: number, turn: string): Promise<boolean> {
    const { id, evaluation } = change;
    if (!evaluation?.report || evaluation.engine !== ENGINE_VERSION) return false;
    if (!(await this.stillHolds(change, evaluation.report, revision, turn))) return false;
    await this.store.execute(SYSTEM, async (work) => {
      await decideOnChange(work, id, (state) => confirmEvaluation(state, { digest: evaluation.digest, revision }));
    });
    return true;
  }

  private async stillHolds(change: ChangeState, report: string, revision: number, turn: string): Promise<boolean> {
    const { cluster, proposal, confirmedAt = 0 } = change;
    const since = await this.db.lookUp<Pick<Rows.Revision, 'footprint'>>`
      SELECT footprint FROM revisions WHERE cluster = ${cluster} AND number > ${confirmedAt} AND number <= ${revision}`;
    const merged = since.flatMap(({ footprint }) => (footprint as Footprint | null) ?? []);
    if (merged.length < since.length) return false;

    const { put, delete: deleted, before } = await this.reports.content(proposal.content);
    // An unreadable policy has no footprint, but its namespace still counts: it may conflict.
    const namespaces = editedNamespaces(proposal.edits);
    const doubt = inDoubt({ ...footprintOf([...before, ...put]), namespaces }, merged);
    if (doubt !== 'impact') return doubt === 'nothing';

    const span = { cluster, from: confirmedAt, to: revision };
    const farEnds = await this.farEnds.forceFetch(JSON.stringify(span), { context: span });
    if (!namespaces.some((namespace) => farEnds.includes(namespace))) return true;

    const input = { at: { cluster, revision }, edit: { put, delete: deleted } };
    const digest = await this.analysis.run(impactDigestTask, input, { lane: laneFor(proposal.edits), turn });
    return digest === (await this.reports.report<ChangeReport>(report)).impactDigest;
  }
}
