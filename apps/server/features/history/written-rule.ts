import type { Decision } from '#contracts';
import { hashOf, type Policy } from '#manifests';

/** The parts of any kind's spec that say what a rule does. */
interface Spec {
  readonly podSelector?: object;
  readonly subject?: object;
  readonly tier?: string;
  readonly policyTypes?: readonly string[];
  readonly ingress?: readonly { readonly name?: string }[];
  readonly egress?: readonly { readonly name?: string }[];
}

/** A hash of each rule of one direction, by its index. The isolation that a NetworkPolicy brings has no index. */
export type RuleHashes = ReadonlyMap<number | undefined, string>;

/**
 * A rule stays the same rule while it says the same of the same pods. Its name, its place in the list and its policy's
 * priority are no part of that.
 */
export function ruleHashes(policy: Policy, direction: Decision['direction']): RuleHashes {
  const { podSelector, subject, tier, policyTypes, [direction]: rules = [] } = policy.spec as Spec;
  const isolates = policyTypes?.some((type) => type.toLowerCase() === direction);
  const about = { podSelector, subject, tier, isolates };
  return new Map<number | undefined, string>([
    [undefined, hashOf(about)],
    ...rules.map(({ name: _name, ...rule }, index) => [index, hashOf({ ...about, rule })] as const),
  ]);
}
