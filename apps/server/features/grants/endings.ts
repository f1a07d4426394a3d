import { Injectable } from '@nestjs/common';
import type { GrantEnding } from '#contracts';
import type { Actor, GrantEnded, GrantState, Scope, Signer } from '#domain';
import { cutTitle, expireChange, requireModestEnd, scopeOf, SYSTEM_USER } from '#domain';
import { Database, type Work } from '#event-store';
import { seesPolicy } from '../../core/access/disclosure.ts';
import { Analysis } from '../../core/analysis/analysis.ts';
import { AnalysisFailed } from '../../core/analysis/task.ts';
import { loadCluster } from '../../core/clusters/log.ts';
import { Grants } from '../../core/grants/grants.ts';
import { appendToGrant, grantIn, loadGrant } from '../../core/grants/log.ts';
import { type RevisionRef, Revisions } from '../../core/revisions/revisions.ts';
import { Log, Projector } from '../../platform/index.ts';
import { decideOnChange, loadChange } from '../changes/log.ts';
import { Merger } from '../changes/merger.ts';
import { Proposals } from '../changes/proposals.ts';
import { revertsOf } from '../changes/queries/related.ts';
import { type Removal, Removals } from '../changes/removals.ts';
import endingTask, { type Effects } from './ending.task.ts';

const EVERYTHING: Scope = { everything: true };
const TIERLINE: Signer = { user: SYSTEM_USER, issuers: [] };

/** Ends grants, and tells beforehand what that would do. */
@Injectable()
export class Endings {
  constructor(
    private readonly db: Database,
    private readonly projector: Projector,
    private readonly revisions: Revisions,
    private readonly analysis: Analysis,
    private readonly grants: Grants,
    private readonly removals: Removals,
    private readonly proposals: Proposals,
    private readonly merger: Merger,
    private readonly log: Log,
  ) {}

  /** Nothing if it cannot be worked out. The grant must be shown, and its holder reminded, all the same. */
  async preview(grant: GrantState, scope: Scope = EVERYTHING): Promise<GrantEnding | undefined> {
    if (grant.endFailed) return undefined;
    const at = await this.revisions.resolve(grant.cluster);
    const removal = await this.removals.of(grant, at);
    try {
      const { heir, ...effects } = await this.effects(grant, at, removal, scope);
      return { ...effects, edited: heir ? [] : removal.edited.filter((policy) => seesPolicy(scope, policy)) };
    } catch (err) {
      if (!(err instanceof AnalysisFailed)) throw err;
      this.log.error({ err, grant: grant.id }, 'The end of a grant could not be previewed');
      return undefined;
    }
  }

  /** The grant must have been loaded through `work`. Its end and the merge that removes it commit together. */
  async end(work: Work, grant: GrantState, why: Omit<GrantEnded, 'type' | 'removedBy'>, actor?: Actor): Promise<void> {
    const { id, cluster, kind } = grant;
    const { revision } = await loadCluster(work, cluster);
    await this.projector.caughtUp();
    const at = { cluster, revision };
    const removal = await this.removals.of(grant, at);
    const scope = actor ? scopeOf(actor, cluster) : EVERYTHING;
    const effects = kind === 'written' ? undefined : await this.effects(grant, at, removal, scope);
    if (actor && effects) requireModestEnd(grant, actor, { ...effects, opens: effects.total.opens > 0 });

    const heir = effects?.heir && (await loadGrant(work, effects.heir));
    // Two grants that end together must not each leave the rule to the other.
    if (heir && heir.ended) return this.end(work, grant, why, actor);

    let removedBy: number | undefined;
    if (heir) {
      const left = grant.holdings.map((holding) => ({ type: 'GrantInherited', from: id, holding }) as const);
      appendToGrant(work, heir, left);
    } else if (removal.edits.length > 0) {
      const title = cutTitle(`End grant ${id}: ${grant.title}`);
      const description = why.cause === 'expired' ? `It was granted until ${grant.until}.` : why.text;
      const proposal = await this.proposals.store(removal, { title, description });
      const ending = { cluster, author: actor ?? TIERLINE, proposal, reverts: grant.change, ends: id };
      removedBy = await this.merger.mergeEnding(work, ending);
    }
    appendToGrant(work, grant, [{ type: 'GrantEnded', ...why, removedBy }]);
    if (grant.change !== undefined) await this.closeChange(work, grant.change, why.cause, removedBy);
  }

  /** A revert that is still in review has nothing left to do. */
  private async closeChange(work: Work, id: number, cause: GrantEnded['cause'], revert?: number): Promise<void> {
    for (const other of await revertsOf(this.db, await loadChange(work, id))) {
      const withdrawn = { type: 'ChangeWithdrawn', by: SYSTEM_USER, text: 'The access has ended without it.' } as const;
      await decideOnChange(work, other.id, ({ outcome }) => (outcome ? [] : [withdrawn]));
    }
    if (cause === 'expired')
      await decideOnChange(work, id, (change) => expireChange(change, { by: SYSTEM_USER, revert, now: new Date() }));
  }

  private async effects(grant: GrantState, at: RevisionRef, removal: Removal, scope: Scope): Promise<Effects> {
    const { id, cluster, kind, flow } = grant;
    const { content, edits } = removal;
    const others =
      kind === 'exception'
        ? await this.db.grant.findMany({ where: { cluster, kind, endedAt: null, id: { not: id } } })
        : [];
    const { before, after } = await this.grants.around(cluster, edits, { ends: id });
    const input = {
      at,
      edit: { put: content.put, delete: content.delete },
      grants: { before, after },
      flow,
      sharers: others.map((row) => ({ id: row.id, flow: grantIn(row).flow! })),
      scope,
    };
    const turn = `${cluster}/grants/${scope.everything ? '' : scope.tenants.join()}`;
    return this.analysis.run(endingTask, input, { lane: 'light', turn, cluster });
  }
}
