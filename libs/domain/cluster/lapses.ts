// A guarantee goes with its tenant or namespace. It is kept, and resumes if the namespace comes back.
import type { Guarantee } from '#checks';
import type { Tenant } from '../tenancy/state.ts';
import type { ClusterEvent, ClusterState, Lapse, StatedGuarantee, Unnumbered } from './state.ts';
import { numbered } from './state.ts';
import { namespacesOfEnd, releasedFrom } from './tenant-guarantee.ts';

/** The namespaces of the inventory, before and after an update. */
export interface NamespaceNames {
  readonly before: readonly string[];
  readonly after: readonly string[];
}

/** Only a namespace that was there can go: a guarantee that is stated ahead of its namespace stays in force. */
export function followNamespaces({ guarantees, lapsed }: ClusterState, names: NamespaceNames): Unnumbered[] {
  const [before, after] = [new Set(names.before), new Set(names.after)];
  const lostBy = ({ from, to }: Guarantee): string[] => {
    const emptied = [from, to]
      .map((end) => namespacesOfEnd(end) ?? [])
      .filter((named) => named.some((name) => before.has(name)) && !named.some((name) => after.has(name)));
    return [...new Set(emptied.flat())];
  };
  const isBack = ({ from, to }: Guarantee): boolean =>
    [from, to].every((end) => namespacesOfEnd(end)?.some((name) => after.has(name)) ?? true);

  const lapses = guarantees.flatMap((stated) => {
    const namespaces = lostBy(stated.guarantee);
    return namespaces.length > 0 ? lapse(stated, { cause: 'namespace-gone', namespaces }) : [];
  });
  const returns = lapsed.filter(({ cause, guarantee }) => cause === 'namespace-gone' && isBack(guarantee)).map(resume);
  return [...lapses, ...returns];
}

/** A deleted tenant's guarantees never resume: a later tenant of that name has not stated them. */
export function followTenants(cluster: ClusterState, tenants: readonly Tenant[]): ClusterEvent[] {
  const all: (StatedGuarantee & Partial<Lapse>)[] = [...cluster.guarantees, ...cluster.lapsed];
  const events = all.flatMap((stated) => {
    if (stated.tenant === undefined || stated.cause === 'tenant-deleted') return [];
    const owner = tenants.find(({ name }) => name === stated.tenant);
    if (!owner) return lapse(stated, { cause: 'tenant-deleted', namespaces: [] });
    const namespaces = releasedFrom(stated.guarantee, owner.namespaces);
    if (stated.cause === 'namespace-released') return namespaces ? [] : resume(stated);
    return namespaces ? lapse(stated, { cause: 'namespace-released', namespaces }) : [];
  });
  return numbered(cluster, events);
}

export function lapseInWords({ cause, namespaces, tenant }: Lapse & Pick<StatedGuarantee, 'tenant'>): string {
  const named = `${namespaces.length === 1 ? 'namespace' : 'namespaces'} ${namespaces.join(', ')}`;
  return {
    'tenant-deleted': `tenant ${tenant} was deleted`,
    'namespace-released': `tenant ${tenant} does not own ${named}`,
    'namespace-gone': `the inventory has lost ${named}`,
  }[cause];
}

function lapse({ tenant, guarantee }: StatedGuarantee, why: Lapse): Unnumbered {
  return { type: 'GuaranteeLapsed', tenant, guarantee, ...why };
}

function resume({ tenant, guarantee }: StatedGuarantee): Unnumbered {
  return { type: 'GuaranteeResumed', tenant, guarantee };
}
