import { dump } from 'js-yaml';
import type { ConfigurationEffects, ConfigurationStep } from '#contracts';
import type { ClusterState, Tenant, TenantRules } from '#domain';
import { clusters, explainConflict, lapseInWords, movesBetween, tenancy, tenantRules, without } from '#domain';
import { canonicalJson } from '#manifests';
import { acrossClusters, type Entry, hasEntry, type Reader } from './entries.ts';

export function stepsBetween(before: readonly Entry[], after: readonly Entry[]): ConfigurationStep[] {
  const byKey = (entries: readonly Entry[]): Map<string, Entry> =>
    new Map(entries.map((it) => [`${it.kind}/${it.cluster}/${it.name}`, it]));
  const [earlier, later] = [byKey(before), byKey(after)];
  const steps = [...new Map([...earlier, ...later])].flatMap(([key, { kind, name, cluster }]) => {
    const [was, is] = [earlier.get(key), later.get(key)];
    const fields = Object.keys({ ...was?.fields, ...is?.fields }).flatMap((field) => {
      const [one, other] = [was?.fields[field], is?.fields[field]];
      return canonicalJson([one]) === canonicalJson([other])
        ? []
        : { field, before: inLine(one), after: inLine(other) };
    });
    if (was && is) return fields.length > 0 ? { action: 'change' as const, kind, name, cluster, fields } : [];
    return { action: is ? ('add' as const) : ('remove' as const), kind, name, cluster, fields };
  });
  return acrossClusters(steps);
}

function inLine(value: unknown): string | undefined {
  return value === undefined ? undefined : dump(value, { flowLevel: 0, lineWidth: -1, noRefs: true }).trimEnd();
}

export interface Ownership {
  readonly cluster: string;
  readonly tenants: readonly Tenant[];
  readonly conflicts: TenantRules['conflicts'];
  readonly lapsed: ClusterState['lapsed'];
}

export async function ownershipOf(from: Reader, cluster: string): Promise<Ownership> {
  const [tenants, { conflicts }] = [await from.load(tenancy, cluster), await from.load(tenantRules, cluster)];
  return { cluster, tenants, conflicts, lapsed: (await from.load(clusters, cluster))?.lapsed ?? [] };
}

/** Nothing if nothing follows in this cluster. */
export function effectsBetween(before: Ownership, after: Ownership): ConfigurationEffects | undefined {
  const known = new Set(before.conflicts.map((conflict) => canonicalJson(conflict)));
  const effects = {
    created: rulesOnlyIn(after, before),
    deleted: rulesOnlyIn(before, after),
    moves: movesBetween(before.tenants, after.tenants),
    conflicts: after.conflicts.filter((conflict) => !known.has(canonicalJson(conflict))).map(explainConflict),
    joined: membersOnlyIn(after, before),
    left: membersOnlyIn(before, after),
    lapsed: after.lapsed
      .filter((lapse) => !before.lapsed.includes(lapse))
      .map((lapse) => ({ name: lapse.guarantee.name, tenant: lapse.tenant, reason: lapseInWords(lapse) })),
  };
  return Object.values(effects).some((list) => list.length > 0) ? { cluster: after.cluster, ...effects } : undefined;
}

/** The others are among the steps. */
function rulesOnlyIn(one: Ownership, other: Ownership): string[] {
  const namesOf = (tenants: readonly Tenant[]): string[] => tenants.map(({ name }) => name);
  return without(namesOf(one.tenants.filter((tenant) => !hasEntry(tenant))), namesOf(other.tenants)).sort();
}

function membersOnlyIn(one: Ownership, other: Ownership): { tenant: string; user: string }[] {
  const others = new Map(other.tenants.map(({ name, members }) => [name, members]));
  return one.tenants.flatMap(({ name, members }) =>
    without(members, others.get(name) ?? []).map((user) => ({ tenant: name, user })),
  );
}
