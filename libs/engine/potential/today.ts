// How a potential stands to the workloads that are there today. None of this is part of its digest.
import type { Connections } from '../connections/connections.ts';
import type { Half } from '../impact/differences.ts';
import type { Impact } from '../impact/impact.ts';
import { sourcesOf } from '../rows/cells.ts';
import { isNegative, namespacesNamedIn, requirementsOf } from '../selectors.ts';
import { rangeSet } from '../sets/addresses.ts';
import { Bitset } from '../sets/bitset.ts';
import { portSetOf } from '../sets/ports.ts';
import type { EndpointSet } from '../topology/endpoint.ts';
import { podGroupsOf } from '../topology/pod-groups.ts';
import { setOf, type Topology } from '../topology/topology.ts';
import { PEER_END, SUBJECT_END } from './dimensions.ts';
import type { Ends } from './flows.ts';
import type { PotentialEntry } from './potential.ts';

export interface ListedEntry extends PotentialEntry {
  /** It is about a few labelled pods of named namespaces, and the impact lists every pair of them. */
  readonly shown?: true;
  /** It concerns a namespace that has no workload, so the impact can say nothing of that. */
  readonly unpopulated?: true;
}

export type PotentialListing = Readonly<Record<Half, readonly ListedEntry[]>>;

export function besideImpact(potential: PotentialListing, impact: Impact): PotentialListing {
  const { topology } = impact.after;
  const { onPodNetwork, onHostNetwork } = podGroupsOf(topology.inventory);
  const populated = new Set([...onPodNetwork, ...onHostNetwork].map(({ namespace }) => namespace));
  const listed = (half: Half): ListedEntry[] =>
    potential[half].map((entry) => ({
      ...entry,
      ...(isShown(entry, impact[half]) && { shown: true }),
      ...(isUnpopulated(entry, topology, populated) && { unpopulated: true }),
    }));
  return { opened: listed('opened'), closed: listed('closed') };
}

function isUnpopulated(entry: PotentialEntry, topology: Topology, populated: ReadonlySet<string>): boolean {
  const [subjects, peers] = [entry[SUBJECT_END[entry.direction]], entry[PEER_END[entry.direction]]];
  const selected = topology.selectNamespaces(subjects.namespaceSelector).map(({ name }) => name);
  const named = [subjects, peers].flatMap(({ namespaceSelector }) => namespacesNamedIn(namespaceSelector) ?? []);
  return selected.length === 0 || [...selected, ...named].some((name) => !populated.has(name));
}

function isShown(entry: PotentialEntry, connections: Connections): boolean {
  if (entry.except.length > 0 || entry.portNames || entry.uncertain || entry.unproved) return false;
  const [from, to] = [fewEndpoints(connections.topology, entry.from), fewEndpoints(connections.topology, entry.to)];
  if (from.isEmpty || to.isEmpty || from.intersects(to)) return false;
  const ports = portSetOf(entry.ports);
  const whole = [...connections.filter({ from, to }).columns()].filter(
    ({ cells }) => sourcesOf(cells.filter(({ access }) => access.allowed.covers(ports))).size === from.size,
  );
  return whole.length === to.size;
}

/** None where a reader could not guess from a list of endpoints what else the selectors take in. */
function fewEndpoints(topology: Topology, { namespaceSelector, podSelector, ...other }: Ends): EndpointSet {
  if (other.nodeSelector || other.domainNames) return Bitset.EMPTY;
  if (!other.addresses) {
    const isPicked = requirementsOf(podSelector).some((it) => !isNegative(it) && 'values' in it);
    return isPicked && namespacesNamedIn(namespaceSelector)
      ? topology.select({ namespaceSelector, podSelector })
      : Bitset.EMPTY;
  }
  const addresses = rangeSet(other.addresses);
  if (namespaceSelector || addresses.intersects(topology.podNetwork)) return Bitset.EMPTY;
  return setOf(topology.ranges.filter((range) => addresses.intersects(range.addresses)));
}
