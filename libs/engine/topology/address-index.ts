import type { Family } from '#manifests';
import { ascending, memo } from '../memo.ts';
import { ADDRESSES_OF, pointOf, type AddressSet } from '../sets/addresses.ts';
import { Bitset } from '../sets/bitset.ts';
import { countUpTo } from '../sets/intervals.ts';
import type { End, Endpoint, EndpointSet, NodeEndpoint } from './endpoint.ts';

export interface AddressMatch {
  readonly inside: EndpointSet;
  /** Workloads with no address yet, where the set cuts the pod network. */
  readonly unplaced: EndpointSet;
  /** Nodes with only some of their addresses in the set. */
  readonly partly: EndpointSet;
}

/** Turns address sets into endpoint sets. */
export class AddressIndex {
  private readonly points: readonly bigint[];
  private readonly owners: readonly number[];
  private readonly unaddressed: EndpointSet;
  private readonly nodes: readonly NodeEndpoint[];
  private readonly matches = new Map<string, AddressMatch>();

  constructor(
    endpoints: readonly Endpoint[],
    private readonly podNetwork: AddressSet,
  ) {
    // One address stands for each workload and range, since no policy tells it from the others.
    const placed = endpoints
      .flatMap((endpoint) => samplesOf(endpoint).map((point) => ({ point, index: endpoint.index })))
      .sort((a, b) => ascending(a.point, b.point));
    this.points = placed.map(({ point }) => point);
    this.owners = placed.map(({ index }) => index);
    this.nodes = endpoints.filter((endpoint) => endpoint.type === 'node');
    const workloads = endpoints.filter(({ type }) => type === 'workload').map(({ index }) => index);
    this.unaddressed = Bitset.of(workloads).minus(Bitset.of(this.owners));
  }

  match(addresses: AddressSet, family: Family, end: End): AddressMatch {
    const set = addresses.and(ADDRESSES_OF[family]);
    return memo(this.matches, `${end} ${set.key}`, () => {
      const placed: number[] = [];
      for (const [start, stop] of set.runs()) {
        const last = countUpTo(this.points, stop - 1n);
        for (let i = countUpTo(this.points, start - 1n); i < last; i++) placed.push(this.owners[i]!);
      }
      const shareOf = (possible: AddressSet): 'none' | 'some' | 'all' => {
        if (!set.intersects(possible)) return 'none';
        return set.covers(possible.and(ADDRESSES_OF[family])) ? 'all' : 'some';
      };
      const nodesWith = (share: string): EndpointSet =>
        Bitset.of(this.nodes.filter((node) => shareOf(node.addressesAs[end]) === share).map(({ index }) => index));
      const unaddressedWith = (share: string): EndpointSet =>
        shareOf(this.podNetwork) === share ? this.unaddressed : Bitset.EMPTY;
      return {
        inside: Bitset.union([Bitset.of(placed), nodesWith('all'), unaddressedWith('all')]),
        unplaced: unaddressedWith('some'),
        partly: nodesWith('some'),
      };
    });
  }
}

function samplesOf(endpoint: Endpoint): bigint[] {
  if (endpoint.type === 'range') return [endpoint.start];
  return endpoint.type === 'workload' ? (endpoint.pods[0]?.addresses.map(pointOf) ?? []) : [];
}
