import { z } from 'zod';
import { ApprovalRequirement } from './changes.ts';
import { Connection } from './connections.ts';
import { Name, Timestamp } from './names.ts';
import { PageQuery, searchIn } from './paging.ts';
import { Flow } from './trace.ts';

const Words = z.string().trim().max(2000);
const Users = z.array(z.string()).readonly();

export const GrantAction = z
  .enum(['revoke', 'extend', 'approve-extension', 'decline-extension', 'withdraw-extension'])
  .meta({ id: 'GrantAction' });
export type GrantAction = z.infer<typeof GrantAction>;

export const Grant = z
  .object({
    id: z.number().int().describe('That of its access request, if it has one'),
    cluster: z.string(),
    kind: z
      .enum(['written', 'exception', 'change'])
      .describe('Tierline wrote its policies, an admin made an exception for it, or it is a change that expires'),
    title: z.string(),
    flow: Flow.optional().describe('Absent from a change that expires'),
    holder: z.string(),
    reason: z.string(),
    status: z
      .enum(['in-force', 'cut-off', 'expired', 'revoked'])
      .describe('`cut-off`: it has not ended, but a later policy denies its flow'),
    until: Timestamp.optional().describe('Absent if it is for good'),
    endsSoon: z.literal(true).optional().describe('It is time to ask for an extension, if it is still needed'),
    endFailure: z
      .string()
      .optional()
      .describe('Why its end, which is due, could not be evaluated. That is tried every hour, and by revoking it'),
    grantedAt: Timestamp,
    approvers: Users,
    extendedBy: Users.optional().describe('Who approved its present end, if that is later than the first'),
    change: z.number().int().optional().describe('The change that made it'),
    extension: z
      .object({
        number: z.number().int(),
        by: z.string(),
        until: Timestamp.optional().describe('Absent if it is to be for good'),
        reason: z.string(),
        needs: z.array(ApprovalRequirement),
        approvers: Users,
      })
      .optional()
      .describe('One that awaits an answer'),
    ended: z
      .object({
        by: z.string(),
        at: Timestamp,
        reason: z.string(),
        change: z.number().int().optional().describe('The change that removed it. Absent if nothing was left'),
      })
      .optional(),
    actions: z.array(GrantAction).describe('What the caller may do with it now'),
  })
  .meta({ id: 'Grant' });
export type Grant = z.infer<typeof Grant>;

export const GrantEnding = z
  .object({
    closes: z.array(Connection).describe('Beside its flow. At most 200; for a tenant, those with an end of its own'),
    opens: z.array(Connection).describe('Cut down in the same way'),
    total: z.object({ closes: z.number().int(), opens: z.number().int() }),
    cutsOthers: z.boolean().describe('It also closes connections that the caller may not see'),
    staysOpen: z.boolean().describe('Another policy or grant would still allow its flow'),
    edited: z
      .array(z.string())
      .describe('Policies that have been edited since. Those edits stay, unless they touched what the grant added'),
  })
  .meta({ id: 'GrantEnding', description: 'What its end would do, as the cluster stands' });
export type GrantEnding = z.infer<typeof GrantEnding>;

export const GrantDetails = Grant.extend({
  ending: GrantEnding.optional().describe('Absent once it has ended'),
  history: z.array(
    z.object({
      kind: z.enum([
        'granted',
        'carried',
        'inherited',
        'extension-asked',
        'extension-approved',
        'extension-declined',
        'extension-withdrawn',
        'extended',
        'reminded',
        'end-failed',
        'expired',
        'revoked',
      ]),
      by: z.string(),
      at: Timestamp,
      until: Timestamp.optional(),
      change: z.number().int().optional(),
      text: z.string().optional(),
    }),
  ),
}).meta({ id: 'GrantDetails' });
export type GrantDetails = z.infer<typeof GrantDetails>;

export const GrantQuery = PageQuery.extend({
  search: searchIn('their title, ends, holder or approvers'),
  ended: z.stringbool().optional().describe('Only those that have ended, or only those that have not'),
  soon: z.stringbool().optional().describe('Only those that end soon, or whose extension awaits an answer'),
  tenant: Name.optional(),
  namespace: Name.optional(),
});
export type GrantQuery = z.infer<typeof GrantQuery>;

export const Revoking = z.strictObject({ reason: Words.optional() }).meta({ id: 'Revoking' });
export type Revoking = z.infer<typeof Revoking>;

export const Extending = z
  .strictObject({ until: Timestamp.nullable().describe('Null to keep it for good'), reason: Words.optional() })
  .meta({ id: 'Extending' });
export type Extending = z.infer<typeof Extending>;

export const ExtensionAnswer = z
  .strictObject({
    outcome: z.enum(['granted', 'declined', 'withdrawn']),
    comment: Words.optional(),
    number: z.number().int().optional().describe('The extension that you were shown; refused if there is another'),
  })
  .meta({ id: 'ExtensionAnswer' });
export type ExtensionAnswer = z.infer<typeof ExtensionAnswer>;
