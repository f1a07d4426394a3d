import { z } from 'zod';
import { Connection } from './connections.ts';
import { Finding } from './findings.ts';
import { Break } from './impact.ts';
import { Name, Timestamp } from './names.ts';
import { PolicyOwner } from './owners.ts';
import { pageOf, PageQuery } from './paging.ts';
import { Potential } from './potential.ts';

export const Promoting = z.strictObject({ to: Name.describe('The cluster to carry it to') }).meta({ id: 'Promoting' });
export type Promoting = z.infer<typeof Promoting>;

export const PromotionStep = z
  .object({
    cluster: Name,
    change: z.number().int().optional().describe('Absent until one is opened, and where none was needed'),
    state: z.enum([
      'ahead',
      'in-review',
      'on-its-way',
      'in-force',
      'delivered',
      'soaking',
      'queued',
      'blocked',
      'conflict',
      'rejected',
      'withdrawn',
      'failed',
      'drifted',
      'reverted',
      'refused',
    ]),
    soaksUntil: Timestamp.optional(),
    detail: z.string().optional().describe('What it waits for here, or why it stopped'),
  })
  .meta({ id: 'PromotionStep' });
export type PromotionStep = z.infer<typeof PromotionStep>;

const PromotionStatus = z
  .enum(['under-way', 'stopped', 'completed', 'cancelled', 'left-order', 'by-hand'])
  .meta({ id: 'PromotionStatus' });
export type PromotionStatus = z.infer<typeof PromotionStatus>;

export const Promotion = z
  .object({
    change: z.number().int().describe('The first of its changes that you may see. Any of them names it'),
    title: z.string(),
    status: PromotionStatus.optional().describe('Absent while it stands in a cluster where you cannot see it'),
    detail: z.string().optional().describe('Where it stands, and what can be done'),
    steps: z.array(PromotionStep),
    actions: z.array(z.enum(['resume', 'cancel'])),
  })
  .meta({ id: 'Promotion', description: "A change's way through the clusters, as far as you may see it" });
export type Promotion = z.infer<typeof Promotion>;
export const PromotionPage = pageOf(Promotion);

const Search = z.string().trim().max(200).optional();

export const PromotionQuery = PageQuery.extend({
  status: PromotionStatus.optional(),
  cluster: Name.optional().describe('Only those that have a change in this cluster'),
  search: Search.describe("A change's number, or a part of its title or of a namespace that it edits"),
});
export type PromotionQuery = z.infer<typeof PromotionQuery>;

export const Effects = z
  .object({
    opened: z.array(Connection),
    closed: z.array(Connection),
    potential: Potential,
    findings: z.array(Finding),
    breaks: z.array(Break),
  })
  .meta({ id: 'Effects', description: 'What a change does in one cluster and not in another' });
export type Effects = z.infer<typeof Effects>;

export const PromotionComparison = z
  .object({
    here: Effects,
    there: Effects,
    byNamespace: z.boolean().describe('There are too many connections to list, so their ends are namespaces'),
    incomplete: z
      .boolean()
      .describe('A list that was compared is cut short or missing, so a difference may be missing or false'),
  })
  .meta({ id: 'PromotionComparison' });
export type PromotionComparison = z.infer<typeof PromotionComparison>;

export const ChangePromotion = z
  .object({
    promotion: Promotion.optional().describe('Absent if it has gone nowhere, and is in no order'),
    targets: z.array(Name).describe('The clusters that you may promote it to, those of its order first'),
    source: z
      .object({
        change: z.number().int(),
        cluster: Name,
        revertedBy: z.number().int().optional(),
        editedSince: z.array(z.string()).describe('Its policies that have been edited again there'),
        comparison: PromotionComparison.optional().describe('Absent while this change has no impact'),
      })
      .optional()
      .describe('The change that it was promoted from, if you may see that'),
  })
  .meta({ id: 'ChangePromotion' });
export type ChangePromotion = z.infer<typeof ChangePromotion>;

export const DifferenceQuery = PageQuery.extend({
  clusters: z.string().max(2000).optional().describe('Names with commas between them; by default, all that you see'),
  search: Search.describe("A part of a policy's id"),
});
export type DifferenceQuery = z.infer<typeof DifferenceQuery>;

export const PolicyDifference = z
  .object({
    policy: z.string(),
    clusters: z.array(
      z.object({
        cluster: Name,
        variant: z.number().int().optional().describe('The same where the policy is; absent where there is none'),
        owner: PolicyOwner.optional().describe("Given where it is not Tierline's"),
      }),
    ),
  })
  .meta({ id: 'PolicyDifference', description: 'A merged policy that is not the same in all the clusters' });
export type PolicyDifference = z.infer<typeof PolicyDifference>;
export const PolicyDifferencePage = pageOf(PolicyDifference);
