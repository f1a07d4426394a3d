// How a revision stands: its findings, its guarantees, and a tenant's part of it.
import { z } from 'zod';
import { Guarantee } from '#checks/schema';
import { caveats } from './caveats.ts';
import { RevisionNumber } from './change-requests.ts';
import { Finding } from './findings.ts';
import { Exposure, Search } from './matrix.ts';
import { Name } from './names.ts';
import { pageOf, PageQuery, searchIn } from './paging.ts';
import { Example } from './potential.ts';
import { AtRevisionOrLive } from './revisions.ts';
import { Direction, Tier, Trace } from './trace.ts';

const Count = z.number().int();

export const FindingQuery = PageQuery.extend({
  search: searchIn('their policy, check or message'),
  ...AtRevisionOrLive.shape,
  before: RevisionNumber.optional().describe('Only what is new since this revision'),
  severity: Finding.shape.severity.optional(),
  rule: z.string().max(100).optional(),
  policy: z.string().max(400).optional(),
});
export type FindingQuery = z.infer<typeof FindingQuery>;
export const FindingPage = z
  .object({ items: z.array(Finding), nextCursor: z.string().optional(), caveats })
  .meta({ id: 'FindingPage' });
export type FindingPage = z.infer<typeof FindingPage>;

export const GuaranteeOutcome = z.object({
  status: z.enum(['holds', 'broken', 'uncertain', 'empty']).describe('`empty`: it speaks of no flow at all'),
  pairs: Count.describe('How many pairs of endpoints go against it'),
  reason: z.string().optional().describe('Why it is empty, or could not be proved for any pod'),
  via: z.string().optional().describe('The Route or Service that lets outside addresses in'),
  trace: Trace.optional().describe('Of one flow that goes against it'),
  example: Example.optional().describe(
    "For `anyPod`: a flow of pods that could exist, where none of today's surely goes against it. A member is given `{}` for a pod outside its tenant's namespaces",
  ),
});

export const GuaranteeStatus = z
  .object({
    name: Name,
    tenant: Name.optional().describe("Absent for the cluster's own"),
    guarantee: Guarantee as z.ZodType<Guarantee>,
    words: z.string().describe('The promise, as a sentence'),
    ...GuaranteeOutcome.shape,
    live: GuaranteeOutcome.optional().describe('On the live policies, where that differs from the merged ones'),
    caveats,
  })
  .meta({ id: 'GuaranteeStatus' });
export type GuaranteeStatus = z.infer<typeof GuaranteeStatus>;
export const GuaranteePage = pageOf(GuaranteeStatus);

export const GuaranteeQuery = PageQuery.extend({
  search: searchIn('their name or tenant'),
  clusterWide: z.stringbool().optional().describe('Only those of no tenant'),
  worstFirst: z.stringbool().optional().describe('Begin with those that are broken, as merged or live'),
  ...AtRevisionOrLive.shape,
  tenant: Name.optional(),
  name: Name.optional(),
});
export type GuaranteeQuery = z.infer<typeof GuaranteeQuery>;

const GuaranteeCounts = z.object({ holds: Count, broken: Count, uncertain: Count, empty: Count });

export const Overview = z
  .object({
    revision: Count,
    workloads: Count,
    policies: z.object({ admin: Count, network: Count, baseline: Count, firewall: Count }),
    findings: z.object({ error: Count, warning: Count, info: Count }),
    findingsByCheck: z
      .array(
        z.object({
          severity: Finding.shape.severity,
          rule: z.string(),
          reports: z.string().describe('What the check finds'),
          count: Count,
        }),
      )
      .describe('In the order of the findings, the gravest first'),
    guarantees: GuaranteeCounts,
    liveGuarantees: GuaranteeCounts.optional().describe('On the live policies, where an agent has reported'),
    caveats,
  })
  .meta({ id: 'Overview', description: 'A tenant is given the counts of its own' });
export type Overview = z.infer<typeof Overview>;

export const TeamQuery = AtRevisionOrLive.extend({
  search: Search,
  limit: z.coerce.number().int().min(1).max(1000).default(200).describe('Of workloads'),
});
export type TeamQuery = z.infer<typeof TeamQuery>;

const TeamWorkload = z
  .object({
    id: z.string(),
    kind: z.string(),
    pods: Count,
    isolated: z.array(Direction).describe('The directions in which a NetworkPolicy selects it'),
    exposure: z
      .enum(['internet', 'private-network', 'other-namespaces', 'team', 'none'])
      .describe('The widest circle from which something reaches it, or may. Nodes do not count'),
    reachedBy: z.object({ team: Count, others: Count }).describe('How many workloads'),
    outside: z.array(Exposure).readonly(),
  })
  .meta({ id: 'TeamWorkload' });

export const Team = z
  .object({
    revision: Count,
    tenant: Name,
    namespaces: z.array(Name).readonly(),
    workloads: z.array(TeamWorkload),
    totalWorkloads: Count.describe('All that match the search'),
    policies: z.array(z.string()).describe('The ids of its NetworkPolicies. The board has them in words'),
    adminRules: z
      .array(
        z.object({
          policy: z.string(),
          rule: z.string(),
          tier: Tier,
          direction: Direction,
          action: z.enum(['Allow', 'Deny', 'Pass']),
        }),
      )
      .describe('Those that decide some flow of its workloads, in the order of evaluation'),
    caveats,
  })
  .meta({ id: 'Team' });
export type Team = z.infer<typeof Team>;
