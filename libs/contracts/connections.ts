import { z } from 'zod';
import { DecidingTier } from './trace.ts';

export const Ports = z
  .object({ TCP: z.string().optional(), UDP: z.string().optional(), SCTP: z.string().optional() })
  .meta({ id: 'Ports', description: 'Merged and ascending, as in "80,8000-8999"' });

export const Connection = z
  .object({
    from: z.string().describe("An endpoint's id, or an address range"),
    to: z.string(),
    ports: Ports,
    uncertain: Ports.optional(),
  })
  .meta({ id: 'Connection' });
export type Connection = z.infer<typeof Connection>;

export const Decision = z
  .object({
    direction: z.enum(['egress', 'ingress']),
    tier: DecidingTier,
    outcome: z.enum(['allow', 'deny', 'implicit-deny']),
    policy: z.string().optional().describe("Absent for the default allow, and for another tenant's NetworkPolicy"),
    rule: z.string().optional(),
    ruleIndex: z.number().int().optional(),
    priority: z.number().int().optional(),
    moreRules: z
      .int()
      .optional()
      .describe('On the 20th deciding rule of one policy: how many more it has, which are not listed'),
  })
  .meta({ id: 'Decision', description: 'What settled one side of a connection' });
export type Decision = z.infer<typeof Decision>;
