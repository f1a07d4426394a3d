// Most updates of an inventory bring or take a few workloads, and are not worth comparing every connection for.
import { isDeepStrictEqual } from 'node:util';
import { DIRECTIONS } from '../lowering/rule.ts';
import { memo } from '../memo.ts';
import type { Model } from '../model.ts';
import { Bitset } from '../sets/bitset.ts';
import type { Term } from '../terms/term.ts';
import { type EndpointSet, lastingName, type WorkloadEndpoint } from '../topology/endpoint.ts';

/** A term, cut down to the endpoints that two models share. */
interface SharedTerm {
  readonly term: Term;
  readonly sources: EndpointSet;
  readonly destinations: EndpointSet;
}

/**
 * Proves that nothing opens or closes between the endpoints that both models have: the same terms take in the same of
 * them, in the same order. Where it gives false, only a comparison can tell.
 */
export function keepsExisting(before: Model, after: Model): boolean {
  const pairs = pairsOf(before, after);
  if (!pairs) return false;
  const [was, is] = [sharedTermsOf(before, pairs.before), sharedTermsOf(after, pairs.after)];
  return was.length === is.length && was.every((term, i) => actsAlike(term, is[i]!));
}

/** The workloads and nodes that only the later model has, by their lasting names. */
export function arrivalsIn(before: Model, after: Model): string[] {
  const namesIn = ({ topology }: Model): Set<string> =>
    new Set([...topology.workloads, ...topology.nodes].map(lastingName));
  const earlier = namesIn(before);
  return [...namesIn(after)].filter((name) => !earlier.has(name));
}

/** For each side, the number of the pair that each of its shared endpoints is in, by index. */
function pairsOf(before: Model, after: Model): Record<'before' | 'after', Map<number, number>> | undefined {
  const pairs = { before: new Map<number, number>(), after: new Map<number, number>() };
  const earlier = new Set(before.topology.workloads.map(nameOf));
  for (const is of after.topology.workloads) {
    if (!earlier.has(nameOf(is))) continue;
    const was = before.topology.find(is.id);
    // A pod that is listed by itself, under a new name, has nothing to be held against.
    if (was?.type !== 'workload' || was.workload !== is.workload) return undefined;
    if (was.families.join() !== is.families.join()) return undefined;
    if (was.ports !== is.ports && !isDeepStrictEqual(was.ports, is.ports)) return undefined;
    pairs.before.set(was.index, is.index);
    pairs.after.set(is.index, is.index);
  }
  for (const is of [...after.topology.nodes, ...after.topology.ranges]) {
    const was = before.topology.find(is.id);
    if (!was && is.type === 'node') continue;
    if (was?.families.join() !== is.families.join()) return undefined;
    pairs.before.set(was.index, is.index);
    pairs.after.set(is.index, is.index);
  }
  const later = new Set(after.topology.workloads.map(nameOf));
  const isLeftOut = (it: WorkloadEndpoint): boolean => !pairs.before.has(it.index) && later.has(nameOf(it));
  return before.topology.workloads.some(isLeftOut) ? undefined : pairs;
}

/** Without the kind, which an id holds only while two workloads share a name. */
function nameOf({ namespace, workload }: WorkloadEndpoint): string {
  return namespace + workload.slice(workload.lastIndexOf('/'));
}

function sharedTermsOf(model: Model, numbers: ReadonlyMap<number, number>): SharedTerm[] {
  const sets = new Map<EndpointSet, EndpointSet>();
  const shared = (set: EndpointSet): EndpointSet =>
    memo(sets, set, () => Bitset.of(set.toArray().flatMap((index) => numbers.get(index) ?? [])));
  return DIRECTIONS.flatMap((direction) => model.rows[direction].terms)
    .map((term) => ({ term, sources: shared(term.sources), destinations: shared(term.destinations) }))
    .filter(({ term, sources, destinations }) => !term.inert && !sources.isEmpty && !destinations.isEmpty);
}

function actsAlike(one: SharedTerm, other: SharedTerm): boolean {
  const isSame = (a: EndpointSet, b: EndpointSet): boolean => a.covers(b) && b.covers(a);
  return (
    isSame(one.sources, other.sources) &&
    isSame(one.destinations, other.destinations) &&
    effectOf(one.term) === effectOf(other.term)
  );
}

function effectOf({ rule, rank, family, doubt, atSource, ports }: Term): string {
  const { direction, tier, policy, action, index } = rule;
  const names = ports.named.map(({ name, protocol }) => `${protocol}/${name}`).join();
  return [
    direction,
    tier,
    policy,
    action,
    index,
    rank,
    family,
    doubt,
    atSource,
    ports.numbered.key,
    names,
    ports.onSidecars,
  ].join(' ');
}
