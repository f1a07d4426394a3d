// An isolation is kept nowhere but in its policies, so that files and a cluster's revisions say all there is to know.
import { ascending, memo, requirementsOf } from '#engine/internal';
import type { AdminNetworkPolicy, AdminRule, BaselineAdminNetworkPolicy, Policy, Subject } from '#manifests';
import type { Codes } from './codes.ts';

export type IsolationMode = 'deny' | 'pass' | 'baseline';

/** The policy for one bit of the codes, the one for tenants without a code, or the one that admits a tenant to itself. */
export type Part = number | 'new' | 'own';

export const OTHER_TENANTS = 'isolate-other-tenants';
export const OWN_TENANT = 'isolate-own-tenant';

/** OVN's logs cut a policy's name short, and must still tell the parts apart. */
const SLUG_LENGTH = 36;

export type Holder = AdminNetworkPolicy | BaselineAdminNetworkPolicy;

export interface Installed {
  /** Absent where nothing is installed. */
  readonly mode?: IsolationMode;
  readonly parts: ReadonlyMap<Part, AdminNetworkPolicy>;
  readonly codes: Codes;
  /** The cluster's, whether or not it has the isolation's rule. */
  readonly baseline?: BaselineAdminNetworkPolicy;
}

/** Bits sort before `new`, so a tool that applies by name has coded a tenant before it takes its guard away. */
export function nameOfPart(label: string, part: Part): string {
  return `isolate-${slugOf(label)}-${typeof part === 'number' ? String(part + 1).padStart(2, '0') : part}`;
}

/** A label's key as part of a name. Of a long one it keeps the end, which says the most. */
export function slugOf(label: string): string {
  const words = label.toLowerCase().replace(/[^a-z\d]+/g, '-');
  return words.slice(-SLUG_LENGTH).replace(/^-/, '');
}

/** The label that a rule isolates by, if it is an isolation's. */
export function labelOfRule({ name, from: [peer] = [] }: AdminRule): string | undefined {
  if ((name !== OTHER_TENANTS && name !== OWN_TENANT) || !peer || !('namespaces' in peer)) return undefined;
  return requirementsOf(peer.namespaces).find(({ operator }) => operator === 'Exists')?.key;
}

export function ruleIn({ spec }: Holder, label: string): AdminRule | undefined {
  return spec.ingress?.find((rule) => labelOfRule(rule) === label);
}

export function isolatedLabels(policies: readonly Policy[]): string[] {
  const labels = policies.flatMap((policy) =>
    policy.kind === 'AdminNetworkPolicy' || policy.kind === 'BaselineAdminNetworkPolicy'
      ? (policy.spec.ingress ?? []).flatMap((rule) => labelOfRule(rule) ?? [])
      : [],
  );
  return [...new Set(labels)].filter((label) => installedIn(policies, label).mode).sort(ascending);
}

export function installedIn(policies: readonly Policy[], label: string): Installed {
  const parts = new Map<Part, AdminNetworkPolicy>();
  for (const policy of policies) {
    if (policy.kind !== 'AdminNetworkPolicy' || !ruleIn(policy, label)) continue;
    const part = partNamed(policy.metadata.name);
    if (part !== undefined && nameOfPart(label, part) === policy.metadata.name) parts.set(part, policy);
  }

  const codes = new Map<string, number[]>();
  for (const bit of [...parts.keys()].filter((part) => typeof part === 'number').sort((a, b) => a - b)) {
    for (const value of valuesIn(parts.get(bit)!.spec.subject, label)) memo(codes, value, () => []).push(bit);
  }

  const baseline = policies.find((policy) => policy.kind === 'BaselineAdminNetworkPolicy');
  const denies = [...parts.values()].some((policy) => ruleIn(policy, label)!.action === 'Deny');
  const inAdminTier = denies ? 'deny' : 'pass';
  const inBaseline = baseline && ruleIn(baseline, label) && 'baseline';
  return { mode: parts.size > 0 ? inAdminTier : inBaseline, parts, codes, baseline };
}

function partNamed(name: string): Part | undefined {
  const [, part, number] = /-(new|own|(0[1-9]|[1-9]\d))$/.exec(name) ?? [];
  return number ? Number(number) - 1 : (part as Part | undefined);
}

function valuesIn(subject: Subject, label: string): Set<string> {
  const requirements = 'namespaces' in subject ? requirementsOf(subject.namespaces) : [];
  return new Set(requirements.flatMap((it) => (it.key === label && it.operator === 'In' ? it.values : [])));
}
