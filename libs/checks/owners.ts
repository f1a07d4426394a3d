// A change is checked once for the platform team, and once for each tenant whose policies it edits.
import type { Impact } from '#engine/internal';
import type { Check } from './check.ts';
import type { CheckContext } from './context.ts';
import type { Finding } from './finding.ts';
import { inOrder } from './report.ts';
import { reviewerOf } from './review.ts';
import { CHECKS } from './rules/index.ts';
import { isIn, isOwnFinding, type Reader } from './tenant-view.ts';
import { namespaceOf } from './written.ts';

export interface Review {
  /** What counts for the change. One that an owner may read has that owner's `namespaces` and `forTenants`. */
  readonly findings: readonly Finding[];
  /**
   * What the platform team finds in a tenant's policies by knowing more than the tenant. It counts for nothing, since a
   * change that it blocked, or kept from merging at once, would tell the tenant the same. Earlier reports lack it.
   */
  readonly advice?: readonly Finding[];
}

/** `edited` are the ids of the change's policies, valid or not. */
export function reviewForOwners(
  impact: Impact,
  context: CheckContext,
  edited: readonly string[],
  tenants: readonly Reader[],
): Required<Review> {
  const homes = [...new Set(edited.flatMap((id) => namespaceOf(id) ?? []))];
  const owners = tenants.filter(({ namespaces }) => homes.some((home) => namespaces.has(home)));
  const review = reviewerOf(impact, context);
  const unpaired = new Set(review());
  // What happens to connections is the same for everyone, so an owner's finding on them only rewords one of the whole.
  const rules = new Set([...unpaired].map(({ rule }) => rule));
  const wanted = ({ id, tenantsSee }: Check): boolean => tenantsSee === 'policies' || rules.has(id);
  const findings = owners.flatMap((reader) =>
    review(reader, wanted).flatMap((own) => {
      const whole = counterpart(own, [...unpaired]);
      if (!whole) return scopeOf(own) === 'policies' ? own : [];
      unpaired.delete(whole);
      const { fingerprint, severity, namespaces, message, remedy, example, fix } = own;
      return { ...whole, fingerprint, severity, namespaces, forTenants: { message, remedy, example, fix } };
    }),
  );

  const isOwned = (policy: string | undefined): boolean => owners.some(({ namespaces }) => isIn(namespaces, policy));
  const isAdvice = (finding: Finding): boolean =>
    scopeOf(finding) ? scopeOf(finding) === 'policies' && isOwned(finding.policy) : edited.every(isOwned);
  const rest = [...unpaired].map((finding) => ({ ...finding, namespaces: [] }));
  return {
    findings: inOrder([...findings, ...rest.filter((finding) => !isAdvice(finding))]),
    advice: rest.filter(isAdvice).map((it) => (it.severity === 'error' ? { ...it, severity: 'warning' } : it)),
  };
}

function counterpart(own: Finding, candidates: readonly Finding[]): Finding | undefined {
  const isAtSamePlace = ({ rule, policy, field, severity }: Finding): boolean =>
    rule === own.rule && policy === own.policy && field === own.field && severity === own.severity;
  const same = candidates.find(({ fingerprint }) => fingerprint === own.fingerprint);
  return same ?? (scopeOf(own) === 'policies' ? candidates.find(isAtSamePlace) : undefined);
}

function scopeOf({ rule }: Finding): string | undefined {
  return CHECKS.find(({ id }) => id === rule)?.tenantsSee;
}

/** A finding as the owner of these namespaces reads it. Of one that is not its own, it learns only the check. */
export function tenantView(finding: Finding, own: ReadonlySet<string>): Finding {
  const { rule, severity, waivable, fingerprint, namespaces, policy, field, file, line } = finding;
  const bare = { rule, severity, waivable, fingerprint, ...(isIn(own, policy) && { policy, field, file, line }) };
  if (!isOwnFinding(finding, own)) {
    return {
      ...bare,
      message: CHECKS.find(({ id }) => id === rule)?.reports ?? `The check ${rule} found something.`,
      remedy: 'The details reach beyond your namespaces. Ask an admin or a reviewer for them.',
      namespaces: [],
    };
  }
  const { message, remedy, example, fix } = finding.forTenants ?? finding;
  return { ...bare, message, remedy, example, fix, namespaces };
}
