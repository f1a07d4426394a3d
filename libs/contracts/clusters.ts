import { z } from 'zod';
import { CheckSettings, Guarantee } from '#checks/schema';
import { PROFILES } from '#engine';
import { parseCidr } from '#manifests';
import { inventorySchema } from '#manifests/schema';
import { ApprovalRules } from './approval-rules.ts';
import { SourceText } from './changes.ts';
import { GitTarget } from './exports.ts';
import { Name, Timestamp } from './names.ts';
import { Applier, OwnedPolicy, PolicyOwner } from './owners.ts';
import { PageQuery } from './paging.ts';
import { NamespaceMove, TenantConflict } from './tenants.ts';

const Profile = z.enum(PROFILES);
const Cidr = z.string().refine((text) => parseCidr(text) !== undefined, 'Must be a CIDR, such as 10.128.0.0/14');
const PodCidrs = z.array(Cidr).min(1).max(16);
const AppliedBy = z
  .array(Applier)
  .min(1)
  .max(20)
  .describe('The applications that apply the export. Their marks name no other owner');
const Count = z.number().int().min(1).max(10);

export const ReviewSettings = z
  .strictObject({
    platformApprovals: Count.describe('From admins and reviewers, for the admin tiers and unassigned namespaces'),
    tenantApprovals: Count.describe('For each tenant whose NetworkPolicies are edited'),
    outsideApprovals: Count.describe('From admins and reviewers, for a new connection to or from outside the cluster'),
    autoMerge: z.boolean().describe("Merge a tenant's change that has no findings and stays in its own namespaces"),
    independentApprovers: z.boolean().describe("Refuse an approver whose token's issuers also held an author's"),
    requireDigest: z.boolean().describe('Refuse an approval, waiver or emergency merge that names no `digest`'),
    autoExpire: z
      .boolean()
      .describe('Approving a change that expires also approves its revert, which merges by itself'),
  })
  .meta({ id: 'ReviewSettings' });

export const SettingsPatch = z
  .strictObject({
    profile: Profile.nullable().optional(),
    podCidrs: PodCidrs.nullable().optional(),
    checks: CheckSettings.optional().describe('Replaces the check settings as a whole'),
    review: ReviewSettings.partial().optional(),
    approvalRules: ApprovalRules.nullable().optional().describe('Replaces the approval rules as a whole'),
    git: GitTarget.nullable().optional(),
    appliedBy: AppliedBy.nullable().optional(),
  })
  .meta({ id: 'SettingsPatch', description: 'What is left out stays, and null clears a field' });
export type SettingsPatch = z.infer<typeof SettingsPatch>;

export const NewCluster = SettingsPatch.extend({ name: Name }).meta({ id: 'NewCluster' });
export type NewCluster = z.infer<typeof NewCluster>;

export const Cluster = z
  .object({
    name: Name,
    revision: z.number().int(),
    profile: Profile.describe('The one in force: as set, or else chosen from the inventory'),
    settings: z
      .object({
        profile: Profile.optional(),
        podCidrs: PodCidrs.readonly().optional(),
        checks: CheckSettings.optional(),
        review: ReviewSettings,
        approvalRules: ApprovalRules.readonly().optional(),
        git: GitTarget.optional(),
        appliedBy: AppliedBy.readonly().optional(),
      })
      .describe('A tenant is given only `review`'),
    counts: z
      .object({
        namespaces: z.number().int(),
        workloads: z.number().int(),
        pods: z.number().int(),
        nodes: z.number().int(),
        policies: z.number().int(),
      })
      .optional()
      .describe('Not given to a tenant'),
    hasMerged: z.boolean().optional().describe('Until a change has, policies can be adopted. Not given to a tenant'),
    createdAt: Timestamp,
    updatedAt: Timestamp,
    deletedAt: Timestamp.optional(),
  })
  .meta({ id: 'Cluster' });
export type Cluster = z.infer<typeof Cluster>;

export const ClusterQuery = PageQuery.extend({
  deleted: z.stringbool().optional().describe('List the deleted clusters that can be restored, instead'),
});
export type ClusterQuery = z.infer<typeof ClusterQuery>;

export const ClusterDeletion = z.object({ confirm: Name.describe("The cluster's name, again") });
export type ClusterDeletion = z.infer<typeof ClusterDeletion>;

export const ClusterDeleted = z
  .object({
    cluster: Name,
    withdrawnChanges: z.array(z.number().int()),
    closedRequests: z.array(z.number().int()).describe('Those with the admins. The others end with their changes'),
  })
  .meta({ id: 'ClusterDeleted' });
export type ClusterDeleted = z.infer<typeof ClusterDeleted>;

export const LapsedGuarantee = z
  .object({
    name: z.string(),
    tenant: z.string().optional(),
    guarantee: Guarantee as z.ZodType<Guarantee>,
    words: z.string(),
    cause: z.enum(['tenant-deleted', 'namespace-released', 'namespace-gone']),
    namespaces: z
      .array(z.string())
      .readonly()
      .describe('Those that it names, and that its tenant or the cluster lacks'),
    reason: z.string().describe('The cause, in words'),
    revision: z.number().int().describe('In which it lapsed'),
  })
  .meta({ id: 'LapsedGuarantee', description: 'Not in force. It resumes when its namespaces are back' });
export type LapsedGuarantee = z.infer<typeof LapsedGuarantee>;

export const LapsedGuarantees = z.object({ items: z.array(LapsedGuarantee) }).meta({ id: 'LapsedGuarantees' });
export type LapsedGuarantees = z.infer<typeof LapsedGuarantees>;

const DryRun = z.boolean().optional().describe('Only say what it would do. `revision` is then the present one');

export const InventoryImport = z
  .strictObject({
    inventory: inventorySchema,
    adopt: z.array(z.unknown()).optional().describe('Policy manifests to take as the starting state. Admins only'),
    claims: z
      .record(z.string(), z.array(PolicyOwner).max(10))
      .optional()
      .describe('By policy, the owners that its marks named, if `adopt` has it without them'),
    dryRun: DryRun,
  })
  .meta({ id: 'InventoryImport' });
export type InventoryImport = z.infer<typeof InventoryImport>;

export const NewRevision = z
  .object({ revision: z.number().int(), changed: z.boolean().describe('False if it made no new revision') })
  .meta({ id: 'NewRevision' });
export type NewRevision = z.infer<typeof NewRevision>;

export const InventoryImported = NewRevision.extend({
  removed: z
    .object({
      namespaces: z.array(z.string()),
      workloads: z.array(z.string()),
      nodes: z.array(z.string()),
      policies: z.array(z.string()).describe('Of an earlier starting state, when adopting again'),
    })
    .optional()
    .describe('What the cluster had and the import lacks, if anything. Like `lapsedGuarantees`, not given to an agent'),
  heldBack: z
    .array(z.string())
    .optional()
    .describe('The policies of removed namespaces. They leave the export, unless an agent still sees them'),
  othersPolicies: z
    .array(OwnedPolicy)
    .optional()
    .describe('Those in `adopt` that have another owner: modelled, and never exported'),
  lapsedGuarantees: z.array(LapsedGuarantee).optional().describe('Those that go with a removed namespace'),
  moves: z.array(NamespaceMove).optional().describe('The namespaces that change owner'),
  conflicts: z.array(TenantConflict).optional().describe('The namespaces that it newly keeps from a tenant'),
}).meta({ id: 'InventoryImported' });
export type InventoryImported = z.infer<typeof InventoryImported>;

export const FileImport = z
  .strictObject({
    files: z.array(SourceText).min(1).max(10_000).describe('Manifests. Only what a policy can see of them is kept'),
    adopt: z.boolean().optional().describe('Also take the policies in them as the starting state'),
    dryRun: DryRun,
  })
  .meta({ id: 'FileImport' });
export type FileImport = z.infer<typeof FileImport>;

export const FilesImported = InventoryImported.extend({
  warnings: z.array(z.string()),
  leftOut: z
    .array(z.object({ policy: z.string(), cause: z.enum(['not-adopted', 'invalid']) }))
    .describe('The policies in the files that were not taken'),
}).meta({ id: 'FilesImported' });
export type FilesImported = z.infer<typeof FilesImported>;

export const GuaranteeOwner = z.object({
  tenant: Name.optional().describe("The tenant whose guarantee it is; without it, the whole cluster's"),
});
export type GuaranteeOwner = z.infer<typeof GuaranteeOwner>;
