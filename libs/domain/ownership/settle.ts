// Who owns each namespace follows from what is stated (lists, selectors, patterns, rules) and from the inventory.
// It is worked out whenever one of those moves, in the same transaction, and the outcome is recorded as events.
import { isDeepStrictEqual } from 'node:util';
import { isSystemNamespace } from '#checks';
import { ascending, groupBy, memo } from '#engine';
import { isNamespaceName, type Namespace } from '#manifests';
import { type ClusterState, guaranteesOfTenant } from '../cluster/state.ts';
import type { TenancyEvent, Tenant, TenantOrigin } from '../tenancy/state.ts';
import { listedBy, namedMembersOf, ownerOf, without } from '../tenancy/state.ts';
import { type Labelling, NamespaceIndex } from './claims.ts';
import { filledIn, type TenantConflict, type TenantRule, type TenantRuleEvent, type TenantRules } from './rules.ts';

type Tenants = readonly Tenant[];

export interface Settlement {
  readonly tenancy: TenancyEvent[];
  readonly rules: TenantRuleEvent[];
}

export interface NamespaceMove {
  readonly namespace: string;
  readonly from?: string;
  readonly to?: string;
}

interface Claims {
  /** For each namespace, the tenants that would own it. */
  readonly claimants: Map<string, Set<string>>;
  /** For each namespace, the first reason why a match did not count. */
  readonly refused: Map<string, TenantConflict>;
  /** For each tenant, the values that lead to it now. */
  readonly origins: Map<string, TenantOrigin[]>;
}

/** Whether ownership can hang on the inventory at all. */
export function readsLabels(tenants: Tenants, { rules }: TenantRules): boolean {
  return rules.length > 0 || tenants.some(({ selector, patterns }) => selector ?? patterns);
}

export function settleOwnership(
  cluster: ClusterState,
  tenants: Tenants,
  { rules, conflicts }: TenantRules,
  labelling: Labelling,
): Settlement {
  const claims = claimsOn(labelling, cluster, tenants, rules);
  const sole = [...claims.claimants].flatMap(([namespace, [tenant, rival]]) => (rival ? [] : { namespace, tenant }));
  const owned = groupBy(sole, ({ tenant }) => tenant);
  const known = new Map(tenants.map((tenant) => [tenant.name, tenant]));

  const tenancy = [...new Set([...known.keys(), ...claims.origins.keys()])].sort().flatMap((name) => {
    const [ref, tenant] = [{ cluster: cluster.name, tenant: name }, known.get(name)];
    const namespaces = (owned.get(name) ?? []).map(({ namespace }) => namespace).sort();
    const present = claims.origins.get(name) ?? [];
    const origins = [...present, ...(tenant ? vacantOrigins(tenant, present, rules) : [])].sort(
      (a, b) => ascending(a.rule, b.rule) || ascending(a.value, b.value),
    );
    const [gained, lost] = [
      without(namespaces, tenant?.namespaces ?? []),
      without(tenant?.namespaces ?? [], namespaces),
    ];
    const moved: TenancyEvent[] =
      gained.length + lost.length > 0 ? [{ type: 'TenantNamespacesMoved', ...ref, gained, lost }] : [];

    if (!tenant) return [{ type: 'TenantCreated', ...ref, namespaces: [], origins } as const, ...moved];
    if (tenant.origins && present.length === 0 && !hasAnythingOfItsOwn(tenant, cluster))
      return [...moved, { type: 'TenantDeleted', ...ref, unclaimed: true } as const];
    if (isDeepStrictEqual(origins, tenant.origins ?? [])) return moved;
    return [{ type: 'TenantOriginsChanged', ...ref, origins } as const, ...moved];
  });
  return { tenancy, rules: conflictEvents(cluster.name, conflicts, conflictsIn(claims)) };
}

function claimsOn(
  labelling: Labelling,
  { settings }: ClusterState,
  tenants: Tenants,
  rules: readonly TenantRule[],
): Claims {
  const claims: Claims = { claimants: new Map(), refused: new Map(), origins: new Map() };
  const index = new NamespaceIndex(labelling.namespaces);
  const profile = settings.profile ?? labelling.defaultProfile;
  const claim = (namespace: string, tenant: string): unknown =>
    memo(claims.claimants, namespace, () => new Set()).add(tenant);
  const refuse = (namespace: string, cause: TenantConflict['cause'], tenant: string): unknown =>
    memo(claims.refused, namespace, () => ({ namespace, cause, tenants: [tenant] }));
  /** A stray label must not hand a team the platform's own namespace. That takes a list. */
  const match = (namespace: Namespace, tenant: string): boolean => {
    const isPlatforms = isSystemNamespace(namespace, profile, settings.checks);
    if (isPlatforms) refuse(namespace.name, 'platform-namespace', tenant);
    else claim(namespace.name, tenant);
    return !isPlatforms;
  };

  for (const tenant of tenants.toSorted((a, b) => ascending(a.name, b.name))) {
    for (const namespace of listedBy(tenant)) claim(namespace, tenant.name);
    for (const namespace of index.matching(tenant)) match(namespace, tenant.name);
  }
  const leadsTo = ruleTargets(tenants);
  for (const rule of rules) {
    for (const { value, namespaces } of index.valuesOf(rule)) {
      const name = leadsTo(rule, value);
      // Made legal, `Team_A` would fall together with `team-a`, and two teams would share their namespaces.
      if (!isNamespaceName(name)) for (const namespace of namespaces) refuse(namespace.name, 'illegal-name', name);
      else if (namespaces.filter((namespace) => match(namespace, name)).length > 0)
        memo(claims.origins, name, () => []).push(originOf(rule, value));
    }
  }
  return claims;
}

/** A renamed tenant keeps the values that it had, so that its namespaces can be relabelled afterwards. */
function ruleTargets(tenants: Tenants): (rule: TenantRule, value: string) => string {
  const names = new Set(tenants.map(({ name }) => name));
  const renamed = tenants.filter(({ formerNames, origins }) => formerNames && origins);
  return (rule, value) => {
    const name = filledIn(rule.tenant, value);
    if (names.has(name)) return name;
    const holder = renamed.find(
      ({ formerNames, origins }) =>
        formerNames!.some((it) => it.name === name) &&
        origins!.some((it) => it.rule === rule.name && it.value === value),
    );
    return holder?.name ?? name;
  };
}

function originOf({ name, groups }: TenantRule, value: string): TenantOrigin {
  return { rule: name, value, groups: groups.map((group) => filledIn(group, value)) };
}

/** A tenant whose last value has vanished keeps it, and with it its groups, in case the value returns. */
function vacantOrigins(tenant: Tenant, present: readonly TenantOrigin[], rules: readonly TenantRule[]): TenantOrigin[] {
  if (present.length > 0) return [];
  const names = [tenant.name, ...(tenant.formerNames ?? []).map(({ name }) => name)];
  return (tenant.origins ?? []).flatMap(({ rule: name, value }) => {
    const rule = rules.find((it) => it.name === name);
    return rule && names.includes(filledIn(rule.tenant, value)) ? { ...originOf(rule, value), vacant: true } : [];
  });
}

/** Whether an admin has stated anything of it, beside its name. */
export function isStated(tenant: Tenant): boolean {
  const { selector, patterns, groups } = tenant;
  return listedBy(tenant).length + namedMembersOf(tenant).length > 0 || (selector ?? patterns ?? groups) !== undefined;
}

/** Whether deleting it would lose something that its rule could not make again. */
function hasAnythingOfItsOwn(tenant: Tenant, cluster: ClusterState): boolean {
  return isStated(tenant) || tenant.formerNames !== undefined || guaranteesOfTenant(cluster, tenant.name).length > 0;
}

function conflictsIn({ claimants, refused }: Claims): TenantConflict[] {
  const contested = [...claimants].flatMap(([namespace, tenants]): TenantConflict[] =>
    tenants.size > 1 ? [{ namespace, cause: 'several-tenants', tenants: [...tenants].sort() }] : [],
  );
  const unowned = [...refused.values()].filter(({ namespace }) => !claimants.has(namespace));
  return [...contested, ...unowned].sort((a, b) => ascending(a.namespace, b.namespace));
}

function conflictEvents(
  cluster: string,
  before: readonly TenantConflict[],
  after: readonly TenantConflict[],
): TenantRuleEvent[] {
  const earlier = new Map(before.map((conflict) => [conflict.namespace, conflict]));
  const found = after.filter((conflict) => !isDeepStrictEqual(conflict, earlier.get(conflict.namespace)));
  const cleared = without(
    [...earlier.keys()],
    after.map(({ namespace }) => namespace),
  );
  return found.length + cleared.length > 0 ? [{ type: 'TenantConflictsChanged', cluster, found, cleared }] : [];
}

/** For a deleted cluster whose name is taken again. */
export function endTenancy(cluster: string, tenants: Tenants, { rules, conflicts }: TenantRules): Settlement {
  return {
    tenancy: tenants.map(({ name }) => ({ type: 'TenantDeleted', cluster, tenant: name })),
    rules: [
      ...rules.map(({ name }) => ({ type: 'TenantRuleRemoved', cluster, name }) as const),
      ...conflictEvents(cluster, conflicts, []),
    ],
  };
}

export function movesBetween(before: Tenants, after: Tenants): NamespaceMove[] {
  if (before === after) return [];
  const namespaces = new Set([...before, ...after].flatMap((tenant) => tenant.namespaces));
  return [...namespaces].sort().flatMap((namespace) => {
    const [from, to] = [ownerOf(before, namespace)?.name, ownerOf(after, namespace)?.name];
    return from === to ? [] : { namespace, from, to };
  });
}
