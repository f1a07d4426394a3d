import type { MatrixFilter } from '#contracts';
import { Refusal } from '#domain';
import type { Connections, EndpointSet, PortSet } from '#engine';
import { ALL_PORTS, Bitset, endpointsNamed, matrixOf, NODES, OUTSIDE, portRange } from '#engine';
import { isNamespaceName, parseAddress } from '#manifests';
import { narrowed } from '../../core/access/disclosure.ts';
import { hiddenName, type ModelView } from '../../core/access/model-view.ts';

/** The part of the matrix that a filter asks for and the caller may see. */
export function filtered(view: ModelView, filter: MatrixFilter): Connections {
  const setOf = (names: readonly string[] = []): EndpointSet | undefined =>
    names.length > 0 ? Bitset.union(names.map((name) => endpointsSeen(view, name))) : undefined;
  return narrowed(view.scope, matrixOf(view.model)).filter({
    from: setOf(filter.from),
    to: setOf(filter.to),
    touching: setOf(filter.touching),
    ports: filter.port === undefined ? undefined : portsOf(filter),
  });
}

export function portsOf({ protocol, port }: Pick<MatrixFilter, 'protocol' | 'port'>): PortSet {
  return port === undefined ? ALL_PORTS : portRange(protocol, port);
}

/** What a namespace or an endpoint's name stands for, as far as the caller may know. */
export function endpointsSeen(view: ModelView, name: string): EndpointSet {
  const { topology } = view.model;
  if (view.scope.everything) return endpointsNamed(topology, name);
  // An address stands for its range, whose bounds may come from another tenant's policy.
  if (parseAddress(name)) {
    const remedy = `Write ${OUTSIDE}, or trace a flow to or from ${name}.`;
    throw new Refusal('forbidden', 'no-address-filter', 'A member cannot list connections by address.', remedy);
  }
  if (isNamespaceName(name)) {
    if (!view.knowsNamespace(name)) throw hiddenName(name);
    return topology.inNamespace(name).and(view.known);
  }
  if (name !== NODES && name !== OUTSIDE) view.resolve(name);
  return endpointsNamed(topology, name).and(view.known);
}
