import { Injectable } from '@nestjs/common';
import type { ApprovalRequirement, Basis, ChangeState, Evaluated as Finished, Present, Upkeep } from '#domain';
import {
  approvalRequirements,
  authorsOf,
  basisAt,
  hasFailed,
  hasOutcome,
  isCurrent,
  nextDigest,
  recordEvaluation,
} from '#domain';
import { Blobs, EventStore } from '#event-store';
import { Analysis, type Scheduling } from '../../../core/analysis/analysis.ts';
import { Reports } from '../../../core/analysis/reports.ts';
import { AnalysisFailed, OverBudget } from '../../../core/analysis/task.ts';
import { PlacementRecorder } from '../../../core/clusters/commands/record-placement.ts';
import { Grants } from '../../../core/grants/grants.ts';
import { BLOBS } from '../../../core/upcasters.ts';
import { Revisions } from '../../../core/revisions/revisions.ts';
import { Log, SYSTEM } from '../../../platform/index.ts';
import { conflictsOf, type Drafted, editsOf } from '../drafts.ts';
import { decideOnChange } from '../log.ts';
import { Removals } from '../removals.ts';
import { Bases } from './bases.ts';
import { Cancellations } from './cancellations.ts';
import evaluateTask, { type Evaluated } from './evaluate.task.ts';
import hangsOnMovesTask from './hangs-on-moves.task.ts';
import { type ClusterPresent, Presents } from './presents.ts';
import { Validities } from './validities.ts';

export interface Examination extends Omit<Evaluated, 'completed'> {
  /** The change with its upkeep in it, and the edits that those are. */
  readonly whole: { readonly content: Drafted['content']; readonly edits: Upkeep['edits'] };
  readonly conflicts: string[];
  readonly needs: ApprovalRequirement[];
}

/** Holds changes against their cluster's basis. */
@Injectable()
export class Evaluator {
  constructor(
    private readonly store: EventStore,
    private readonly blobs: Blobs,
    private readonly revisions: Revisions,
    private readonly grants: Grants,
    private readonly removals: Removals,
    private readonly analysis: Analysis,
    private readonly reports: Reports,
    private readonly bases: Bases,
    private readonly cancellations: Cancellations,
    private readonly validities: Validities,
    private readonly presents: Presents,
    private readonly placement: PlacementRecorder,
    private readonly log: Log,
  ) {}

  /** Everything that a review shows. It stores nothing. */
  async examine(
    cluster: string,
    present: ClusterPresent,
    { content, edits }: Drafted,
    authors: readonly string[],
    scheduling: Scheduling,
    change?: ChangeState,
  ): Promise<Examination> {
    const { revision, tenants, trafficRef: traffic, placement } = present;
    const at = { cluster, revision };
    const { settings } = await this.revisions.facts(at);
    const { approvalRules: rules = [] } = settings;
    const { byHand, ...grants } = await this.grants.around(cluster, edits, change, rules.length > 0);
    const undoings = await this.removals.undoings(byHand, at);
    // The revision's own model outlasts restarts, and serves unless the answer hangs on where the pods run.
    const isMoved = await this.hangsOnMoves(cluster, present, { content, edits }, scheduling, change);
    const { completed = { content, upkeep: [] }, ...evaluated } = await this.analysis.run(
      evaluateTask,
      { at: isMoved ? { ...at, placement } : at, content, tenants, rules, authors, grants, undoings, traffic },
      scheduling,
    );
    const added = editsOf(
      completed.upkeep.map(({ policy }) => policy),
      completed.content,
    );
    const merged = await this.revisions.policies(
      at,
      edits.map(({ policy }) => policy),
    );
    return {
      ...evaluated,
      whole: { content: completed.content, edits: added.map((edit, i) => ({ ...edit, ...completed.upkeep[i] })) },
      conflicts: conflictsOf({ content, edits }, merged),
      needs: approvalRequirements({ edits, authors, effects: evaluated.effects }, settings.review, tenants),
    };
  }

  /** Evaluates an open change, unless it has been on the current basis or has failed. Only a new outcome makes an event. */
  async refresh(change: ChangeState, scheduling: Scheduling): Promise<void> {
    if (change.outcome || hasFailed(change)) return;
    const { id, cluster } = change;
    const last = await this.bases.of(change);
    if (last?.readsPlacement) await this.placement.record(cluster);
    const present = await this.presents.existing(cluster);
    if (last && isCurrent(last, present)) return;

    const evaluated = await this.cancellations
      .unlessMovedOn(change, async (signal) => {
        const cancellable = { ...scheduling, cluster, signal };
        return this.evaluate(change, last, await this.onRecord(change, present, cancellable), cancellable);
      })
      .catch((error: unknown) => this.failed(change, present, error));
    if (!evaluated) return;
    if (hasOutcome(change, evaluated.outcome)) return this.bases.note(change, evaluated.basis);
    await this.store.execute(SYSTEM, async (work) => {
      await decideOnChange(work, id, (state) => recordEvaluation(state, evaluated));
    });
  }

  /** It stores the report, and records nothing. */
  async evaluate(
    change: ChangeState,
    last: Basis | undefined,
    present: ClusterPresent,
    scheduling: Scheduling,
  ): Promise<Finished> {
    const { cluster, version, proposal } = change;
    const { edits } = proposal;
    const content = await this.reports.content(proposal.content);
    const examination = await this.examine(cluster, present, { content, edits }, authorsOf(change), scheduling, change);
    const { impact, findings, advice, potentialDigest: potential, conflicts, needs, closesIn, whole } = examination;

    const terms = { potential, needs, findings };
    const now = {
      at: { cluster, revision: present.revision },
      edit: { put: whole.content.put, delete: whole.content.delete },
      terms,
      scheduling,
    };
    const validities = last ? await this.validities.of(change, last.revision, now) : [];
    const { traffic, cuts } = examination;
    // More of the same traffic would only raise the counts in the report, which is not worth an event.
    const isSame = last && isCurrent(last, { ...present, traffic: last.traffic }) && cuts === change.evaluation?.cuts;
    const outcome = {
      version,
      report: (isSame && change.evaluation?.report) || (await this.reports.save({ impact, findings, advice })),
      ...(cuts && { cuts }),
      digest: nextDigest(change, terms, validities),
      potential,
      blockers: findings
        .filter(({ severity }) => severity === 'error')
        .map(({ fingerprint, waivable }) => ({ fingerprint, waivable })),
      conflicts,
      needs,
      closesIn,
      ...(whole.edits.length > 0 && {
        upkeep: { edits: whole.edits, content: await this.blobs.put(BLOBS.change, whole.content) },
      }),
    };
    return { began: change, basis: basisAt({ ...present, traffic }, examination.readsPlacement), outcome, validities };
  }

  /** A review is read again later, by its revision alone. So the moves that it hangs on are put on record first. */
  private async onRecord(
    change: ChangeState,
    present: ClusterPresent,
    scheduling: Scheduling,
  ): Promise<ClusterPresent> {
    if (present.placement === undefined) return present;
    const { cluster, proposal } = change;
    const drafted = { content: await this.reports.content(proposal.content), edits: proposal.edits };
    if (!(await this.hangsOnMoves(cluster, present, drafted, scheduling, change)))
      return { ...present, placement: undefined };
    await this.placement.record(cluster);
    return { ...(await this.presents.existing(cluster)), placement: undefined };
  }

  private async hangsOnMoves(
    cluster: string,
    { revision, placement }: Present,
    { content, edits }: Drafted,
    scheduling: Scheduling,
    change?: ChangeState,
  ): Promise<boolean> {
    if (placement === undefined) return false;
    const at = { cluster, revision };
    const { inventory } = await this.revisions.facts({ ...at, placement });
    const { before, after } = await this.grants.around(cluster, edits, change);
    const input = { at, moved: inventory!.hash, content, grants: { before, after } };
    return this.analysis.run(hangsOnMovesTask, input, scheduling);
  }

  /** Any error but the analysis's own is thrown on, so that the job is tried again. */
  private failed(change: ChangeState, present: Present, error: unknown): Finished {
    if (!(error instanceof AnalysisFailed)) throw error;
    this.log.error({ err: error, change: change.id, revision: present.revision }, 'A change could not be evaluated');
    const nothing = { version: change.version, digest: 'failed', blockers: [], conflicts: [], needs: [], closesIn: [] };
    const outcome = { ...nothing, failure: error.message, ...(error instanceof OverBudget && { overBudget: true }) };
    return { began: change, basis: basisAt(present, false), outcome, validities: [] };
  }
}
