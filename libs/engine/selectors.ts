import { NAMESPACE_NAME_LABEL, type Labels, type Requirement, type Selector } from '#manifests';

/** Pods, by their namespace and their labels. What is left out selects everything. */
export interface Selection {
  readonly namespace?: string;
  readonly namespaceSelector?: Selector;
  readonly podSelector?: Selector;
}

export function labelOf(labels: Labels, key: string): string | undefined {
  return Object.hasOwn(labels, key) ? labels[key] : undefined;
}

/** A selector's terms, all of which must hold, with `matchLabels` spelled as `In`. */
export function requirementsOf(selector: Selector = {}): Requirement[] {
  const equalities = Object.entries(selector.matchLabels ?? {}).map(([key, value]): Requirement => ({
    key,
    operator: 'In',
    values: [value],
  }));
  return [...equalities, ...(selector.matchExpressions ?? [])];
}

export function isEmptySelector(selector: Selector | undefined): boolean {
  return requirementsOf(selector).length === 0;
}

/** The names to which a namespace selector confines itself, if it does. */
export function namespacesNamedIn(selector: Selector | undefined): readonly string[] | undefined {
  return requirementsOf(selector).flatMap((it) =>
    it.key === NAMESPACE_NAME_LABEL && it.operator === 'In' ? [it.values] : [],
  )[0];
}

export function isNegative({ operator }: Requirement): boolean {
  return operator === 'NotIn' || operator === 'DoesNotExist';
}

export function matchesSelector(selector: Selector | undefined, labels: Labels): boolean {
  return requirementsOf(selector).every((requirement) => {
    const value = labelOf(labels, requirement.key);
    const found = value !== undefined && (!('values' in requirement) || requirement.values.includes(value));
    return found !== isNegative(requirement);
  });
}

/** In kubectl's notation: `app=web, tier in (a, b), !legacy`. */
export function describeSelector(selector: Selector | undefined): string {
  return requirementsOf(selector).map(describeRequirement).join(', ');
}

function describeRequirement(requirement: Requirement): string {
  const { key } = requirement;
  const negative = isNegative(requirement);
  if (!('values' in requirement)) return negative ? `!${key}` : key;
  if (requirement.values.length === 1) return `${key}${negative ? '!=' : '='}${requirement.values[0] || '""'}`;
  return `${key} ${negative ? 'notin' : 'in'} (${requirement.values.join(', ')})`;
}
