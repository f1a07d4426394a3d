import { Injectable } from '@nestjs/common';
import { type Grant, GrantAction } from '#contracts';
import type { Actor, Gate, GrantState } from '#domain';
import { answerExtension, askExtension, extensionNeeds, requireSay, scopeOf, tenancy } from '#domain';
import { EventStore, type Rows } from '#event-store';
import { type Asker, RevisionQueries } from '../../../core/analysis/revision-queries.ts';
import { grantIn } from '../../../core/grants/log.ts';
import { Revisions } from '../../../core/revisions/revisions.ts';
import { unlessRefused } from '../../changes/actions.ts';
import { requirementViews } from '../../changes/queries/requirements.ts';
import { failureView } from '../../changes/queries/summary.ts';
import deniedTask from '../denied.task.ts';

/** Grants as the API gives them. */
@Injectable()
export class GrantViews {
  constructor(
    private readonly store: EventStore,
    private readonly revisions: Revisions,
    private readonly revisionQueries: RevisionQueries,
  ) {}

  async of(asker: Asker, rows: readonly Rows.Grant[]): Promise<Grant[]> {
    if (rows.length === 0) return [];
    const { caller, cluster } = asker;
    const { revision, deletedAt, requestsAfter } = await this.revisions.onRecord(cluster);
    const { settings } = await this.revisions.facts({ cluster, revision });
    const gate = { settings: settings.review, tenants: await this.store.load(tenancy, cluster), now: new Date() };
    const all = rows.map(grantIn);
    // A deleted cluster has no network to ask, and nothing in it can be acted on.
    const running = all.filter(({ id, ended }) => !ended && !deletedAt && id > requestsAfter);
    const cutOff = await this.cutOff(asker, running);

    return all.map((grant, index): Grant => {
      const { id, kind, title, flow, holder, reason, grantedAt, approvers, extendedBy, change } = grant;
      const { extension, ended, reminded } = grant;
      return {
        id,
        cluster,
        kind,
        title,
        flow,
        holder,
        reason,
        until: rows[index]!.until?.toISOString(),
        grantedAt,
        approvers,
        extendedBy,
        change,
        status: ended?.cause ?? (cutOff.includes(grant) ? 'cut-off' : 'in-force'),
        endsSoon: ended ? undefined : reminded,
        endFailure: grant.endFailed && failureView(grant.endFailed, scopeOf(caller, cluster)).failure,
        extension: extension && {
          number: extension.number,
          by: extension.by.user,
          until: extension.until,
          reason: extension.text,
          needs: requirementViews(caller, cluster, extensionNeeds(grant, gate), extension.approvals),
          approvers: extension.approvals.map(({ by }) => by.user),
        },
        ended: ended && {
          by: ended.by,
          at: rows[index]!.endedAt!.toISOString(),
          reason: ended.text,
          change: ended.removedBy,
        },
        actions: running.includes(grant) ? actionsOpenTo(caller, grant, gate) : [],
      };
    });
  }

  /** An admin's rule or the other end's own policy can deny a granted flow, so the network itself is asked. */
  private async cutOff(asker: Asker, grants: readonly GrantState[]): Promise<GrantState[]> {
    const flowing = grants.filter(({ flow }) => flow);
    if (flowing.length === 0) return [];
    const denied = await this.revisionQueries.ask('light', deniedTask, asker, {
      asks: flowing.map(({ flow }) => flow!),
    });
    return flowing.filter((_, index) => denied[index]);
  }
}

/** Found by asking the deciders, as for a change. */
function actionsOpenTo(actor: Actor, grant: GrantState, gate: Gate): GrantAction[] {
  if (actor.role === 'viewer') return [];
  const word = { actor, text: '' };
  const answering = (outcome: 'granted' | 'declined' | 'withdrawn') => (): boolean =>
    answerExtension(grant, { ...word, outcome }, gate).length > 0;
  const attempts: Record<GrantAction, () => boolean> = {
    revoke: () => {
      requireSay(grant, actor, 'end');
      return true;
    },
    extend: () => askExtension(grant, word, gate).length > 0,
    'approve-extension': answering('granted'),
    'decline-extension': answering('declined'),
    'withdraw-extension': answering('withdrawn'),
  };
  return GrantAction.options.filter((action) => unlessRefused(attempts[action]));
}
