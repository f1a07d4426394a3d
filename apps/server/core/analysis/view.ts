import type { View } from '#analysis';
import { Refusal } from '#domain';
import { endpointsNamed, NODES, OUTSIDE, type EndpointSet } from '#engine';
import { isNamespaceName, parseAddress } from '#manifests';
import { narrowed } from '../access/disclosure.ts';
import { hiddenName, type ModelView } from '../access/model-view.ts';

/** What an analysis is to show a tenant. Nothing for a caller who sees everything. */
export function tenantViewOf(view: ModelView): View | undefined {
  const { scope } = view;
  if (scope.everything) return undefined;
  return {
    namespaces: scope.namespaces,
    trace: (flow) => view.trace(flow),
    endpointsNamed: (name) => endpointsSeen(view, name),
    narrow: (connections) => narrowed(scope, connections),
  };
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
