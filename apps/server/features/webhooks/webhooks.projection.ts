import {
  type AccessRequested,
  type BreachEvent,
  changes,
  type ClusterEvent,
  type DriftEvent,
  type ExportEvent,
  flagsOf,
  grants,
  type LoggedChangeEvent,
  type LoggedGrantEvent,
  type LoggedPromotionEvent,
  type NoticeType,
  type ObservationEvent,
  type RevisionAssessed,
  type WebhookAttempted,
  type WebhookEvent,
} from '#domain';
import { EventStore, type BatchProjection, type Recorded, type Rows, type Transaction } from '#event-store';
import { Projects } from '../../platform/index.ts';
import { describeGrant, noticeAt, type NoticeData } from './notices.ts';

const GRANT_NOTICES = {
  GrantEndingSoon: 'grant.ending',
  GrantExtensionAsked: 'grant.extension-asked',
  GrantEnded: 'grant.ended',
} as const;

type Followed =
  | AccessRequested
  | Extract<LoggedGrantEvent, { type: keyof typeof GRANT_NOTICES }>
  | Extract<LoggedPromotionEvent, { type: 'PromotionStopped' | 'PromotionEnded' }>
  | BreachEvent
  | Extract<ClusterEvent, { type: 'GuaranteeLapsed' }>
  | DriftEvent
  | RevisionAssessed
  | ExportEvent
  | ObservationEvent
  | WebhookEvent
  | WebhookAttempted
  | LoggedChangeEvent;

/** Works out from the log what each webhook is owed, so that no notice is lost between a commit and a queue. */
@Projects()
export class WebhooksProjection implements BatchProjection<Followed> {
  readonly name = 'webhooks';
  readonly version = 1;

  constructor(private readonly store: EventStore) {}

  async reset(tx: Transaction): Promise<void> {
    await tx.webhookDelivery.deleteMany();
    await tx.webhook.deleteMany();
  }

  async applyAll(tx: Transaction, batch: readonly Recorded<Followed>[]): Promise<void> {
    // With no webhooks, this one query saves one for each event.
    if (!batch.some(({ event }) => event.type === 'WebhookCreated') && !(await tx.webhook.findFirst())) return;
    for (const recorded of batch) await this.apply(tx, recorded);
  }

  private async apply(tx: Transaction, recorded: Recorded<Followed>): Promise<void> {
    const { event } = recorded;
    switch (event.type) {
      case 'WebhookCreated': {
        const { webhook: name, address, origin, format, secretVariable, types, clusters } = event;
        await tx.webhook.create({
          data: { name, address, origin, format, secretVariable, types: [...types], clusters: [...clusters] },
        });
        break;
      }
      case 'WebhookDeleted':
        await tx.webhook.delete({ where: { name: event.webhook } });
        await tx.webhookDelivery.deleteMany({ where: { webhook: event.webhook } });
        break;
      case 'WebhookPinged':
        await owe(tx, event.webhook, recorded, { type: 'ping', data: {} });
        break;
      case 'WebhookAttempted':
        await noteAttempt(tx, event, recorded.at);
        break;
      case 'AccessRequested': {
        const { cluster, request, requester, flow, blockedBy, grantedBy } = event;
        // A request that comes with a change is announced as that change.
        if (grantedBy !== undefined) break;
        await oweAll(tx, recorded, 'request.needs-admin', { cluster, request, requester, flow, blockedBy });
        break;
      }
      case 'GrantEndingSoon':
      case 'GrantExtensionAsked':
      case 'GrantEnded': {
        const stream = await this.store.readStream(grants, String(event.grant), 0, tx);
        const soFar = stream.filter(({ position }) => position <= recorded.position).map((it) => it.event);
        await oweAll(tx, recorded, GRANT_NOTICES[event.type], describeGrant(soFar));
        break;
      }
      case 'PromotionStopped': {
        const { cluster, promotion, change, cause, detail } = event;
        await oweAll(tx, recorded, 'promotion.stopped', { cluster, promotion, change, cause, detail });
        break;
      }
      case 'PromotionEnded': {
        const { cluster, promotion, outcome } = event;
        if (outcome === 'completed') await oweAll(tx, recorded, 'promotion.completed', { cluster, promotion });
        break;
      }
      case 'ExportFailed':
        await oweAll(tx, recorded, 'export.failed', { cluster: event.cluster, failure: event.cause });
        break;
      case 'ExportRequested':
        if (event.request.state === 'open') break;
        await oweAll(tx, recorded, 'export.failed', {
          cluster: event.cluster,
          failure: `${event.request.url} is closed.`,
        });
        break;
      case 'EnforcementFailed': {
        const { cluster, change, policy, failure } = event;
        await oweAll(tx, recorded, 'change.failed', { cluster, change, status: 'merged', policy, failure });
        break;
      }
      case 'DriftRecorded': {
        const { cluster, half, at, total, policies, breaks } = event;
        await oweAll(tx, recorded, `drift.${half}`, { cluster, at, total, policies, breaks });
        break;
      }
      case 'GuaranteeBreached':
      case 'GuaranteeRestored': {
        const { type, name: guarantee, ...data } = event;
        await oweAll(tx, recorded, type === 'GuaranteeBreached' ? 'guarantee.breached' : 'guarantee.restored', {
          ...data,
          guarantee,
        });
        break;
      }
      case 'GuaranteeLapsed': {
        const { cluster, revision, guarantee, tenant, cause, namespaces } = event;
        await oweAll(tx, recorded, 'guarantee.lapsed', {
          cluster,
          revision,
          guarantee: guarantee.name,
          tenant,
          cause,
          namespaces,
        });
        break;
      }
      case 'RevisionAssessed': {
        const { cluster, revision, assessment } = event;
        const flags = flagsOf(assessment);
        if (flags.length > 0) await oweAll(tx, recorded, 'revision.flagged', { cluster, revision, flags });
        break;
      }
      case 'DriftBegan':
      case 'DriftEnded':
      case 'PoliciesObserved':
      case 'RevisionExported':
      case 'ExportInspected':
        break;
      default:
        if (recorded.stream.startsWith(`${changes.name}/`)) await this.announce(tx, { ...recorded, event });
    }
  }

  private async announce(tx: Transaction, recorded: Recorded<LoggedChangeEvent>): Promise<void> {
    const { cluster, change } = recorded.event;
    const listeners = await listenersTo(tx, cluster);
    if (listeners.length === 0) return;
    const notice = noticeAt(await this.store.readStream(changes, String(change), 0, tx), recorded.position);
    if (!notice) return;
    for (const { name, types } of listeners) if (types.includes(notice.type)) await owe(tx, name, recorded, notice);
  }
}

async function noteAttempt(tx: Transaction, event: WebhookAttempted, at: Date): Promise<void> {
  const { webhook: name, failure, gone, pausedUntil } = event;
  const { count } = await tx.webhookDelivery.updateMany({
    where: { id: event.delivery },
    data: { attempts: event.attempt, failure: failure ?? null, dueAt: event.retryAt ?? null },
  });
  // The webhook may have been deleted while the attempt was under way, and another made under its name.
  if (count === 0) return;
  if (failure === undefined) await tx.webhook.update({ where: { name }, data: { goneAt: null } });
  else if (gone) await tx.webhook.update({ where: { name }, data: { goneAt: at } });
  else if (pausedUntil) await tx.webhook.update({ where: { name }, data: { pausedUntil } });
}

function listenersTo(tx: Transaction, cluster: string): Promise<Rows.Webhook[]> {
  return tx.webhook.findMany({
    where: { goneAt: null, OR: [{ clusters: { isEmpty: true } }, { clusters: { has: cluster } }] },
  });
}

async function oweAll<Type extends NoticeType>(
  tx: Transaction,
  recorded: Recorded,
  type: Type,
  data: NoticeData[Type],
): Promise<void> {
  for (const { name, types } of await listenersTo(tx, data.cluster)) {
    if (types.includes(type)) await owe(tx, name, recorded, { type, data });
  }
}

async function owe(
  tx: Transaction,
  webhook: string,
  { position, at }: Recorded,
  { type, data }: { type: string; data: object },
): Promise<void> {
  await tx.webhookDelivery.create({
    data: {
      id: `${webhook}-${position}`,
      webhook,
      position,
      type,
      data: JSON.stringify(data),
      dueAt: at,
      createdAt: at,
    },
  });
}
