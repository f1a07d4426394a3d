// From a connection, which holds many flows, to one flow that can be traced.
import type { Flow, Port } from '#engine';
import { examplePort } from '#wording';
import type { Schemas } from '../api/client.ts';

/** The flow in the page's URL, if all its parts are there. */
export function flowIn({ from, to, protocol = 'TCP', port }: Partial<Flow>): Flow | undefined {
  return from && to && port !== undefined ? { from, to, protocol, port } : undefined;
}

/** A range of addresses is traced by its first. Any other end stays as it is. */
export function traceable(end: string): string {
  return /^(\d+(?:\.\d+){3}|[\da-f]*:[\da-f:.]*)(?:\/\d+|-[\da-f:.]+)$/i.exec(end)?.[1] ?? end;
}

/** A flow with the connection's own verdict, on a port that the destination declares where one will do. */
export function exampleOf(connection: Schemas['Connection'], declared: readonly Port[] = []): Flow {
  return { from: traceable(connection.from), to: traceable(connection.to), ...examplePort(connection, declared) };
}
