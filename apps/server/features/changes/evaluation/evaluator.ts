import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { ChangeState, PolicyEdit, Evaluation, ApprovalRequirement, Proposal } from '#domain';
import { authorsOf, editedNamespaces, namespaceOf, approvalRequirements, recordEvaluation, tenancy } from '#domain';
import { ENGINE_VERSION } from '#engine';
import { EventStore } from '#event-store';
import { Analysis, type Lane } from '../../../core/analysis/analysis.ts';
import { Reports } from '../../../core/analysis/reports.ts';
import { AnalysisFailed } from '../../../core/analysis/task.ts';
import { type RevisionRef, Revisions } from '../../../core/revisions/revisions.ts';
import { Log, SYSTEM } from '../../../platform/index.ts';
import { conflictsOf, type Drafted } from '../drafts.ts';
import { decideOnChange } from '../log.ts';
import evaluateTask, { type Evaluated } from './evaluate.task.ts';

const MAX_LIGHT_NAMESPACES = 10;

export function laneFor(edits: readonly PolicyEdit[]): Lane {
  const clusterWide = edits.some(({ policy }) => namespaceOf(policy) === undefined);
  return clusterWide || editedNamespaces(edits).length > MAX_LIGHT_NAMESPACES ? 'heavy' : 'light';
}

export interface Examination extends Evaluated {
  readonly conflicts: string[];
  readonly needs: ApprovalRequirement[];
}

/** Holds changes against revisions. */
@Injectable()
export class Evaluator {
  constructor(
    private readonly store: EventStore,
    private readonly revisions: Revisions,
    private readonly analysis: Analysis,
    private readonly reports: Reports,
    private readonly log: Log,
  ) {}

  /** Everything that a review shows. It stores nothing. */
  async examine(
    at: RevisionRef,
    { content, edits }: Drafted,
    authors: readonly string[],
    turn: string,
  ): Promise<Examination> {
    const tenants = await this.store.load(tenancy, at.cluster);
    const evaluated = await this.analysis.run(evaluateTask, { at, content, tenants }, { lane: laneFor(edits), turn });
    const { settings } = await this.revisions.facts(at);
    const present = await this.revisions.policies(
      at,
      edits.map(({ policy }) => policy),
    );
    return {
      ...evaluated,
      conflicts: conflictsOf({ content, edits }, present),
      needs: approvalRequirements({ edits, authors, reach: evaluated.reach }, settings.review, tenants),
    };
  }

  /** Evaluates a change in full, and records the outcome. */
  async evaluate(change: ChangeState, revision: number, turn: string): Promise<void> {
    const heading = { version: change.version, revision, engine: ENGINE_VERSION };
    const outcome = await this.outcomeOf(change, revision, turn).catch((error: unknown) => {
      if (!(error instanceof AnalysisFailed)) throw error;
      this.log.error({ err: error, change: change.id, revision }, 'A change could not be evaluated');
      return { digest: 'failed', blockers: [], conflicts: [], needs: [], closesIn: [], failure: error.message };
    });
    await this.store.execute(SYSTEM, async (work) => {
      await decideOnChange(work, change.id, (state) => recordEvaluation(state, { ...heading, ...outcome }));
    });
  }

  private async outcomeOf(
    change: ChangeState,
    revision: number,
    turn: string,
  ): Promise<Omit<Evaluation, 'version' | 'revision' | 'engine'>> {
    const { cluster, proposal } = change;
    const drafted = { content: await this.reports.content(proposal.content), edits: proposal.edits };
    const examination = await this.examine({ cluster, revision }, drafted, authorsOf(change), turn);
    const { conflicts, needs, closesIn, ...report } = examination;
    return {
      report: await this.reports.save(report),
      digest: digestOf(proposal, examination),
      blockers: report.findings
        .filter(({ severity }) => severity === 'error')
        .map(({ fingerprint, waivable }) => ({ fingerprint, waivable })),
      conflicts,
      needs,
      closesIn,
    };
  }
}

/** What an approval is bound to. Findings count by their fingerprints, so a restarted pod dismisses nothing. */
function digestOf({ content, expiresAt }: Proposal, { impactDigest, findings, conflicts }: Examination): string {
  const found = findings.map(({ fingerprint, severity }) => `${fingerprint} ${severity}`).sort();
  return createHash('sha256')
    .update(JSON.stringify([content, expiresAt, impactDigest, found, conflicts]))
    .digest('hex');
}
