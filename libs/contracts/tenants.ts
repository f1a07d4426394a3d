import { z } from 'zod';
import { LabelKey, Selector } from '#checks/schema';
import { filledIn, VALUE } from '#domain';
import { isEmptySelector } from '#engine';
import type { Selector as StatedSelector } from '#manifests';
import { GroupName, Name, UserName } from './names.ts';
import { PageQuery } from './paging.ts';

const Namespaces = z.array(Name).max(5000);
const Members = z.array(UserName).max(1000);
const Groups = z.array(GroupName).max(50);
const Total = z.number().int().describe('All that match the search');
const Names = z.array(z.string()).readonly();

const NamespaceSelector = Selector.refine(
  (selector) => !isEmptySelector(selector),
  'An empty selector would match every namespace. Name a label',
);

const Patterns = z
  .array(
    z
      .string()
      .max(66)
      .regex(
        /^(?=.*[a-z0-9])[-a-z0-9]*(?:\*[-a-z0-9]*){1,3}$/,
        "Use part of a namespace's name with one to three *, such as shop-*",
      ),
  )
  .max(50);

const StoredSelector: z.ZodType<StatedSelector> = Selector;

export const Tenant = z
  .object({
    cluster: Name,
    name: Name,
    namespaces: z.array(Name).readonly().describe('All that it owns now'),
    members: z.array(UserName).readonly(),
    listed: Names.optional().describe('The namespaces that it was given by name, unless they are just `namespaces`'),
    selector: StoredSelector.optional(),
    patterns: Names.optional(),
    groups: Names.optional(),
    groupMembers: Names.optional().describe('Those of `members` that only a group makes'),
    origins: z
      .array(
        z.object({
          rule: Name,
          value: z.string(),
          groups: Names,
          vacant: z.literal(true).optional().describe('No namespace has the value now'),
        }),
      )
      .readonly()
      .optional()
      .describe('The label values that tenant rules lead to it'),
  })
  .meta({ id: 'Tenant' });
export type Tenant = z.infer<typeof Tenant>;

export const TenantPage = z
  .object({ items: z.array(Tenant), nextCursor: z.string().optional(), total: Total })
  .meta({ id: 'TenantPage' });
export type TenantPage = z.infer<typeof TenantPage>;

export const TenantQuery = PageQuery.extend({
  search: z.string().max(200).optional().describe("Part of a tenant's, namespace's, member's or group's name"),
});
export type TenantQuery = z.infer<typeof TenantQuery>;

/** What an admin states of a tenant. */
export const TENANT_FIELDS = {
  namespaces: Namespaces.optional(),
  selector: NamespaceSelector.optional().describe('It owns the namespaces that match, later ones too'),
  patterns: Patterns.optional().describe('And those whose name fits one of these, in which * is any text'),
  groups: Groups.optional().describe('The users of these groups are its members'),
};

export const NewTenant = z
  .strictObject({ name: Name, ...TENANT_FIELDS })
  .refine(({ namespaces, selector, patterns }) => Boolean(namespaces?.length || selector || patterns?.length), {
    path: ['namespaces'],
    error: 'A tenant needs a namespace, a selector or a pattern',
  })
  .meta({ id: 'NewTenant' });
export type NewTenant = z.infer<typeof NewTenant>;

export const TenantRenaming = z.strictObject({ name: Name }).meta({ id: 'TenantRenaming' });
export type TenantRenaming = z.infer<typeof TenantRenaming>;

export const TenantEdit = z
  .strictObject({
    addNamespaces: Namespaces.optional(),
    removeNamespaces: Namespaces.optional(),
    selector: NamespaceSelector.nullable().optional().describe('`null` takes it away'),
    addPatterns: Patterns.optional(),
    removePatterns: Patterns.optional(),
    addMembers: Members.optional(),
    removeMembers: Members.optional(),
    addGroups: Groups.optional(),
    removeGroups: Groups.optional(),
  })
  .meta({ id: 'TenantEdit' });
export type TenantEdit = z.infer<typeof TenantEdit>;

/** Without the value, every tenant would get the same name, or the same members. */
function templateOf(filled: z.ZodType<string>, example: string): z.ZodString {
  const isTemplate = (text: string): boolean =>
    text.includes(VALUE) && !/[{}]/.test(filledIn(text, 'a')) && filled.safeParse(filledIn(text, 'a')).success;
  return z.string().max(200).refine(isTemplate, `Must make a legal name, and hold ${VALUE}, such as ${example}`);
}

export const TENANT_RULE_FIELDS = {
  label: LabelKey.describe('Each value of this namespace label gets a tenant'),
  selector: NamespaceSelector.optional().describe('Only the namespaces that also match this'),
  tenant: templateOf(Name, `team-${VALUE}`).default(VALUE).describe("The template of each tenant's name"),
  groups: z
    .array(templateOf(GroupName, `team-${VALUE}`))
    .max(10)
    .default([])
    .describe('The templates of the groups whose users are its members'),
};

export const NewTenantRule = z.strictObject(TENANT_RULE_FIELDS).meta({ id: 'NewTenantRule' });
export type NewTenantRule = z.infer<typeof NewTenantRule>;

export const TenantRule = z
  .object({
    name: Name,
    label: z.string(),
    selector: StoredSelector.optional(),
    tenant: z.string(),
    groups: Names,
    tenants: z.number().int().describe('How many it leads to'),
  })
  .meta({ id: 'TenantRule' });
export type TenantRule = z.infer<typeof TenantRule>;

export const NamespaceMove = z
  .object({ namespace: z.string(), from: Name.optional(), to: Name.optional() })
  .describe("Without a tenant, it is the platform's")
  .meta({ id: 'NamespaceMove' });
export type NamespaceMove = z.infer<typeof NamespaceMove>;

export const TenantConflict = z
  .object({
    namespace: z.string(),
    cause: z.enum(['several-tenants', 'platform-namespace', 'illegal-name']),
    tenants: Names.describe('Those that would own it'),
    message: z.string(),
    remedy: z.string(),
  })
  .meta({ id: 'TenantConflict' });
export type TenantConflict = z.infer<typeof TenantConflict>;

export const TenantConflictPage = z
  .object({ items: z.array(TenantConflict), nextCursor: z.string().optional(), total: Total })
  .meta({ id: 'TenantConflictPage' });
export type TenantConflictPage = z.infer<typeof TenantConflictPage>;

export const TenantRuleQuery = z.object({
  dryRun: z.stringbool().optional().describe('Only say what it would do'),
});
export type TenantRuleQuery = z.infer<typeof TenantRuleQuery>;

export const TenantRuleOutcome = z
  .object({
    created: z.array(Name),
    deleted: z.array(Name),
    moves: z.array(NamespaceMove),
    conflicts: z.array(TenantConflict).describe('The new ones'),
  })
  .meta({ id: 'TenantRuleOutcome' });
export type TenantRuleOutcome = z.infer<typeof TenantRuleOutcome>;
