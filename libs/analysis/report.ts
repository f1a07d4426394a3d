// What reaches one namespace and what it reaches, by which rule. The server adds who approved that, and since when.
import type { DecidedLink, Disclose, Endpoint, EndpointSet, PortSet, Topology } from '#engine/internal';
import { Bitset, decidedLinks, endId, endpointsNamed, formatPorts, matrixOf, OUTSIDE } from '#engine/internal';
import { listed, type NamespaceReport, type ReportDirection, type ReportedConnection } from '#wording';
import { caveatsOf, withCaveats } from './caveats.ts';
import type { Caveat } from './gaps.ts';
import { modelOf, type State, type View } from './state.ts';

export interface ReportOptions {
  readonly namespace: string;
  readonly direction?: ReportDirection;
  /** Keeps the connections with this text in the name of an end. Addresses go by `(outside)`. */
  readonly search?: string;
  /** The most pairs of ends to list. */
  readonly limit: number;
}

export interface ReportedLink extends DecidedLink {
  readonly direction: ReportDirection;
}

/** A report whose connections are still in the engine's terms. */
export type LinkReport = Omit<NamespaceReport, 'connections'> & { readonly links: readonly ReportedLink[] };

export function report(state: State, options: ReportOptions): NamespaceReport {
  const { links, ...rest } = linkReport(state, options);
  return { ...rest, connections: links.map((link) => reportedConnection(link)) };
}

export function linkReport(state: State, options: ReportOptions, view?: View, disclose?: Disclose): LinkReport {
  const { namespace, direction, search, limit } = options;
  const model = modelOf(state);
  const { topology } = model;
  // Refuses a namespace that does not exist, which would otherwise seem to be closed to everything.
  endpointsNamed(topology, namespace);
  const own = topology.inNamespace(namespace);
  const others = topology.all.minus(own);
  const matrix = matrixOf(model).filter({ touching: search ? named(topology, search) : undefined });
  const sections = [
    ['in', matrix.filter({ from: others, to: own })],
    ['out', matrix.filter({ from: own, to: others })],
    ['within', matrix.filter({ from: own, to: own })],
  ] as const;

  const links: ReportedLink[] = [];
  let [total, shown] = [0, 0];
  for (const [way, connections] of sections.filter(([it]) => it === (direction ?? it))) {
    const page = connections.page(limit - shown).links;
    total += connections.count();
    shown += page.length;
    for (const link of page)
      links.push(...decidedLinks(model, link, disclose).map((decided) => ({ ...decided, direction: way })));
  }
  const counts = { total, listed: shown, truncated: shown < total };
  return withCaveats({ namespace, direction, search, profile: model.profile, ...counts, links }, [
    ...onHostNetwork(state, namespace),
    ...caveatsOf(state, view),
  ]);
}

export function reportedConnection(link: ReportedLink, ports: PortSet = link.ports): ReportedConnection {
  const { direction, verdict, reason, decisions } = link;
  return {
    direction,
    from: endId(link.from),
    to: endId(link.to),
    ...(verdict === 'allow' ? { ports: formatPorts(ports) } : { ports: {}, uncertain: formatPorts(ports) }),
    reason,
    egress: decisions.filter((it) => it.direction === 'egress'),
    ingress: decisions.filter((it) => it.direction === 'ingress'),
  };
}

/** A range does not go by its id, whose bounds may come from a policy that the reader cannot see. */
function named({ endpoints }: Topology, search: string): EndpointSet {
  const matches = ({ type, id }: Endpoint): boolean =>
    (type === 'range' ? OUTSIDE : id).toLowerCase().includes(search.toLowerCase());
  return Bitset.of(endpoints.filter(matches).map(({ index }) => index));
}

function onHostNetwork({ inventory }: State, namespace: string): Caveat[] {
  const names = [...inventory.workloads, ...inventory.pods]
    .filter((it) => it.namespace === namespace && it.hostNetwork)
    .map(({ name }) => name);
  if (names.length === 0) return [];
  const message =
    `No policy protects or limits what runs on the host network: ${listed(names)}. ` +
    'Its connections are those of its nodes, and are not listed here.';
  return [{ code: 'host-network', message }];
}
