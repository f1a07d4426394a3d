import { groupBy, memo } from '../memo.ts';
import type { Model } from '../model.ts';
import { accessIn } from '../rows/cells.ts';
import { type Access, meet } from '../rows/tiers.ts';
import { Bitset } from '../sets/bitset.ts';
import { NO_PORTS, type PortSet } from '../sets/ports.ts';
import { differingLabelKeys } from '../topology/alike.ts';
import { type Endpoint, lastingName, type WorkloadEndpoint } from '../topology/endpoint.ts';
import { acrossFamilies, dualStackSources, policyColumn } from './column.ts';
import type { DecidedLink } from './decided.ts';

/** Asks one model about the connections of another, such as an earlier revision about today's. */
export class Counterparts {
  private readonly found = new Map<Endpoint, readonly Endpoint[]>();
  #byWorkload?: ReadonlyMap<string, readonly WorkloadEndpoint[]>;

  constructor(private readonly model: Model) {}

  /** The ports on which policy lets all of the link through here, at least as surely as its verdict says. */
  openPorts({ from, to, verdict }: DecidedLink): PortSet {
    const [sources, destinations] = [from, to].map((end) => new Set(end.flatMap((it) => this.of(it))));
    const all = [...sources!].flatMap((source) => [...destinations!].map((it) => this.between(source, it)));
    if (all.length === 0) return NO_PORTS;
    return all.reduce(meet)[verdict === 'allow' ? 'allowed' : 'possible'];
  }

  private between(source: Endpoint, destination: Endpoint): Access {
    const { model } = this;
    const one = Bitset.of([source.index]);
    const [IPv4, IPv6] = (['IPv4', 'IPv6'] as const).map((family) =>
      policyColumn(model, destination, family, model.topology.sourcesFor(destination, family).and(one)),
    );
    const dualStack = dualStackSources(model.topology, destination);
    return accessIn(acrossFamilies({ IPv4: IPv4!, IPv6: IPv6! }, dualStack), source.index);
  }

  private of(endpoint: Endpoint): readonly Endpoint[] {
    return memo(this.found, endpoint, () => {
      const { topology } = this.model;
      if (endpoint.type === 'range')
        return topology.ranges.filter(({ start, end }) => start < endpoint.end && endpoint.start < end);
      const same = topology.find(endpoint.id);
      if (same || endpoint.type === 'node') return same ? [same] : [];
      // Pods that are listed one by one come and go under new names, so those with the nearest labels stand in.
      // This also finds a workload whose id has gained or lost its kind.
      this.#byWorkload ??= groupBy(topology.workloads, lastingName);
      const byDistance = groupBy(
        this.#byWorkload.get(lastingName(endpoint)) ?? [],
        (sibling) => differingLabelKeys([sibling, endpoint]).length,
      );
      return byDistance.get(Math.min(...byDistance.keys())) ?? [];
    });
  }
}
