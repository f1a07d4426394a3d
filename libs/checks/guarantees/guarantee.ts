import { cidrSet, type AddressSet, type SplitCriteria, type Ports, type Selection } from '#engine/internal';
import type { Requirement, Selector } from '#manifests';

/** Pods, or with `cidrs` addresses, or `nodes`. */
export interface GuaranteeEnd extends Selection {
  readonly nodes?: Selector;
  readonly cidrs?: readonly string[];
  readonly except?: readonly string[];
}

export interface Guarantee {
  readonly name: string;
  readonly description?: string;
  readonly expect: 'always' | 'never';
  readonly from: GuaranteeEnd;
  readonly to: GuaranteeEnd;
  /** All ports, if left out. */
  readonly ports?: Ports;
  /** Only flows between namespaces that both have this label, with different values. */
  readonly differentIn?: string;
  /** For `never`: it must also hold for any pod, and any new namespace, that could exist. */
  readonly anyPod?: boolean;
}

export interface OwnedGuarantee extends Guarantee {
  /** Limits it to flows with an end in the tenant's namespaces. Without it, the guarantee is the cluster's. */
  readonly tenant?: { readonly name: string; readonly namespaces: readonly string[] };
  /** Its reader may learn that it is broken, but not its name or whose it is. */
  readonly anonymous?: boolean;
}

export function titleOf({ name, tenant, anonymous }: OwnedGuarantee): string {
  if (anonymous) return 'A guarantee of another tenant';
  return `The guarantee ${name}${tenant ? ` of tenant ${tenant.name}` : ''}`;
}

export function addressesOf({ cidrs = [], except = [] }: GuaranteeEnd): AddressSet {
  return cidrSet(cidrs).minus(cidrSet(except));
}

/** The part of an end whose namespaces also meet some requirements. */
export function narrowed(end: GuaranteeEnd, ...requirements: readonly Requirement[]): GuaranteeEnd {
  const { matchLabels, matchExpressions = [] } = end.namespaceSelector ?? {};
  return { ...end, namespaceSelector: { matchLabels, matchExpressions: [...matchExpressions, ...requirements] } };
}

export function splitCriteriaOfGuarantees(guarantees: readonly Guarantee[]): Omit<SplitCriteria, 'portNames'> {
  const ends = guarantees.flatMap(({ from, to, differentIn: key }) =>
    key ? [from, to].map((end) => narrowed(end, { key, operator: 'Exists' })) : [from, to],
  );
  return {
    selections: ends.filter(({ cidrs, nodes }) => !cidrs && !nodes),
    addressSets: ends.filter(({ cidrs }) => cidrs).map(addressesOf),
  };
}
