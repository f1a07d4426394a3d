import { z } from 'zod';
import { Ports } from './connections.ts';
import { Enforcement } from './enforcement.ts';
import { ChangeExport, HeldBack } from './exports.ts';
import { Finding } from './findings.ts';
import { Impact } from './impact.ts';
import { Name, Timestamp } from './names.ts';
import { PolicyOwner } from './owners.ts';
import { pageOf, PageQuery, searchIn } from './paging.ts';

export const ChangeStatus = z
  .enum(['evaluating', 'blocked', 'in-review', 'approved', 'merged', 'rejected', 'withdrawn'])
  .meta({ id: 'ChangeStatus' });
export type ChangeStatus = z.infer<typeof ChangeStatus>;

/** Each is also the last part of its route, `POST /changes/{id}/...`. */
export const ChangeAction = z
  .enum([
    'approve',
    'request-changes',
    'reject',
    'withdraw',
    'comment',
    'waive',
    'emergency-merge',
    'emergency-review',
    'revise',
    'revert',
    'evaluate',
  ])
  .meta({ id: 'ChangeAction' });
export type ChangeAction = z.infer<typeof ChangeAction>;

export const SourceText = z.strictObject({ name: z.string().min(1).max(1000), content: z.string() });

export const PolicyEdit = z
  .object({
    policy: z.string(),
    action: z.enum(['create', 'update', 'delete']),
    before: z.string().optional().describe('Canonical YAML; absent for a new policy'),
    after: z.string().optional().describe('Canonical YAML; absent for a deleted or unreadable policy'),
    handover: z
      .object({ from: PolicyOwner.optional(), to: PolicyOwner.optional() })
      .optional()
      .describe('It is taken over `from` its owner, or handed back `to` one'),
  })
  .meta({ id: 'PolicyEdit' });
export type PolicyEdit = z.infer<typeof PolicyEdit>;

export const UpkeepEdit = PolicyEdit.extend({
  grant: z
    .number()
    .int()
    .optional()
    .describe("The grant that it keeps working. Without one, the policy keeps a workload's earlier connections open"),
}).meta({
  id: 'UpkeepEdit',
  description: 'An edit that Tierline adds to a change, for the sake of the grants in force',
});
export type UpkeepEdit = z.infer<typeof UpkeepEdit>;

export const ApprovalRequirement = z
  .object({
    kind: z
      .enum(['platform', 'tenant', 'outside', 'group'])
      .describe(
        "A member counts towards their tenant's. An admin or reviewer counts towards all but a rule's tenant or group",
      ),
    tenant: Name.optional(),
    group: z.string().optional(),
    rule: z.string().optional().describe('The approval rule that asks for it'),
    reason: z.string().optional().describe("The rule's own"),
    standsIn: z
      .enum(['unnamed', 'future', 'too-many', 'no-members'])
      .optional()
      .describe('Why admins and reviewers answer for the tenants that the rule is about'),
    openings: z
      .array(z.object({ from: z.string().optional(), to: z.string().optional(), ports: Ports }))
      .readonly()
      .optional()
      .describe('What made the rule ask, by namespace. An end that is not confined by name is absent'),
    moreOpenings: z.boolean().optional(),
    tooFew: z.boolean().optional().describe('The group has too few users who could approve. Not given in lists'),
    yours: z.boolean().optional().describe('Given with a rule: whether it asks the caller'),
    later: z.boolean().optional().describe('It opens the outside only for workloads that are not deployed yet'),
    afterGrants: z.boolean().optional().describe('It is needed only for what opens once a grant has ended'),
    count: z.number().int(),
    missing: z.number().int().describe('How many of them are still to come'),
  })
  .meta({ id: 'Need' });
export type ApprovalRequirement = z.infer<typeof ApprovalRequirement>;

export const Rival = z
  .object({ change: z.number().int(), title: z.string(), priority: z.number().int() })
  .meta({ id: 'Rival', description: 'Another open change that wants the same priority, or one too close to it' });
export type Rival = z.infer<typeof Rival>;

export const Delivery = z
  .object({
    state: z.enum([
      'pending',
      'awaiting-merge',
      'export-failing',
      'exported',
      'enforced',
      'present',
      'failed',
      'drifted',
      'superseded',
      'stale',
    ]),
    detail: z.string().optional(),
    heldBack: HeldBack.optional(),
    export: ChangeExport.optional().describe('Absent when the cluster exports to no repository'),
    enforcement: Enforcement.optional().describe('Absent until an agent has reported'),
  })
  .meta({ id: 'Delivery', description: 'How far a merged change has come on its way to the network' });
export type Delivery = z.infer<typeof Delivery>;

export const Activity = z
  .object({
    kind: z.enum([
      'submitted',
      'revised',
      'commented',
      'approved',
      'changes-requested',
      'approvals-dismissed',
      'waived',
      'objections-lapsed',
      'waivers-lapsed',
      'emergency-declared',
      'emergency-lapsed',
      'emergency-reviewed',
      'rejected',
      'withdrawn',
      'merged',
      'expired',
      'evaluation-requested',
    ]),
    by: z.string(),
    at: Timestamp,
    text: z.string().optional(),
  })
  .meta({ id: 'Activity' });
export type Activity = z.infer<typeof Activity>;

const Remark = z.object({ by: z.string(), text: z.string() });

const summary = {
  id: z.number().int(),
  cluster: Name,
  view: z
    .enum(['whole', 'part', 'affected'])
    .describe(
      "`part`: you have a say in it, but it edits what is not yours, and that is left out. `affected`: it is someone else's, and closes connections of yours",
    ),
  title: z.string(),
  author: z.string(),
  status: ChangeStatus,
  stale: z.boolean().describe('Its basis has changed, and the change is being evaluated again'),
  version: z.number().int().describe('1 as submitted, and one more each time it is revised'),
  digest: z
    .string()
    .optional()
    .describe(
      'Names what you are shown: the content, potential, needs and findings. Send it back to approve exactly that',
    ),
  evaluatedAt: z.number().int().optional().describe('The revision that the impact and findings hold for'),
  policies: z.array(z.string()),
  counts: z.object({ opened: z.number(), closed: z.number() }).optional().describe('Given only with the whole view'),
  beyondToday: z
    .object({ opened: z.number(), closed: z.number() })
    .optional()
    .describe('How many entries of its potential the connections in `counts` do not show in full'),
  findings: z.array(Finding).describe('In a list, only the five gravest, unless `allFindings` is asked for'),
  findingCounts: z
    .object({ error: z.number().int(), warning: z.number().int(), info: z.number().int() })
    .describe('Of all that are not waived, listed or not'),
  conflicts: z.array(z.string()).describe('Policies that someone else has edited since the change was proposed'),
  failure: z.string().optional().describe('Why it could not be evaluated'),
  remedy: z.string().optional().describe('What to do about the `failure`'),
  needs: z.array(ApprovalRequirement),
  approvals: z.array(
    z.object({
      by: z.string(),
      related: z.boolean().describe("The approver issued an author's token, or an author issued theirs"),
    }),
  ),
  objections: z.array(Remark).describe('Requests for changes that still stand'),
  emergency: Remark.extend({ review: Remark.optional() }).optional().describe('Flagged until it has a `review`'),
  mergedAs: z.number().int().optional().describe('The revision that it made'),
  delivery: Delivery.nullable().describe('Null until it is merged'),
  expiresAt: Timestamp.optional(),
  reverts: z.number().int().optional(),
  ends: z.number().int().optional().describe('The grant that it ended, on the approval that the grant had'),
  expiryRevert: z.number().int().optional().describe('The revert that was submitted when it expired'),
  actions: z.array(ChangeAction).describe('What the caller may do with it now'),
  createdAt: Timestamp,
  updatedAt: Timestamp,
};

export const ChangeSummary = z.object(summary).meta({ id: 'ChangeSummary' });
export type ChangeSummary = z.infer<typeof ChangeSummary>;
export const ChangePage = pageOf(ChangeSummary);

const Kept = z
  .array(z.string())
  .readonly()
  .meta({ id: 'KeptPolicies', description: 'The policies that `prune` would delete' });

export const RelatedChange = z
  .object({
    relation: z
      .enum(['revert', 'conflict', 'overwritten'])
      .describe('It reverts this one, or made the edit that this one conflicts with or replaces'),
    change: z.number().int(),
    title: z.string(),
    status: ChangeStatus,
  })
  .meta({ id: 'RelatedChange' });
export type RelatedChange = z.infer<typeof RelatedChange>;

export const Change = z
  .object({
    ...summary,
    description: z.string(),
    impact: Impact.describe('Empty while the status is `evaluating`'),
    edits: z.array(PolicyEdit),
    upkeep: z.array(UpkeepEdit).describe('They merge with it, and its impact includes them'),
    grant: z
      .object({ id: z.number().int(), until: Timestamp.optional(), ended: z.boolean() })
      .optional()
      .describe('The grant that it made. An extension moves that end, and not `expiresAt`'),
    files: z
      .array(SourceText)
      .describe("As submitted; findings' lines refer to them. Empty unless you may read all that is in them"),
    rivals: z.array(Rival),
    overwrites: z
      .array(z.string())
      .describe('Policies in which it replaces an edit that merged after its author began'),
    related: z.array(RelatedChange),
    promotedFrom: z
      .object({ change: z.number().int(), cluster: Name })
      .optional()
      .describe('The change that it carries from another cluster, if you may see that'),
    requests: z.array(z.number().int()).describe('The access requests that it answers'),
    lastSeen: z.number().int().optional().describe('The last version that you wrote, reviewed or commented on'),
    activity: z.array(Activity),
    kept: Kept.optional().describe(
      'Only in the answer to a submission or revision of files, and only if there are any',
    ),
  })
  .meta({ id: 'Change' });
export type Change = z.infer<typeof Change>;

export const DryRun = z
  .object({
    revision: z.number().int(),
    blocked: z.boolean(),
    edits: z.array(PolicyEdit).describe('Empty when the files say what the cluster already has'),
    upkeep: z.array(UpkeepEdit),
    findings: z.array(Finding),
    conflicts: z.array(z.string()),
    impact: Impact,
    needs: z.array(ApprovalRequirement),
    rivals: z.array(Rival),
    kept: Kept,
  })
  .meta({ id: 'DryRun' });
export type DryRun = z.infer<typeof DryRun>;

export const ChangeQuery = PageQuery.extend({
  search: searchIn('their title or author; or with this number, or in this namespace'),
  waiting: z.enum(['me', 'others']).optional().describe('Only open and flagged ones, by whom they wait for'),
  status: z.enum([...ChangeStatus.options, 'open']).optional(),
  author: z.string().max(128).optional(),
  flagged: z.stringbool().optional().describe('Only emergency merges that nobody has reviewed yet'),
  allFindings: z.stringbool().optional().describe('Give every finding of each change, which can be thousands'),
});
export type ChangeQuery = z.infer<typeof ChangeQuery>;
