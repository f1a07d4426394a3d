// How a potential stands to the workloads that are there today. None of this is part of its digest.
import type { Link } from '../connections/connections.ts';
import type { Half } from '../impact/differences.ts';
import type { Impact } from '../impact/impact.ts';
import { namespacesNamedIn } from '../selectors.ts';
import { portSetOf } from '../sets/ports.ts';
import { podGroupsOf } from '../topology/pod-groups.ts';
import type { Topology } from '../topology/topology.ts';
import { PEER_END, SUBJECT_END } from './dimensions.ts';
import type { Ends } from './flows.ts';
import type { PotentialEntry } from './potential.ts';

export interface ListedEntry extends PotentialEntry {
  /** It is about labelled pods of named namespaces, which are one pair today, and a short impact lists that. */
  readonly shown?: true;
  /** It concerns a namespace that has no workload, so the impact can say nothing of that. */
  readonly unpopulated?: true;
}

export interface PotentialListing extends Readonly<Record<Half, readonly ListedEntry[]>> {
  /** How many more entries there are, where the lists are cut short. */
  readonly omitted?: Readonly<Record<Half, number>>;
}

/** Entries about namespaces without workloads are kept first, since no connection hints at those. */
export function cutPotential(potential: PotentialListing, limit: number): PotentialListing {
  const { opened, closed } = potential;
  if (Math.max(opened.length, closed.length) <= limit) return potential;
  const cut = (entries: readonly ListedEntry[]): ListedEntry[] =>
    entries.toSorted((a, b) => Number(b.unpopulated ?? false) - Number(a.unpopulated ?? false)).slice(0, limit);
  const omitted = { opened: Math.max(0, opened.length - limit), closed: Math.max(0, closed.length - limit) };
  return { opened: cut(opened), closed: cut(closed), omitted };
}

/** No listing is cut shorter than this, unless its reader asks. */
const SHORT = 20;

export function besideImpact(potential: PotentialListing, impact: Impact): PotentialListing {
  const { topology } = impact.after;
  const { onPodNetwork, onHostNetwork } = podGroupsOf(topology.inventory);
  const populated = new Set([...onPodNetwork, ...onHostNetwork].map(({ namespace }) => namespace));
  const listed = (half: Half): ListedEntry[] => {
    if (potential[half].length === 0) return [];
    const { links, next } = impact[half].page(SHORT);
    return potential[half].map((entry) => ({
      ...entry,
      ...(!next && isShown(entry, links, impact[half].topology) && { shown: true }),
      ...(isUnpopulated(entry, topology, populated) && { unpopulated: true }),
    }));
  };
  return { opened: listed('opened'), closed: listed('closed') };
}

function isUnpopulated(entry: PotentialEntry, topology: Topology, populated: ReadonlySet<string>): boolean {
  const [subjects, peers] = [entry[SUBJECT_END[entry.direction]], entry[PEER_END[entry.direction]]];
  const selected = topology.selectNamespaces(subjects.namespaceSelector).map(({ name }) => name);
  const named = [subjects, peers].flatMap(({ namespaceSelector }) => namespacesNamedIn(namespaceSelector) ?? []);
  return selected.length === 0 || [...selected, ...named].some((name) => !populated.has(name));
}

function isShown(entry: PotentialEntry, links: readonly Link[], topology: Topology): boolean {
  if (entry.except.length > 0 || entry.portNames || entry.uncertain || entry.unproved) return false;
  const [from, to] = [onlyWorkload(topology, entry.from), onlyWorkload(topology, entry.to)];
  const link = links.find((it) => it.from[0].index === from && it.to[0].index === to);
  return link?.access.allowed.covers(portSetOf(entry.ports)) ?? false;
}

/** Nothing where a reader could not guess from one workload's name what else the selectors take in. */
function onlyWorkload(topology: Topology, { namespaceSelector, podSelector, ...other }: Ends): number | undefined {
  const isPicked = namespacesNamedIn(namespaceSelector)?.length === 1 && podSelector && !podSelector.matchExpressions;
  if (!isPicked || Object.keys(other).length > 0) return undefined;
  const selected = topology.select({ namespaceSelector, podSelector });
  return selected.size === 1 ? selected.first : undefined;
}
