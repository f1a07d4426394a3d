import type { Connections, EndpointSet, Flow, Trace } from '#engine';

/** What a tenant may see of a state. The server decides that; an analysis that is given no view shows everything. */
export interface View {
  readonly namespaces: ReadonlySet<string>;
  trace(flow: Flow): Trace;
  endpointsNamed(name: string): EndpointSet;
  narrow(connections: Connections): Connections;
}
