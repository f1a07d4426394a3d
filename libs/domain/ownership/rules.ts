import { isDeepStrictEqual } from 'node:util';
import type { Selector } from '#manifests';
import { Refusal } from '../refusal.ts';

/** Stands for the label's value in a rule's templates. */
export const VALUE = '{value}';
const MAX_TENANT_RULES = 20;

/** Makes a tenant for each value of a namespace label. */
export interface TenantRule {
  readonly name: string;
  readonly label: string;
  /** Only the namespaces that also match this. */
  readonly selector?: Selector;
  /** The template of each tenant's name. */
  readonly tenant: string;
  /** The templates of the sign-in groups whose users are its members. */
  readonly groups: readonly string[];
}

/** A namespace that no tenant owns, although a selector, a pattern or a rule takes it in. */
export interface TenantConflict {
  readonly namespace: string;
  readonly cause: 'several-tenants' | 'platform-namespace' | 'illegal-name';
  /** Those that would own it. */
  readonly tenants: readonly string[];
}

export type TenantRuleEvent = { readonly cluster: string } & (
  | { readonly type: 'TenantRulePut'; readonly rule: TenantRule }
  | { readonly type: 'TenantRuleRemoved'; readonly name: string }
  | {
      readonly type: 'TenantConflictsChanged';
      readonly found: readonly TenantConflict[];
      readonly cleared: readonly string[];
    }
);

export interface TenantRules {
  /** By name. */
  readonly rules: readonly TenantRule[];
  /** By namespace. */
  readonly conflicts: readonly TenantConflict[];
}

/** Apart from the tenants' stream, because no evaluation reads it: only what it does to the tenants is in a basis. */
export const tenantRules = {
  name: 'tenant-rules',
  initial: { rules: [], conflicts: [] } as TenantRules,
  evolve({ rules, conflicts }: TenantRules, event: TenantRuleEvent): TenantRules {
    switch (event.type) {
      case 'TenantRulePut': {
        const others = rules.filter(({ name }) => name !== event.rule.name);
        return { rules: [...others, event.rule].sort((a, b) => (a.name < b.name ? -1 : 1)), conflicts };
      }
      case 'TenantRuleRemoved':
        return { rules: rules.filter(({ name }) => name !== event.name), conflicts };
      case 'TenantConflictsChanged': {
        const replaced = new Set([...event.cleared, ...event.found.map(({ namespace }) => namespace)]);
        const all = [...conflicts.filter(({ namespace }) => !replaced.has(namespace)), ...event.found];
        return { rules, conflicts: all.sort((a, b) => (a.namespace < b.namespace ? -1 : 1)) };
      }
    }
  },
};

export function filledIn(template: string, value: string): string {
  return template.split(VALUE).join(value);
}

export function putTenantRule({ rules }: TenantRules, cluster: string, stated: TenantRule): TenantRuleEvent[] {
  const { name, label, selector, tenant, groups } = stated;
  const rule = { name, label, ...(selector && { selector }), tenant, groups: [...new Set(groups)].sort() };
  const existing = rules.find((it) => it.name === name);
  if (isDeepStrictEqual(existing, rule)) return [];
  if (!existing && rules.length >= MAX_TENANT_RULES) {
    const happened = `Cluster ${cluster} already has ${MAX_TENANT_RULES} tenant rules, the limit.`;
    throw new Refusal('conflict', 'too-many-tenant-rules', happened, 'Remove one, or join two.');
  }
  return [{ type: 'TenantRulePut', cluster, rule }];
}

export function removeTenantRule({ rules }: TenantRules, cluster: string, name: string): TenantRuleEvent[] {
  if (rules.some((rule) => rule.name === name)) return [{ type: 'TenantRuleRemoved', cluster, name }];
  throw new Refusal(
    'not-found',
    'unknown-tenant-rule',
    `Cluster ${cluster} has no tenant rule named ${name}.`,
    `Check the name with \`tierline tenant-rule list --cluster ${cluster}\`.`,
  );
}

export interface ExplainedConflict extends TenantConflict {
  readonly message: string;
  readonly remedy: string;
}

export function explainConflict(conflict: TenantConflict): ExplainedConflict {
  const { namespace, cause, tenants } = conflict;
  const { why, remedy } = {
    'several-tenants': {
      why: `${tenants.join(' and ')} would each own it`,
      remedy: 'Relabel it, or narrow the list, selector, pattern or rule of all but one.',
    },
    'platform-namespace': {
      why: `it is the platform's, although it matches ${tenants[0]}`,
      remedy: 'Relabel it, or narrow the match. If the tenant is to own it, list it by name.',
    },
    'illegal-name': {
      why: `its label makes the illegal tenant name "${tenants[0]}"`,
      remedy: 'Relabel it in lower-case letters, digits and hyphens, or give a tenant a selector for that value.',
    },
  }[cause];
  return { ...conflict, message: `No tenant owns namespace ${namespace}: ${why}`, remedy };
}
