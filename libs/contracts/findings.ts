import { z } from 'zod';
import { Protocol, Trace } from './trace.ts';

export const Finding = z
  .object({
    rule: z.string(),
    severity: z.enum(['error', 'warning', 'info']),
    policy: z.string().optional(),
    message: z.string(),
    remedy: z.string(),
    field: z.string().optional(),
    file: z.string().optional(),
    line: z.number().int().optional(),
    example: z
      .object({ from: z.string(), to: z.string(), protocol: Protocol, port: z.number().int() })
      .optional()
      .describe('A flow that shows it, which can be traced'),
    trace: Trace.optional().describe('Of that flow, where it breaks a guarantee. Not given to a tenant'),
    fix: z.string().optional().describe('YAML that mends it'),
    suggestedPriority: z
      .number()
      .int()
      .optional()
      .describe('A free priority for the policy, where its own is at fault'),
    fingerprint: z.string().describe('The same for as long as the finding is; a waiver names it'),
    waivable: z.boolean(),
    waiver: z.object({ by: z.string(), reason: z.string() }).optional(),
  })
  .meta({ id: 'Finding' });
export type Finding = z.infer<typeof Finding>;
