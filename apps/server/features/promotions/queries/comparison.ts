import type { Break, Connection, Effects, Finding, Impact, PromotionComparison } from '#contracts';
import type { Scope } from '#domain';
import { formatPorts, portSetOf } from '#engine';
import { potentialWithout } from '../../changes/queries/potential-difference.ts';

/** What a review shows of one change. */
export interface Shown {
  readonly impact: Impact;
  readonly findings: readonly Finding[];
}

/** What a caller may see in both of two clusters. */
export function commonScope(one: Scope, other: Scope): Scope {
  if (one.everything) return other;
  if (other.everything) return one;
  return { ...one, namespaces: new Set([...one.namespaces].filter((it) => other.namespaces.has(it))) };
}

/** Workloads, nodes and addresses are taken for the same in both clusters if their names are. */
export function compare(here: Shown, there: Shown): PromotionComparison {
  const impacts = [here.impact, there.impact];
  // A connection that is missing from a list that was cut short may be there all the same.
  const byNamespace = impacts.some(({ truncated }) => truncated);
  // Version 0.1.0 recorded neither breaks nor a potential.
  const isCut = ({ breaks, moreBreaks, potential, byNamespace: rows }: Impact): boolean =>
    !breaks || Boolean(moreBreaks) || potential?.omitted !== undefined || (byNamespace && rows.truncated);
  return {
    here: effectsOnlyOf(here, there, byNamespace),
    there: effectsOnlyOf(there, here, byNamespace),
    byNamespace,
    incomplete: impacts.some(isCut),
  };
}

function effectsOnlyOf(one: Shown, other: Shown, byNamespace: boolean): Effects {
  const listingOf = ({ impact }: Shown): Record<'opened' | 'closed', readonly Connection[]> =>
    byNamespace ? impact.byNamespace : impact;
  const none = { opened: [], closed: [] };
  return {
    opened: connectionsWithout(listingOf(one).opened, listingOf(other).opened),
    closed: connectionsWithout(listingOf(one).closed, listingOf(other).closed),
    potential: potentialWithout(one.impact.potential ?? none, other.impact.potential ?? none),
    findings: without(one.findings, other.findings, ({ fingerprint, severity }) => `${fingerprint} ${severity}`),
    breaks: without(one.impact.breaks ?? [], other.impact.breaks ?? [], flowOf),
  };
}

/** A port that is sure here is a difference even if it was uncertain there. */
function connectionsWithout(connections: readonly Connection[], others: readonly Connection[]): Connection[] {
  const known = new Map(others.map((it) => [`${it.from} ${it.to}`, it]));
  return connections.flatMap(({ from, to, ports, uncertain = {} }) => {
    const other = known.get(`${from} ${to}`);
    const sureThere = portSetOf(other?.ports ?? {});
    const sure = portSetOf(ports).minus(sureThere);
    const unsure = portSetOf(uncertain)
      .minus(sureThere)
      .minus(portSetOf(other?.uncertain ?? {}));
    if (sure.isEmpty && unsure.isEmpty) return [];
    return { from, to, ports: formatPorts(sure), ...(!unsure.isEmpty && { uncertain: formatPorts(unsure) }) };
  });
}

function flowOf({ from, to, protocol, port, uncertain }: Break): string {
  return [from, to, protocol, port, uncertain].join(' ');
}

function without<Item>(items: readonly Item[], others: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const known = new Set(others.map(keyOf));
  return items.filter((item) => !known.has(keyOf(item)));
}
