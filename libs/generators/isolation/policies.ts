// The policies of an isolation. They have ingress rules alone, so what a tenant reaches elsewhere stays as it is.
import { adminSelection, ascending, describeSelection, type Topology } from '#engine/internal';
import { NAMESPACE_NAME_LABEL, policyId } from '#manifests';
import type { AdminNetworkPolicy, AdminRule, BaselineAdminNetworkPolicy, Requirement, Selector } from '#manifests';
import type { Codes } from './codes.ts';
import {
  labelOfRule,
  nameOfPart,
  OTHER_TENANTS,
  OWN_TENANT,
  type Holder,
  type IsolationMode,
  type Part,
} from './installed.ts';
import { CannotIsolate } from './refusal.ts';

const API_VERSION = 'policy.networking.k8s.io/v1alpha1';
const MOST_RULES = 100;

/** The namespaces that have the label and are left out, as one end of a flow or the other. */
export type Exempt = Readonly<Record<'from' | 'to', readonly string[]>>;

export interface Scheme {
  readonly label: string;
  readonly mode: IsolationMode;
  readonly codes: Codes;
  readonly exempt: Exempt;
}

/** The guard comes first, so that it is not the one that a tight ladder puts behind another policy's Pass. */
export function partsOf({ mode, codes }: Scheme): Part[] {
  if (mode === 'baseline') return [];
  const bits = [...new Set([...codes.values()].flat())].sort((a, b) => a - b);
  return mode === 'pass' ? ['new', ...bits, 'own'] : ['new', ...bits];
}

/** What people have added to the `earlier` version stays: its metadata, such as ACL logging, and their own rules. */
export function policyOf(
  scheme: Scheme,
  part: Part,
  priority: number,
  earlier?: AdminNetworkPolicy,
): AdminNetworkPolicy {
  const { label, mode } = scheme;
  const { subject, peer } = endsOf(scheme, part);
  const apart = { name: OTHER_TENANTS, action: mode === 'pass' ? 'Pass' : 'Deny' } as const;
  const rule: AdminRule = {
    ...(part === 'own' ? { name: OWN_TENANT, action: 'Allow' } : apart),
    from: [{ namespaces: selectorOf(peer, scheme.exempt.from) }],
  };
  return {
    apiVersion: API_VERSION,
    kind: 'AdminNetworkPolicy',
    metadata: earlier?.metadata ?? { name: nameOfPart(label, part) },
    spec: {
      ...earlier?.spec,
      priority,
      subject: { namespaces: selectorOf(subject, scheme.exempt.to) },
      ingress: withRule(earlier, label, rule),
    },
  };
}

function endsOf({ label: key, codes }: Scheme, part: Part): Record<'subject' | 'peer', Requirement[]> {
  const any: Requirement = { key, operator: 'Exists' };
  if (part === 'own') return { subject: [any], peer: [any] };
  const values = [...codes]
    .flatMap(([value, code]) => (part === 'new' || code.includes(part) ? value : []))
    .sort(ascending);
  const others: Requirement[] = values.length > 0 ? [any, { key, operator: 'NotIn', values }] : [any];
  // Nothing tells two tenants without a code apart, so such a one admits no tenant at all, not even itself.
  return part === 'new'
    ? { subject: others, peer: [any] }
    : { subject: [{ key, operator: 'In', values }], peer: others };
}

/** A cluster has one baseline, with one subject. If it has rules of its own, they come first and keep their subject. */
export function baselineOf(
  topology: Topology,
  { label, exempt }: Scheme,
  earlier?: BaselineAdminNetworkPolicy,
): BaselineAdminNetworkPolicy {
  const any: Requirement = { key: label, operator: 'Exists' };
  const tenants = { namespaces: selectorOf([any], exempt.to) };
  const subject = earlier && withoutIsolation(earlier, label) ? earlier.spec.subject : tenants;
  const [missed] = topology.list(
    topology.select(adminSelection(tenants)).minus(topology.select(adminSelection(subject))),
  );
  if (missed) {
    throw new CannotIsolate(
      `The baseline selects ${describeSelection(adminSelection(subject))}, which leaves out ${missed.id}, and a cluster has only one.`,
      `Widen its subject to every namespace with the label ${label}, or isolate in the mode deny.`,
    );
  }
  const rule: AdminRule = {
    name: OTHER_TENANTS,
    action: 'Deny',
    from: [{ namespaces: selectorOf([any], exempt.from) }],
  };
  return {
    apiVersion: API_VERSION,
    kind: 'BaselineAdminNetworkPolicy',
    metadata: earlier?.metadata ?? { name: 'default' },
    spec: { ...earlier?.spec, subject, ingress: withRule(earlier, label, rule) },
  };
}

/** Nothing if the isolation's rule is all that it has. */
export function withoutIsolation<Policy extends Holder>(policy: Policy, label: string): Policy | undefined {
  const { ingress: rules = [], ...spec } = policy.spec;
  const ingress = rules.filter((rule) => labelOfRule(rule) !== label);
  if (ingress.length > 0) return { ...policy, spec: { ...spec, ingress } };
  return spec.egress && { ...policy, spec };
}

function withRule(earlier: Holder | undefined, label: string, rule: AdminRule): AdminRule[] {
  const rules = earlier?.spec.ingress ?? [];
  const position = rules.findIndex((it) => labelOfRule(it) === label);
  if (position >= 0) return rules.with(position, rule);
  if (rules.length < MOST_RULES) return [...rules, rule];
  throw new CannotIsolate(
    `${policyId(earlier!)} has ${MOST_RULES} ingress rules, which is the most that it can.`,
    'Join two of them, or isolate in the mode deny.',
  );
}

export function selectorOf(requirements: readonly Requirement[], exempt: readonly string[]): Selector {
  const but: Requirement[] =
    exempt.length > 0 ? [{ key: NAMESPACE_NAME_LABEL, operator: 'NotIn', values: exempt }] : [];
  return { matchExpressions: [...requirements, ...but] };
}
