import { z } from 'zod';
import { withoutDnsName } from '#engine';
import { Connection } from './connections.ts';
import { Grant } from './grants.ts';
import { Name, Timestamp } from './names.ts';
import { PageQuery, searchIn } from './paging.ts';
import { AtRevision } from './revisions.ts';
import { Direction, EndpointName, Flow, Trace } from './trace.ts';

export const Ask = z
  .strictObject({
    ...Flow.shape,
    from: EndpointName.describe('namespace/workload, or a CIDR outside the cluster'),
    to: EndpointName.overwrite(withoutDnsName).describe(
      'As `from`, or a Service: service:NAMESPACE/NAME, or its DNS name',
    ),
  })
  .meta({ id: 'Ask' });
export type Ask = z.infer<typeof Ask>;

const BlockingRule = z.object({ policy: z.string().optional(), rule: z.string().optional() });

const AccessSide = z
  .object({
    direction: Direction,
    namespace: z.string(),
    workload: z.string(),
    tenant: z.string().optional().describe('Who approves this side. Without one, an admin or reviewer does'),
    isolates: z
      .boolean()
      .optional()
      .describe("It is the workload's first policy this way, so more is written to keep what was open"),
    yaml: z.string().optional().describe('Shown only to those who may read the labels of both ends'),
  })
  .meta({ id: 'AccessSide' });

export const AccessPlan = z
  .object({
    answer: z.enum(['allowed', 'needs-admin', 'change']),
    revision: z.number().int(),
    trace: Trace.describe('As things stand'),
    blockedBy: BlockingRule.optional().describe('The admin rule that no NetworkPolicy can get past'),
    grant: z.number().int().optional().describe('The grant in force for just this flow, which may have an end date'),
    sides: z.array(AccessSide),
    exact: z.boolean().describe('Proved: nothing opens but what was asked for, and nothing closes'),
    alsoOpens: z.array(Connection).describe('At most 200; for a tenant, those with an end in its namespaces'),
    closes: z.array(Connection).describe('What was open and cannot be kept; cut down in the same way'),
  })
  .meta({ id: 'AccessPlan' });
export type AccessPlan = z.infer<typeof AccessPlan>;

const Words = z.string().trim().max(2000);

export const NewAccessRequest = z
  .strictObject({
    ...Ask.shape,
    reason: Words.min(1, 'Must not be empty'),
    until: Timestamp.optional().describe('When the access ends, with nobody acting'),
  })
  .meta({ id: 'NewAccessRequest' });
export type NewAccessRequest = z.infer<typeof NewAccessRequest>;

export const AccessRequest = z
  .object({
    id: z.number().int(),
    cluster: z.string(),
    requester: z.string(),
    ...Flow.shape,
    reason: z.string(),
    until: Timestamp.optional(),
    status: z
      .enum(['in-review', 'blocked', 'with-admins', 'granted', 'revoked', 'declined', 'withdrawn'])
      .describe('`revoked`: it was granted, and has ended or is denied again. Its `grant` says which'),
    made: z.boolean().describe("By the caller or one of its tenants' members. Otherwise it was received"),
    change: z.number().int().optional().describe('The change that grants it'),
    grant: Grant.optional().describe('What it has become, once granted'),
    blockedBy: BlockingRule.optional(),
    answer: z
      .object({ by: z.string(), text: z.string() })
      .optional()
      .describe('Who declined, withdrew or, among the admins, granted it, and why'),
    expired: z.literal(true).optional().describe('It was withdrawn because its end date came before an answer'),
    sentBack: z
      .array(z.object({ by: z.string(), text: z.string() }))
      .readonly()
      .optional()
      .describe('What reviewers want changed before they approve it'),
    createdAt: Timestamp,
  })
  .meta({ id: 'AccessRequest' });
export type AccessRequest = z.infer<typeof AccessRequest>;

export const AccessOutcome = z
  .object({
    plan: AccessPlan,
    request: AccessRequest.optional().describe('Absent if the flow is already allowed'),
    alreadyAsked: z
      .literal(true)
      .optional()
      .describe('`request` is an earlier one for this flow, which is still open. Nothing was stored'),
  })
  .meta({ id: 'AccessOutcome' });
export type AccessOutcome = z.infer<typeof AccessOutcome>;

export const AccessAnswer = z
  .strictObject({ outcome: z.enum(['granted', 'declined', 'withdrawn']), comment: Words.optional() })
  .meta({ id: 'AccessAnswer' });
export type AccessAnswer = z.infer<typeof AccessAnswer>;

export const TemplateQuery = z.object({ namespace: Name, ...AtRevision.shape });
export type TemplateQuery = z.infer<typeof TemplateQuery>;

export const Templates = z
  .object({
    items: z.array(
      z
        .object({ name: z.string(), title: z.string(), description: z.string(), yaml: z.string() })
        .meta({ id: 'Template' }),
    ),
  })
  .meta({ id: 'Templates' });
export type Templates = z.infer<typeof Templates>;

export const AccessRequestQuery = PageQuery.extend({
  search: searchIn('their ends, requester or reason'),
  tenant: Name.optional().describe("Only those with an end in this tenant's namespaces"),
});
export type AccessRequestQuery = z.infer<typeof AccessRequestQuery>;
