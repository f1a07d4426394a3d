import type { Guarantee, GuaranteeEnd } from '#checks';
import { isEmptySelector, namespacesNamedIn, requirementsOf } from '#engine';
import { NAMESPACE_NAME_LABEL } from '#manifests';
import { Refusal } from '../refusal.ts';
import { existingTenant, type Tenant, type TenantRef } from '../tenancy/state.ts';

/**
 * Whether a guarantee holds tells its reader what its selectors match, and a breach holds up a change. So a tenant's
 * may select by label only among its own pods, and may not promise what takes another team's policies to keep.
 */
export function requireWithinTenant(guarantee: Guarantee, tenants: readonly Tenant[], ref: TenantRef): void {
  const { namespaces } = existingTenant(tenants, ref);
  switch (overreachOf(guarantee, namespaces)) {
    case 'both-ends': {
      const remedy = `Give \`from\` or \`to\` a \`namespace\` of the tenant's: ${namespaces.join(', ')}.`;
      throw refusal(`Neither end of the guarantee is confined to the namespaces of tenant ${ref.tenant}.`, remedy);
    }
    case 'binds-others': {
      const happened =
        "A tenant's `always` guarantee stays among its own pods and outside addresses, since it would bind others.";
      throw refusal(happened, "Ask an admin to state it as the cluster's.");
    }
    case 'reads-labels': {
      const remedy = `Select whole namespaces, with \`namespace\` or by ${NAMESPACE_NAME_LABEL}, or all nodes.`;
      throw refusal("A tenant's guarantee cannot select by labels outside its own namespaces.", remedy);
    }
    case 'compares-labels': {
      const remedy = "Confine both ends to the tenant's namespaces, or ask an admin to state it as the cluster's.";
      throw refusal("A tenant's guarantee cannot use `differentIn` on labels outside its own namespaces.", remedy);
    }
    case undefined:
  }
  const owned = new Set(tenants.flatMap((tenant) => tenant.namespaces));
  const named = foreignEnds(guarantee, namespaces).flatMap(({ namespace, namespaceSelector }) =>
    [namespace ?? [], ...requirementsOf(namespaceSelector).map((it) => ('values' in it ? it.values : []))].flat(),
  );
  const unowned = named.find((name) => !owned.has(name));
  if (unowned !== undefined) {
    throw refusal(`No tenant owns a namespace ${unowned}.`, "Name tenants' namespaces, or ask an admin to state it.");
  }
}

/** If a tenant with only the namespaces `own` could not state the guarantee: those that it names and that are not. */
export function releasedFrom(guarantee: Guarantee, own: readonly string[]): string[] | undefined {
  if (!overreachOf(guarantee, own)) return undefined;
  const named = foreignEnds(guarantee, own).flatMap((end) => namespacesOfEnd(end) ?? []);
  return [...new Set(named)].filter((name) => !own.includes(name));
}

/** The names to which an end confines itself, if it does. */
export function namespacesOfEnd({ namespace, namespaceSelector }: GuaranteeEnd): readonly string[] | undefined {
  return namespace === undefined ? namespacesNamedIn(namespaceSelector) : [namespace];
}

function overreachOf(
  guarantee: Guarantee,
  own: readonly string[],
): 'both-ends' | 'binds-others' | 'reads-labels' | 'compares-labels' | undefined {
  const [other, second] = foreignEnds(guarantee, own);
  if (second) return 'both-ends';
  if (!other || other.cidrs) return undefined;
  if (other.nodes) return isEmptySelector(other.nodes) ? undefined : 'reads-labels';
  if (guarantee.expect === 'always') return 'binds-others';
  if ((guarantee.differentIn ?? NAMESPACE_NAME_LABEL) !== NAMESPACE_NAME_LABEL) return 'compares-labels';
  const byName = requirementsOf(other.namespaceSelector).every(({ key }) => key === NAMESPACE_NAME_LABEL);
  return byName && isEmptySelector(other.podSelector) ? undefined : 'reads-labels';
}

function foreignEnds({ from, to }: Guarantee, own: readonly string[]): GuaranteeEnd[] {
  return [from, to].filter((end) => !isConfined(end, own));
}

function isConfined({ namespace, namespaceSelector }: GuaranteeEnd, own: readonly string[]): boolean {
  if (namespace !== undefined) return own.includes(namespace);
  return requirementsOf(namespaceSelector).some(
    (it) => it.key === NAMESPACE_NAME_LABEL && it.operator === 'In' && it.values.every((name) => own.includes(name)),
  );
}

function refusal(happened: string, remedy: string): Refusal {
  return new Refusal('forbidden', 'guarantee-beyond-tenant', happened, remedy);
}
