import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Extending, ExtensionAnswer, Revoking } from '#contracts';
import { answerExtension, askExtension, Refusal, requireInForce, requireSay, tenancy } from '#domain';
import { EventStore, type Receipt } from '#event-store';
import { CommandOf } from '../../../core/api/index.ts';
import { loadCluster } from '../../../core/clusters/log.ts';
import { appendToGrant, loadGrant } from '../../../core/grants/log.ts';
import { Revisions } from '../../../core/revisions/revisions.ts';
import { Endings } from '../endings.ts';
import { ExtensionRules } from '../extension-rules.ts';
import { requireVisible } from '../visibility.ts';

type Act = ({ type: 'revoke' } & Revoking) | ({ type: 'extend' } & Extending) | ({ type: 'answer' } & ExtensionAnswer);

export class ActOnGrant extends CommandOf<{ id: number; act: Act }, Receipt> {}

@CommandHandler(ActOnGrant)
export class ActOnGrantHandler implements ICommandHandler<ActOnGrant> {
  constructor(
    private readonly store: EventStore,
    private readonly revisions: Revisions,
    private readonly endings: Endings,
    private readonly rules: ExtensionRules,
  ) {}

  execute({ context, id, act }: ActOnGrant): Promise<Receipt> {
    const { caller: actor } = context;
    return this.store.execute(context, async (work) => {
      const grant = requireVisible(actor, await loadGrant(work, id));
      const { cluster } = grant;
      if (id <= (await this.revisions.existing(cluster)).requestsAfter) {
        const happened = `Grant ${id} was in an earlier cluster named ${cluster}, which was deleted.`;
        throw new Refusal('conflict', 'grant-ended', happened, 'Ask for the access anew.');
      }
      if (act.type === 'revoke') {
        requireSay(grant, actor, 'end');
        if (grant.ended?.cause === 'revoked') return;
        requireInForce(grant);
        return this.endings.end(work, grant, { cause: 'revoked', by: actor.user, text: act.reason ?? '' }, actor);
      }

      const { settings } = await loadCluster(this.store, cluster);
      const gate = { settings: settings.review, tenants: await work.load(tenancy, cluster), now: new Date() };
      const book = { rules: settings.approvalRules ?? [], tenants: gate.tenants, authors: [actor.user] };
      const ruled = act.type === 'extend' ? await this.rules.requirements(grant, book) : [];
      const events =
        act.type === 'extend'
          ? askExtension(grant, { actor, text: act.reason ?? '', until: act.until ?? undefined, ruled }, gate)
          : answerExtension(grant, { ...act, actor, text: act.comment ?? '' }, gate);
      appendToGrant(work, grant, events);
    });
  }
}
