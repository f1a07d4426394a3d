import { z } from 'zod';

const Zone = z.string().min(1).max(316);

export const ZoneStatus = z
  .strictObject({
    total: z.int().min(0).describe('One for each node that runs OVN-Kubernetes'),
    succeeded: z.int().min(0),
    carriedOver: z
      .int()
      .min(0)
      .describe('How many successes date from before the last edit, and have stood since. OVN does not repeat one'),
    waiting: z.array(Zone).max(10_000).describe('Zones that have not yet reported on the policy as it is now'),
    failed: z.array(z.strictObject({ zone: Zone, message: z.string().max(2000) })).max(10_000),
  })
  .meta({ id: 'ZoneStatus', description: "What an admin policy's Ready-In-Zone conditions say" });
export type ZoneStatus = z.infer<typeof ZoneStatus>;

const PolicyEnforcement = z
  .object({
    policy: z.string(),
    state: z
      .enum(['not-applied', 'waiting', 'enforced', 'present', 'removed', 'failed', 'drifted', 'superseded'])
      .describe('`waiting`: applied, but not yet confirmed by every zone. `present`: applied, and it has no status'),
    zones: ZoneStatus.optional(),
    supersededAt: z.int().optional().describe('The later revision that last edited the policy'),
  })
  .meta({ id: 'PolicyEnforcement' });

export const Enforcement = z
  .object({
    state: z
      .enum(['not-applied', 'waiting', 'enforced', 'present', 'failed', 'drifted', 'superseded'])
      .describe(
        'As last seen. `present`: the cluster is as merged, but nothing in the change has a status to prove it',
      ),
    detail: z.string().describe('The same in words, with a failing zone and its message'),
    stale: z.boolean().describe('The agent has fallen silent, so the cluster may have moved on'),
    seenAt: z.iso.datetime().optional().describe('When the agent last vouched for this'),
    policies: z.array(PolicyEnforcement).describe('Only those that the caller may see'),
  })
  .meta({ id: 'Enforcement', description: 'What the live cluster shows of a merged change' });
export type Enforcement = z.infer<typeof Enforcement>;
