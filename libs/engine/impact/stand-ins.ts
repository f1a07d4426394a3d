// Pods that are listed one by one come and go under new names. That alone must open and close nothing.
import { splitCriteriaOf } from '../terms/split-criteria.ts';
import { groupBy, memo } from '../memo.ts';
import type { Model } from '../model.ts';
import { Bitset } from '../sets/bitset.ts';
import { Likeness, likest, type PodLike } from '../topology/alike.ts';
import type { Endpoint, EndpointSet, WorkloadEndpoint } from '../topology/endpoint.ts';
import { setOf } from '../topology/topology.ts';

/** One side of a comparison, in which the likest pod of a workload stands in for each that only the other side has. */
export class StandIns {
  private readonly byAbsent = new Map<number, Endpoint>();
  private readonly absentOf = new Map<number, number[]>();
  private readonly acting: EndpointSet;
  private readonly widenedSets = new WeakMap<EndpointSet, EndpointSet>();

  constructor(
    readonly model: Model,
    other: Model,
  ) {
    for (const [absent, standIn] of pairs(model, other)) {
      this.byAbsent.set(absent.index, standIn);
      memo(this.absentOf, standIn.index, () => []).push(absent.index);
    }
    this.acting = setOf([...this.byAbsent.values()]);
  }

  /** The endpoint with this index, or its stand-in. */
  at(index: number): Endpoint | undefined {
    return this.model.topology.at(index) ?? this.byAbsent.get(index);
  }

  /** The set, with all that its members stand in for. */
  widened(set: EndpointSet): EndpointSet {
    if (!set.intersects(this.acting)) return set;
    return memo(this.widenedSets, set, () => {
      const members = set.and(this.acting).toArray();
      return set.or(Bitset.of(members.flatMap((index) => this.absentOf.get(index)!)));
    });
  }
}

function pairs(own: Model, other: Model): [absent: WorkloadEndpoint, standIn: WorkloadEndpoint][] {
  const [here, there] = [own.topology, other.topology];
  if (here === there) return [];
  const siblingsOf = groupBy(here.workloads, ({ workload }) => workload);
  const absent = there.workloads.filter(({ index, workload }) => !here.at(index) && siblingsOf.has(workload));
  if (absent.length === 0) return [];

  const likeness = new Likeness(splitCriteriaOf([...own.state.policies, ...other.state.policies]));
  const namespaces = groupBy([...here.inventory.namespaces, ...there.inventory.namespaces], ({ name }) => name);
  return [...groupBy(absent, ({ workload }) => workload)].flatMap(([workload, pods]) => {
    const [siblings, [{ namespace }]] = [siblingsOf.get(workload)!, pods];
    const home = { namespace, labels: namespaces.get(namespace)?.map(({ labels }) => labels) ?? [{}] };
    const traits = likeness.traitsAmong([...pods, ...siblings].map(podOf), home);
    const kinds = groupBy(siblings, (it) => traits(podOf(it)));
    return [...groupBy(pods, (it) => traits(podOf(it)))].flatMap(([wanted, alike]) => {
      const kind = kinds.get(likest(kinds.keys(), wanted))!;
      // A named port can leak to the pods of some nodes only, so one on the same node stands in best.
      const byNode = groupBy(kind, (it) => it.pods[0]?.node);
      return alike.map((pod): [WorkloadEndpoint, WorkloadEndpoint] => [
        pod,
        (byNode.get(pod.pods[0]?.node) ?? kind)[0],
      ]);
    });
  });
}

function podOf(endpoint: WorkloadEndpoint): PodLike {
  return endpoint.pods[0] ?? endpoint;
}
