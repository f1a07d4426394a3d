// What a tenant may learn from an analysis. Impacts and findings pass through these functions on their way
// out. It is pure, so that analysis threads can narrow a result before they cut it short.
import { type Caveat, withCaveats } from '#analysis';
import { declaringNamespace, type Finding, isOwnFinding, type Review, tenantView } from '#checks';
import type { Break, ChangedConnection, Connection, Decision, Impact } from '#contracts';
import { namespaceOf, type Scope, seesNamespace } from '#domain';
import { type Connections, type ImpactListing, type NamespacePotential, type RuleName, sumOfPotentials } from '#engine';

/** Whether the caller may read a policy: its text, its history and its findings. */
export function seesPolicy(scope: Scope, policy: string): boolean {
  const namespace = namespaceOf(policy);
  return scope.everything || (namespace !== undefined && scope.namespaces.has(namespace));
}

/** An end is `namespace/name` or a namespace. A node's id or an address is never a valid namespace name. */
export function ownsEnd(scope: Scope, end: string): boolean {
  return seesNamespace(scope, end.split('/', 1)[0] ?? '');
}

/** Keeps the connections with an end in the caller's namespaces. Call it before counting, paging or cutting short. */
export function narrowed(scope: Scope, connections: Connections): Connections {
  return scope.everything
    ? connections
    : connections.filter({ touching: connections.topology.inNamespaces(scope.namespaces) });
}

/** A tenant is told only the name of an admin rule that decides its flow, and nothing of another tenant's policy. */
export function discloseRule<Named extends RuleName & Pick<Decision, 'moreRules'>>(scope: Scope, named: Named): Named {
  const { policy, rule, moreRules, ruleIndex: _ruleIndex, priority: _priority, ...rest } = named;
  if (policy === undefined || seesPolicy(scope, policy)) return named;
  return (
    namespaceOf(policy) === undefined ? { ...rest, policy, rule, ...(moreRules && { moreRules }) } : rest
  ) as Named;
}

export function discloseConnection(scope: Scope, connection: ChangedConnection): ChangedConnection {
  const disclose = (decisions: ChangedConnection['before']): ChangedConnection['before'] =>
    distinct(decisions.map((decision) => discloseRule(scope, decision)));
  return { ...connection, before: disclose(connection.before), after: disclose(connection.after) };
}

/** An object in another's namespace is no more a tenant's to know of than a policy there. */
export function discloseDeclarer<Flow extends { readonly declaredBy?: string }>(scope: Scope, flow: Flow): Flow {
  const home = declaringNamespace(flow.declaredBy ?? '');
  return home === undefined || seesNamespace(scope, home) ? flow : { ...flow, declaredBy: undefined };
}

/** One of its own flows, unless only an object in another's namespace needs it: even its presence would tell of that. */
export function seesBreak(scope: Scope, broken: Break): boolean {
  const { from, to, seen, declaredBy } = discloseDeclarer(scope, broken);
  return (ownsEnd(scope, from) || ownsEnd(scope, to)) && (seen ?? declaredBy) !== undefined;
}

/** The rule that mends it is for whoever may edit the policy. */
function discloseBreak(scope: Scope, { fix, ...broken }: Break): Break {
  return {
    ...discloseRule(scope, discloseDeclarer(scope, broken)),
    ...(fix && seesPolicy(scope, broken.policy ?? '') && { fix }),
  };
}

/** Beside the whole potential and caveats, the impact of a change keeps what the owners of its policies are shown. */
export interface StoredImpact extends Impact {
  readonly potentialIn?: readonly NamespacePotential[];
  readonly caveatsIn?: readonly { readonly namespaces: readonly string[]; readonly caveat: Caveat }[];
}

/** Give it an impact that is complete, or that was `narrowed` to this scope before it was cut short. */
export function discloseImpact(scope: Scope, { potentialIn = [], caveatsIn = [], ...impact }: StoredImpact): Impact {
  if (scope.everything) return impact;
  const own = ({ from, to }: Connection): boolean => ownsEnd(scope, from) || ownsEnd(scope, to);
  const potential = sumOfPotentials(potentialIn.filter(({ namespace }) => scope.namespaces.has(namespace)));
  const { replicas, truncated, byNamespace } = impact;
  const disclose = (listing: ImpactListing): ImpactListing => {
    const [opened = [], closed = []] = [listing.opened, listing.closed].map((half) =>
      half.filter(own).map((connection) => discloseConnection(scope, connection)),
    );
    return { opened, closed, total: truncated ? listing.total : { opened: opened.length, closed: closed.length } };
  };
  const caveats = caveatsIn.filter(({ namespaces }) => namespaces.every((it) => scope.namespaces.has(it)));
  const breaks = impact.breaks?.filter((it) => seesBreak(scope, it)).map((it) => discloseBreak(scope, it));
  return {
    ...(breaks && { breaks }),
    ...(impact.moreBreaks && { moreBreaks: impact.moreBreaks }),
    ...withCaveats(
      disclose(impact),
      caveats.map(({ caveat }) => caveat),
    ),
    ...(replicas && { replicas: disclose(replicas) }),
    ...(potential && { potential }),
    truncated,
    byNamespace: { ...byNamespace, opened: byNamespace.opened.filter(own), closed: byNamespace.closed.filter(own) },
  };
}

/**
 * With `all`, as for the findings of a tenant's own change, one that it may not read is still reported, without its
 * particulars: nobody should be blocked by something that they cannot see at all.
 */
export function discloseFindings(scope: Scope, { findings, advice = [] }: Review, all: boolean): Finding[] {
  if (scope.everything) return [...findings, ...advice];
  const isAboutOwn = (finding: Finding): boolean =>
    isOwnFinding(finding, scope.namespaces) || (finding.policy !== undefined && seesPolicy(scope, finding.policy));
  return findings
    .filter((finding) => all || isAboutOwn(finding))
    .map((finding) => tenantView(finding, scope.namespaces));
}

/** Removes duplicates among redacted items, because their number would reveal something of the hidden policies. */
export function distinct<Item>(items: readonly Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
}
