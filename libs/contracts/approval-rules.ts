import { z } from 'zod';
import { Selector } from '#checks/schema';
import { MAX_APPROVAL_RULES } from '#domain';
import type { Selector as StatedSelector } from '#manifests';
import { GroupName, Line, Name } from './names.ts';

const Labels: z.ZodType<StatedSelector> = Selector;

const FIELDS = {
  name: Name.describe('Tenants are shown it'),
  reason: Line.optional().describe('Why the rule is there. Tenants are shown it'),
  count: z.number().int().min(1).max(10).default(1).describe('How many approvals it asks of each group or tenant'),
  group: GroupName.optional().describe('The sign-in group that must approve'),
  into: Labels.optional().describe('The group approves what opens into namespaces with these labels'),
  outOf: Labels.optional().describe('The group approves what opens out of namespaces with these labels'),
  ownSideOnly: z.boolean().optional().describe("Leave out what opens only at the flow's other end"),
  otherTenants: z.literal(true).optional().describe('A tenant approves what another opens to it or from it'),
};

export const ApprovalRule = z
  .strictObject(FIELDS)
  .superRefine((rule, context) => {
    const fault = (field: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [field], message });
    if (rule.otherTenants) {
      for (const field of ['group', 'into', 'outOf', 'ownSideOnly'] as const)
        if (rule[field]) fault(field, 'A rule with otherTenants takes no group and no namespaces');
    } else if (!rule.group) fault('group', 'Name the group that must approve, or give otherTenants');
    else if (!rule.into && !rule.outOf) fault('into', 'Say which namespaces the group guards, with into or outOf');
  })
  .meta({ id: 'ApprovalRule', description: 'Who must approve a change for what it opens, like a code owner' });
export type ApprovalRule = z.infer<typeof ApprovalRule>;

export const ApprovalRules = z
  .array(ApprovalRule)
  .max(MAX_APPROVAL_RULES)
  .superRefine((rules, context) => {
    for (const [index, { name }] of rules.entries()) {
      if (rules.findIndex((it) => it.name === name) < index)
        context.addIssue({ code: 'custom', path: [index, 'name'], message: `Another rule is named ${name}` });
    }
  });

export const ApprovalRuleStatus = z
  .object({
    ...FIELDS,
    guards: z.number().int().optional().describe("How many of today's namespaces its selectors take in"),
    approvers: z.number().int().optional().describe('How many known users could approve for its group'),
  })
  .meta({ id: 'ApprovalRuleStatus' });
export type ApprovalRuleStatus = z.infer<typeof ApprovalRuleStatus>;

export const ApprovalRuleList = z.object({ items: z.array(ApprovalRuleStatus) }).meta({ id: 'ApprovalRuleList' });
export type ApprovalRuleList = z.infer<typeof ApprovalRuleList>;
