import { z } from 'zod';
import { REVISION_FLAGS } from '#domain';
import { HeldBack } from './exports.ts';
import { PolicyId, RevisionNumber } from './change-requests.ts';
import { Finding } from './findings.ts';
import { Impact } from './impact.ts';
import { Name, Timestamp } from './names.ts';
import { OwnedPolicy, PolicyOwner } from './owners.ts';
import { PageQuery } from './paging.ts';

export const RevisionCause = z.enum([
  'created',
  'settings',
  'guarantee',
  'inventory',
  'adopted',
  'merge',
  'held-back',
  'deleted',
  'restored',
]);
export type RevisionCause = z.infer<typeof RevisionCause>;

const summary = {
  number: z.number().int(),
  cause: RevisionCause,
  at: Timestamp,
  by: z.string().optional().describe('Like `change` and `flags`, left out where a tenant may not know'),
  change: z
    .object({
      id: z.number().int(),
      title: z.string(),
      authors: z.array(z.string()).readonly(),
      approvers: z.array(z.string()).readonly(),
      emergencyBy: z.string().optional(),
      ends: z.number().int().optional().describe('The grant that it ended, on the approval that the grant had'),
    })
    .optional(),
  others: z
    .object({
      total: z.number().int(),
      policies: z
        .array(OwnedPolicy.extend({ action: z.enum(['create', 'update', 'delete']) }))
        .readonly()
        .describe('The first 20'),
    })
    .optional()
    .describe("The edits of other owners' policies that made it. A tenant is given those in its namespaces"),
  assessing: z.boolean().describe('Its impact is still being worked out'),
  flags: z.array(z.enum(REVISION_FLAGS)).optional(),
};

export const RevisionSummary = z.object(summary).meta({ id: 'RevisionSummary' });
export type RevisionSummary = z.infer<typeof RevisionSummary>;

export const Revision = z
  .object({
    ...summary,
    impact: Impact.optional().describe(
      'Against the revision before; absent for the first starting state and a guarantee',
    ),
    findings: z.array(Finding),
    details: z
      .array(z.string())
      .optional()
      .describe(
        "What it did to settings and guarantees, in the audit trail's words. A tenant is given its own guarantees",
      ),
  })
  .meta({ id: 'Revision' });
export type Revision = z.infer<typeof Revision>;

export const RevisionParams = z.object({ cluster: Name, revision: RevisionNumber });
export const RevisionQuery = PageQuery.extend({ flagged: z.stringbool().optional() });
export type RevisionQuery = z.infer<typeof RevisionQuery>;

export const AtRevision = z.object({ revision: RevisionNumber.optional().describe('By default, the last') });
export type AtRevision = z.infer<typeof AtRevision>;

export const LIVE = 'Go by the policies that the agent last saw in the cluster, in place of the merged ones';
export const AtRevisionOrLive = AtRevision.extend({ live: z.stringbool().optional().describe(LIVE) });
export type AtRevisionOrLive = z.infer<typeof AtRevisionOrLive>;

const PolicyKind = z.enum([
  'AdminNetworkPolicy',
  'NetworkPolicy',
  'BaselineAdminNetworkPolicy',
  'ClusterNetworkPolicy',
  'EgressFirewall',
]);

export const StoredPolicy = z
  .object({
    id: z.string(),
    kind: PolicyKind,
    namespace: z.string().optional(),
    name: z.string(),
    priority: z.number().int().optional(),
    managed: z.boolean().describe("False for another owner's policy: modelled, never exported"),
    owner: PolicyOwner.optional().describe('Given if it is not managed'),
    contestedBy: PolicyOwner.optional().describe("It is Tierline's, and bears this owner's marks in the live cluster"),
    since: z.number().int().describe('The revision that gave it this form'),
    yaml: z.string(),
  })
  .meta({ id: 'StoredPolicy' });
export type StoredPolicy = z.infer<typeof StoredPolicy>;

export const PolicyQuery = PageQuery.extend({
  ...AtRevision.shape,
  kind: PolicyKind.optional(),
  namespace: Name.optional(),
});
export type PolicyQuery = z.infer<typeof PolicyQuery>;

export const PolicyVersion = z
  .object({
    since: RevisionSummary.describe('The revision that wrote it'),
    until: RevisionSummary.optional().describe('The revision that replaced or deleted it'),
    yaml: z.string(),
  })
  .meta({ id: 'PolicyVersion' });
export type PolicyVersion = z.infer<typeof PolicyVersion>;

export const PolicyHistoryQuery = PageQuery.extend({
  policy: PolicyId,
  revision: RevisionNumber.optional().describe('Only the version that this revision has'),
});
export type PolicyHistoryQuery = z.infer<typeof PolicyHistoryQuery>;

export const Bundle = z
  .object({
    cluster: Name,
    revision: z.number().int(),
    files: z.array(z.object({ path: z.string(), content: z.string() })),
    heldBack: HeldBack,
    deleted: z
      .array(z.object({ policy: z.string(), at: Timestamp }))
      .describe('What to prune: the policies that a merged change has deleted, and that have not come back'),
  })
  .meta({ id: 'Bundle', description: "A revision's policies, as the files that go to Git" });
export type Bundle = z.infer<typeof Bundle>;
