import type { Selector } from '#manifests';
import { writeSelector } from './selectors.ts';

interface Match {
  readonly selector?: Selector;
  readonly patterns?: readonly string[];
}

interface Rule {
  readonly label: string;
  readonly selector?: Selector;
  readonly tenant: string;
  readonly groups: readonly string[];
}

/** Empty for a tenant that only lists its namespaces. */
export function matchInWords({ selector, patterns = [] }: Match): string {
  const labels = selector ? [`labels ${writeSelector(selector)}`] : [];
  return [...labels, ...patterns.map((pattern) => `name ${pattern}`)].join(' or ');
}

export function tenantRuleInWords({ label, selector, tenant, groups }: Rule): string {
  const where = selector ? ` where ${writeSelector(selector)}` : '';
  const members = groups.length > 0 ? `, with members from ${groups.join(', ')}` : '';
  return `a tenant ${tenant} for each value of ${label}${where}${members}`;
}

export function moveInWords({ namespace, from, to }: { namespace: string; from?: string; to?: string }): string {
  return `${namespace}: ${from ?? 'no tenant'} -> ${to ?? 'no tenant'}`;
}
