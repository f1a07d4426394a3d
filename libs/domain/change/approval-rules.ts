// Who must approve a change for what it opens, beside the owners of what it edits.
import { ascending, groupBy, homesIn, type HomesOf, type PotentialEntry, type State } from '#engine';
import { canonicalJson } from '#manifests';
import type { ApprovalRule } from '../cluster/settings.ts';
import { Refusal } from '../refusal.ts';
import type { Tenant } from '../tenancy/state.ts';
import type { Opening, RuleRequirement } from './events.ts';

/** Beyond this, a change would wait for ever, so admins and reviewers answer for them all. */
const MAX_TENANTS_ASKED = 5;
const OPENINGS_LISTED = 10;
export const MAX_APPROVAL_RULES = 100;

type Entry = Pick<PotentialEntry, 'direction' | 'from' | 'to' | 'ports'>;
type Homes = ReturnType<HomesOf>;

/** What a change opens, for any pod. */
export interface Opened {
  readonly now: readonly Entry[];
  readonly afterGrants: readonly Entry[];
}

/** What the rules are applied with. It is plain data, so that it can go to an analysis thread. */
export interface Rulebook {
  readonly rules: readonly ApprovalRule[];
  readonly tenants: readonly Tenant[];
  readonly authors: readonly string[];
}

/** An entry, cut down to the namespaces that a rule is about. */
interface Hit extends Pick<Entry, 'ports'>, Readonly<Record<'from' | 'to', Homes>> {
  readonly afterGrants: boolean;
}

type Placed = Hit & { readonly entry: Entry };

/** An entry counts as a whole, whatever exceptions it has: a rule may ask once too often, but never too seldom. */
export function ruleRequirements(opened: Opened, book: Rulebook, state: State): RuleRequirement[] {
  const homesOf = homesIn(state);
  const place = (entries: readonly Entry[], afterGrants: boolean): Placed[] =>
    entries.map((entry) => ({
      entry,
      from: homesOf(entry.from),
      to: homesOf(entry.to),
      ports: entry.ports,
      afterGrants,
    }));
  const all = [...place(opened.now, false), ...place(opened.afterGrants, true)];
  return book.rules.flatMap((rule) =>
    rule.group === undefined ? ofOtherTenants(rule, all, book, state) : ofGroup(rule, rule.group, all, homesOf),
  );
}

function ofGroup(rule: ApprovalRule, group: string, all: readonly Placed[], homesOf: HomesOf): RuleRequirement[] {
  const guarded = [
    ['to', rule.into, 'ingress'],
    ['from', rule.outOf, 'egress'],
  ] as const;
  const hits = guarded.flatMap(([end, selector, ownSide]) =>
    all.flatMap((it): Hit | [] => {
      if (!selector || (rule.ownSideOnly && it.entry.direction !== ownSide)) return [];
      const homes = homesOf(it.entry[end], selector);
      return homes === 'any' || homes.length > 0 ? { ...it, [end]: homes } : [];
    }),
  );
  return hits.length > 0 ? [{ kind: 'group', group, ...demand(rule, hits) }] : [];
}

/** A tenant is not asked if one of its members wrote the change: it is then the one that asks. */
function ofOtherTenants(
  rule: ApprovalRule,
  all: readonly Placed[],
  { tenants, authors }: Rulebook,
  { inventory }: State,
): RuleRequirement[] {
  const owners = new Map(tenants.flatMap((tenant) => tenant.namespaces.map((it) => [it, tenant] as const)));
  const existing = new Set(inventory.namespaces.map(({ name }) => name));
  const unnamed: Hit[] = [];
  const future: Hit[] = [];
  const named: (Hit & { tenant: Tenant; namespace: string })[] = [];
  for (const it of all) {
    const [subjects, end] = it.entry.direction === 'ingress' ? [it.to, 'from' as const] : [it.from, 'to' as const];
    const peers = it[end];
    // Only a name confines a selector: a namespace of any tenant may get any label.
    if (peers === 'any') unnamed.push(it);
    for (const namespace of peers === 'any' ? [] : peers) {
      const tenant = owners.get(namespace);
      // A namespace that is yet to be made may go to any tenant, and by then the connection is open.
      if (!tenant && !existing.has(namespace) && (subjects === 'any' || subjects.some((own) => own !== namespace)))
        future.push({ ...it, [end]: [namespace] });
      if (!tenant || authors.some((author) => tenant.members.includes(author))) continue;
      if (subjects === 'any' || subjects.some((subject) => owners.get(subject) !== tenant))
        named.push({ ...it, [end]: [namespace], tenant, namespace });
    }
  }

  const byTenant = [...groupBy(named, ({ tenant }) => tenant)].sort(([a], [b]) => ascending(a.name, b.name));
  const isTooMany = byTenant.length > MAX_TENANTS_ASKED;
  const asked = byTenant.filter(([{ members }]) => !isTooMany && members.length >= rule.count);
  const rest = [...unnamed, ...future, ...named.filter((it) => !asked.some(([tenant]) => tenant === it.tenant))];
  const whyNotAsked = isTooMany ? 'too-many' : 'no-members';
  const whyUnknown = unnamed.length > 0 ? 'unnamed' : 'future';
  const standsIn = unnamed.length + future.length > 0 ? whyUnknown : whyNotAsked;
  return [
    ...asked.map(([{ name }, hits]): RuleRequirement => {
      const namespaces = [...new Set(hits.map(({ namespace }) => namespace))].sort();
      return { kind: 'tenant', tenant: name, namespaces, ...demand(rule, hits) };
    }),
    ...(rest.length > 0 ? [{ kind: 'platform', standsIn, ...demand(rule, rest) } as const] : []),
  ];
}

function demand({ name, reason, count }: ApprovalRule, hits: readonly Hit[]): Omit<RuleRequirement, 'kind'> {
  const some = (homes: Homes): (string | undefined)[] =>
    homes === 'any' || homes.length === 0 ? [undefined] : homes.slice(0, OPENINGS_LISTED + 1);
  const all = hits.flatMap((it) =>
    some(it.from).flatMap((from) =>
      some(it.to).map((to): Opening => ({ ...(from && { from }), ...(to && { to }), ports: it.ports })),
    ),
  );
  const distinct = [...new Map(all.map((it) => [canonicalJson(it), it]))].sort(([a], [b]) => ascending(a, b));
  return {
    rule: name,
    ...(reason && { reason }),
    count,
    openings: distinct.slice(0, OPENINGS_LISTED).map(([, opening]) => opening),
    ...(distinct.length > OPENINGS_LISTED && { moreOpenings: true }),
    ...(hits.every(({ afterGrants }) => afterGrants) && { afterGrants: true }),
  };
}

/** It takes the place of a rule with the same name. */
export function withApprovalRule(rules: readonly ApprovalRule[], rule: ApprovalRule): ApprovalRule[] {
  if (rules.some(({ name }) => name === rule.name)) return rules.map((it) => (it.name === rule.name ? rule : it));
  if (rules.length < MAX_APPROVAL_RULES) return [...rules, rule];
  const happened = `A cluster has at most ${MAX_APPROVAL_RULES} approval rules.`;
  throw new Refusal('conflict', 'too-many-approval-rules', happened, 'Remove one, or cover more with one selector.');
}

export function withoutApprovalRule(rules: readonly ApprovalRule[], name: string): ApprovalRule[] {
  if (rules.some((rule) => rule.name === name)) return rules.filter((rule) => rule.name !== name);
  const remedy = 'Check the name with `tierline approval-rule list`.';
  throw new Refusal('not-found', 'unknown-approval-rule', `There is no approval rule named ${name}.`, remedy);
}
