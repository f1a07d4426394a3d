import { z } from 'zod';
import { NOTICE_TYPES, WEBHOOK_FORMATS } from '#domain';
import { Name, Timestamp } from './names.ts';

const NoticeType = z.enum(NOTICE_TYPES).meta({ id: 'NoticeType' });
const WebhookFormat = z
  .enum(WEBHOOK_FORMATS)
  .describe("Signed JSON, a message for Slack's incoming webhooks, or an Adaptive Card for a workflow of Teams")
  .meta({ id: 'WebhookFormat' });

const Address = z
  .url({ protocol: /^https?$/, error: 'Must be an http or https URL', abort: true })
  .max(2000)
  .refine((text) => !new URL(text).username && !new URL(text).password, 'Must not hold a user name or password');

export const NewWebhook = z
  .strictObject({
    name: Name,
    url: Address,
    format: WebhookFormat.default('standard'),
    secretVariable: z
      .string()
      .regex(
        /^TIERLINE_WEBHOOK_SECRET(_[A-Z0-9_]+)?$/,
        'Must be TIERLINE_WEBHOOK_SECRET or TIERLINE_WEBHOOK_SECRET_NAME',
      )
      .default('TIERLINE_WEBHOOK_SECRET')
      .describe("The variable in the server's environment that holds the signing secret of the standard format"),
    types: z
      .array(NoticeType)
      .min(1)
      .default(NOTICE_TYPES.filter((type) => /^(change|request|export)\./.test(type)))
      .describe('Those about drift, guarantees and flagged revisions are sent only if they are named'),
    clusters: z.array(Name).max(1000).default([]).describe('Empty for every cluster'),
  })
  .meta({ id: 'NewWebhook' });
export type NewWebhook = z.infer<typeof NewWebhook>;

export const Webhook = z
  .object({
    name: Name,
    origin: z.string().describe('The rest of the address is never shown'),
    format: WebhookFormat,
    secretVariable: z.string(),
    types: z.array(NoticeType),
    clusters: z.array(Name),
    goneAt: Timestamp.optional().describe('When the receiver answered 410. It is sent nothing until it takes a ping'),
  })
  .meta({ id: 'Webhook' });
export type Webhook = z.infer<typeof Webhook>;

export const WebhookDelivery = z
  .object({
    id: z.string(),
    type: z.string(),
    status: z.enum(['pending', 'delivered', 'failed']),
    attempts: z.number().int(),
    failure: z.string().optional().describe('Why the last attempt failed'),
    createdAt: Timestamp,
    nextAttemptAt: Timestamp.optional(),
  })
  .meta({ id: 'WebhookDelivery' });
export type WebhookDelivery = z.infer<typeof WebhookDelivery>;
