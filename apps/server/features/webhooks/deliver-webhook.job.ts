import { type DeliveryOutcome, recordAttempt, webhookDeliveries, type WebhookFormat } from '#domain';
import { Blobs, Database, EventStore, type Rows } from '#event-store';
import { Config, Job, type JobHandler, type OwedJob, SYSTEM } from '../../platform/index.ts';
import { BLOBS } from '../../core/upcasters.ts';
import { bodyOf } from './formats.ts';
import type { NoticeData } from './notices.ts';
import { send, signature } from './send.ts';

/** Few at a time for each webhook, so that a receiver that hangs cannot take every worker. */
const AT_ONCE_PER_WEBHOOK = 2;

interface Attempt {
  readonly delivery: string;
  readonly attempt: number;
}

@Job()
export class DeliverWebhook implements JobHandler<Attempt> {
  readonly name = 'webhook';
  readonly concurrency = 8;
  readonly wakeOn = [
    'WebhookPinged',
    'WebhookAttempted',
    'ChangeEvaluated',
    'ChangesRequested',
    'FindingWaived',
    'AccessRequested',
    'GrantEndingSoon',
    'GrantExtensionAsked',
    'GrantEnded',
    'ChangeMerged',
    'ChangeRejected',
    'EnforcementFailed',
    'ExportFailed',
    'ExportRequested',
  ];

  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly blobs: Blobs,
    private readonly config: Config,
  ) {}

  async owed(): Promise<OwedJob<Attempt>[]> {
    const owed: OwedJob<Attempt>[] = [];
    for (const { name, pausedUntil } of await this.db.webhook.findMany()) {
      if (pausedUntil && pausedUntil > new Date()) continue;
      const due = await this.db.webhookDelivery.findMany({
        where: { webhook: name, dueAt: { lte: new Date() } },
        orderBy: { position: 'asc' },
        take: AT_ONCE_PER_WEBHOOK,
      });
      for (const { id, attempts } of due) {
        owed.push({ id: `${id}#${attempts + 1}`, data: { delivery: id, attempt: attempts + 1 }, fairness: name });
      }
    }
    return owed;
  }

  async run({ delivery, attempt }: Attempt): Promise<void> {
    const row = await this.db.webhookDelivery.findUnique({ where: { id: delivery } });
    const webhook = row && (await this.db.webhook.findUnique({ where: { name: row.webhook } }));
    // The log, not the table: while the projector is behind, a notice that was delivered still looks owed.
    if (!row || !webhook || (await this.store.load(webhookDeliveries, delivery)).attempts >= attempt) return;

    const outcome = { webhook: webhook.name, delivery, attempt, ...(await this.deliver(webhook, row)) };
    await this.store.decide(SYSTEM, webhookDeliveries, delivery, (state) => recordAttempt(state, outcome, new Date()));
  }

  private async deliver(webhook: Rows.Webhook, row: Rows.WebhookDelivery): Promise<DeliveryOutcome> {
    const { url } = await this.blobs.get<{ url: string }>(BLOBS.webhookAddress, webhook.address);
    const notice = {
      type: row.type as keyof NoticeData,
      timestamp: row.createdAt,
      data: JSON.parse(row.data) as object,
    };
    const body = JSON.stringify(bodyOf(webhook.format as WebhookFormat, notice, this.config.publicUrl));
    // A chat service checks no signature: its address is the secret.
    if (webhook.format !== 'standard') return send(url, body);
    const secret = this.config.webhookSecrets.get(webhook.secretVariable);
    if (!secret) return { failure: `${webhook.secretVariable} is not set where the workers run.` };
    // Receivers drop an id that they know, and after a failover a new notice may have the position of a lost one.
    return send(url, body, signature(secret, `${row.id}-${row.createdAt.getTime()}`, body));
  }
}
