import type { Connection, ConnectionQuery, Connections, MatrixEndpoint, NamespaceConnection } from '#engine/internal';
import { byNamespace, connectionOf, countPairs, matrixEndpoint, matrixOf, query } from '#engine/internal';
import { caveatsOf, withCaveats, type Caveated } from './caveats.ts';
import { modelOf, type State, type View } from './state.ts';

export interface MatrixOptions extends ConnectionQuery {
  readonly by?: 'workload' | 'namespace';
}

export interface Matrix<Rows = readonly (Connection | NamespaceConnection)[]> {
  readonly endpoints: readonly MatrixEndpoint[];
  readonly connections: Rows;
}

/** The part of the matrix that a filter asks for, still in set form. */
export function connectionsOf(state: State, filter: ConnectionQuery, view?: View): Connections {
  const all = matrixOf(modelOf(state));
  return view ? query(view.narrow(all), filter, (name) => view.endpointsNamed(name)) : query(all, filter);
}

/** The connections are listed as they are read, since there may be too many to hold. */
export function matrix(
  state: State,
  options: MatrixOptions,
): Caveated<Matrix<Iterable<Matrix['connections'][number]>>> {
  const connections = connectionsOf(state, options);
  const { workloads, nodes } = connections.topology;
  const rows = options.by === 'namespace' ? byNamespace(connections) : connections.map(connectionOf);
  return withCaveats({ endpoints: [...workloads, ...nodes].map(matrixEndpoint), connections: rows }, caveatsOf(state));
}

export function pairCount(state: State, filter: ConnectionQuery, view?: View): Caveated<{ readonly pairs: number }> {
  return withCaveats({ pairs: countPairs(connectionsOf(state, filter, view)) }, caveatsOf(state, view));
}
