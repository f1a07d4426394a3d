import { Refusal } from './refusal.ts';

export const NOTICE_TYPES = [
  'change.needs-review',
  'change.blocked',
  'change.changes-requested',
  'change.merged',
  'change.rejected',
  'change.failed',
  'promotion.stopped',
  'promotion.completed',
  'request.needs-admin',
  'grant.ending',
  'grant.extension-asked',
  'grant.ended',
  'export.failed',
  'drift.began',
  'drift.ended',
  'guarantee.breached',
  'guarantee.restored',
  'guarantee.lapsed',
  'revision.flagged',
] as const;
export type NoticeType = (typeof NOTICE_TYPES)[number];

/** Signed JSON for a program, or a message for the people in a chat. */
export const WEBHOOK_FORMATS = ['standard', 'slack', 'teams'] as const;
export type WebhookFormat = (typeof WEBHOOK_FORMATS)[number];

export interface WebhookSettings {
  readonly format: WebhookFormat;
  /** The blob that holds the address, whose path is itself a secret at many chat services. */
  readonly address: string;
  readonly origin: string;
  /** The environment variable that holds the signing secret. Only the standard format is signed. */
  readonly secretVariable: string;
  readonly types: readonly NoticeType[];
  /** Empty for every cluster. */
  readonly clusters: readonly string[];
}

export type WebhookEvent = { readonly webhook: string } & (
  | ({ readonly type: 'WebhookCreated' } & WebhookSettings)
  | { readonly type: 'WebhookPinged' }
  | { readonly type: 'WebhookDeleted' }
);

export const webhooks = {
  name: 'webhook',
  initial: { exists: false },
  evolve: (_: { exists: boolean }, event: WebhookEvent) => ({ exists: event.type !== 'WebhookDeleted' }),
};

export function unknownWebhook(name: string): Refusal {
  return new Refusal(
    'not-found',
    'unknown-webhook',
    `There is no webhook named ${name}.`,
    'Check the name with `tierline webhook list`.',
  );
}

export function createWebhook(
  { exists }: { exists: boolean },
  webhook: string,
  settings: WebhookSettings,
): WebhookEvent[] {
  if (!exists) return [{ type: 'WebhookCreated', webhook, ...settings }];
  throw new Refusal(
    'conflict',
    'webhook-exists',
    `There is already a webhook named ${webhook}.`,
    'Choose another name, or delete that one first.',
  );
}

export function pingWebhook({ exists }: { exists: boolean }, webhook: string): WebhookEvent[] {
  if (!exists) throw unknownWebhook(webhook);
  return [{ type: 'WebhookPinged', webhook }];
}

export function deleteWebhook({ exists }: { exists: boolean }, webhook: string): WebhookEvent[] {
  if (!exists) throw unknownWebhook(webhook);
  return [{ type: 'WebhookDeleted', webhook }];
}

/** With no `failure`, the notice was delivered. */
export interface DeliveryOutcome {
  readonly failure?: string;
  /** The receiver wants no more notices. It is owed none until it takes a ping. */
  readonly gone?: true;
  /** The receiver asked to be left alone until then. */
  readonly pausedUntil?: string;
}

/** An attempt with a `failure` and no `retryAt` was the last. */
export interface WebhookAttempted extends DeliveryOutcome {
  readonly type: 'WebhookAttempted';
  readonly webhook: string;
  readonly delivery: string;
  readonly attempt: number;
  readonly retryAt?: string;
}

export const webhookDeliveries = {
  name: 'webhook-delivery',
  initial: { attempts: 0 },
  evolve: (_: { attempts: number }, event: WebhookAttempted) => ({ attempts: event.attempt }),
};

/** Nearly a day in all. */
const RETRY_DELAYS_S = [1, 10, 60, 300, 1800, 7200, 21_600, 43_200];
const LONGEST_PAUSE_S = 43_200;

export function recordAttempt(
  { attempts }: { attempts: number },
  outcome: Omit<WebhookAttempted, 'type' | 'retryAt'>,
  now: Date,
): WebhookAttempted[] {
  if (outcome.attempt !== attempts + 1) return [];
  const after = (seconds: number): string => new Date(now.getTime() + seconds * 1000).toISOString();
  const asked = outcome.pausedUntil === undefined ? 0 : (Date.parse(outcome.pausedUntil) - now.getTime()) / 1000;
  const pause = Math.min(asked, LONGEST_PAUSE_S);
  const delay = outcome.failure === undefined || outcome.gone ? undefined : RETRY_DELAYS_S[attempts];
  const retryAt = delay === undefined ? undefined : after(Math.max(delay, pause));
  return [{ type: 'WebhookAttempted', ...outcome, pausedUntil: pause > 0 ? after(pause) : undefined, retryAt }];
}
