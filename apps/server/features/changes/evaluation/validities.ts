import { Injectable } from '@nestjs/common';
import { type ChangeState, changeOfTerms, type Shown, shownOf, type Validity, type Terms } from '#domain';
import type { Edit } from '#engine';
import { Analysis, type Scheduling } from '../../../core/analysis/analysis.ts';
import { Reports } from '../../../core/analysis/reports.ts';
import { type RevisionRef, Revisions } from '../../../core/revisions/revisions.ts';
import potentialDigestTask from './potential-digest.task.ts';
import widenedTask from './widened.task.ts';

interface Now {
  readonly at: RevisionRef;
  readonly edit: Edit;
  readonly terms: Terms;
  readonly scheduling: Scheduling;
}

/** Holds what a change's reviewers were shown against a new evaluation. */
@Injectable()
export class Validities {
  constructor(
    private readonly revisions: Revisions,
    private readonly analysis: Analysis,
    private readonly reports: Reports,
  ) {}

  /** `last` is the revision that the change's present evaluation was last worked out on. */
  async of(change: ChangeState, last: number, now: Now): Promise<Validity[]> {
    const { cluster, proposal, evaluation } = change;
    if (!evaluation?.report) return [];
    const { edit, terms, scheduling } = now;
    // Version 0.1.0 recorded no potential. Its approvals stand if the potential is what it would have been then.
    const potential =
      evaluation.potential ??
      (await this.analysis.run(potentialDigestTask, { at: { cluster, revision: last }, edit }, scheduling));

    const validities: Validity[] = [];
    for (const shown of shownOf(change, last)) {
      // Any other potential or needs would have ended an earlier agreement already, so only the findings can differ.
      const { findings } = await this.reports.report(shown.report);
      const changed = changeOfTerms({ potential, needs: evaluation.needs, findings }, terms, proposal.edits);
      validities.push({ shown, lapse: changed ?? ((await this.isWidened(shown, now)) ? 'relabelled' : undefined) });
    }
    return validities;
  }

  private async isWidened({ revision }: Shown, { at, edit, scheduling }: Now): Promise<boolean> {
    const { inventory: then } = await this.revisions.facts({ cluster: at.cluster, revision });
    const { inventory: now } = await this.revisions.facts(at);
    if (!then || (then.shape ?? then.hash) === (now?.shape ?? now?.hash)) return false;
    return this.analysis.run(widenedTask, { shownOn: then.hash, at, edit }, scheduling);
  }
}
