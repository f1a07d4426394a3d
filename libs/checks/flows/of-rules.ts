import {
  groupBy,
  resolvePorts,
  setOf,
  type EndpointSet,
  type CompiledPolicy,
  type PortSet,
  type Region,
  type Term,
  type Topology,
} from '#engine/internal';
import { Flows, type Block } from './flows.ts';

/** What some terms match, whether or not they get to decide it. */
export function flowsOfTerms(topology: Topology, terms: readonly Term[]): Flows {
  return new Flows(
    terms.flatMap(({ sources, destinations, ports }): Block[] => {
      if (ports.named.length === 0) return [{ sources, destinations, ports: ports.numbered }];
      const alike = groupBy(topology.list(destinations), (destination) => resolvePorts(ports, destination).key);
      return [...alike.values()].map((equal) => ({
        sources,
        destinations: setOf(equal),
        ports: resolvePorts(ports, equal[0]),
      }));
    }),
  );
}

export function blockOf({ sources, destinations }: Region, ports: PortSet): Block {
  return { sources, destinations: setOf(destinations), ports };
}

/** What a policy's Deny rules match on some of its subjects: the measure of the harm that it can do to them. */
export function deniedBy(topology: Topology, { terms }: CompiledPolicy, subjects: EndpointSet): Flows {
  const denials = terms.filter(({ rule }) => rule.action === 'Deny');
  return flowsOfTerms(
    topology,
    denials.map((term) =>
      term.rule.direction === 'ingress'
        ? { ...term, destinations: term.destinations.and(subjects) }
        : { ...term, sources: term.sources.and(subjects) },
    ),
  );
}
