import { z } from 'zod';
import type { Caveated } from '#analysis';
import type * as Engine from '#engine';
import type * as Ovn from '#ovn';
import { caveats } from './caveats.ts';
import { PolicyId } from './change-requests.ts';
import { Search } from './matrix.ts';
import { mirrorOf } from './mirror.ts';
import { Name } from './names.ts';
import { PolicyOwner } from './owners.ts';
import { PageQuery } from './paging.ts';
import { AtRevisionOrLive } from './revisions.ts';
import { Direction, Tier } from './trace.ts';

const Selected = z
  .object({
    words: z.string().describe('Such as "pods labelled app=web in every namespace"'),
    selects: z
      .object({ count: z.number().int(), examples: z.array(z.string()).readonly() })
      .optional()
      .describe('The workloads or nodes that it takes in. Absent for addresses, and beyond what a tenant may see'),
  })
  .meta({ id: 'Selected' });

const PolicyInWords = mirrorOf<Engine.PolicyInWords & { readonly owner?: z.infer<typeof PolicyOwner> }>()(
  z
    .object({
      policy: z.string(),
      tier: Tier,
      priority: z.number().int().optional(),
      subject: Selected,
      rules: z
        .array(
          z.object({
            direction: Direction,
            rule: z.string().optional().describe('Absent for the implicit deny of a NetworkPolicy'),
            action: z.enum(['Allow', 'Deny', 'Pass']),
            words: z.string().describe('The whole rule, as a sentence'),
            peers: z.array(Selected).readonly().describe('Any one of them is enough'),
            ports: z.string(),
          }),
        )
        .readonly(),
      notInstalled: z.string().optional().describe('Why the profile installs none of it'),
      owner: PolicyOwner.optional().describe("Given if it is not Tierline's"),
    })
    .meta({ id: 'PolicyInWords' }),
);
export type PolicyInWords = z.infer<typeof PolicyInWords>;

export const BoardPage = z
  .object({ items: z.array(PolicyInWords), nextCursor: z.string().optional(), caveats })
  .meta({ id: 'PolicyInWordsPage' });
export type BoardPage = z.infer<typeof BoardPage>;

export const BoardQuery = PageQuery.extend({
  ...AtRevisionOrLive.shape,
  tier: Tier.optional(),
  namespace: Name.optional(),
  policy: PolicyId.optional(),
  search: Search,
});
export type BoardQuery = z.infer<typeof BoardQuery>;

export const OvnQuery = AtRevisionOrLive.extend({
  node: z.string().min(1).max(253).optional(),
  policy: PolicyId.optional().describe("Only this policy's objects, with those that it shares"),
});
export type OvnQuery = z.infer<typeof OvnQuery>;

const Strings = z.record(z.string(), z.string());
const Texts = z.array(z.string()).readonly();

const Acl = z
  .object({
    name: z.string(),
    tier: z.number().int(),
    priority: z.number().int(),
    direction: z.enum(['to-lport', 'from-lport']),
    action: z.enum(['allow', 'allow-related', 'drop', 'pass']),
    match: z.string(),
    options: Strings,
    log: z.boolean(),
    severity: z.string().nullable(),
    external_ids: Strings,
  })
  .meta({ id: 'Acl' });

const Condition = z.object({
  type: z.string(),
  status: z.enum(['True', 'False']),
  reason: z.enum(['SetupSucceeded', 'SetupFailed']),
  message: z.string(),
});

export const OvnPreview = mirrorOf<Caveated<Ovn.OvnPreview>>()(
  z
    .object({
      node: z.string().nullable(),
      acls: z.array(Acl).readonly(),
      address_sets: z.array(z.object({ name: z.string(), addresses: Texts, external_ids: Strings })).readonly(),
      port_groups: z.array(z.object({ name: z.string(), pods: Texts, external_ids: Strings })).readonly(),
      commands: z
        .array(z.object({ owner: z.string(), rule: z.string(), command: z.string() }))
        .readonly()
        .describe('For each rule that has ACLs, how to find them on a node'),
      status: z.record(z.string(), z.array(Condition).readonly()),
      metrics: z.array(z.object({ name: z.string(), labels: Strings, value: z.number() })).readonly(),
      not_installed: z.array(z.object({ policy: z.string(), reason: z.string() })).readonly(),
      caveats,
    })
    .meta({ id: 'OvnPreview', description: 'What OVN-Kubernetes makes of the policies' }),
);
export type OvnPreview = z.infer<typeof OvnPreview>;
