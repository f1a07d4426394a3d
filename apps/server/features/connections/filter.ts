import type { MatrixFilter } from '#contracts';
import { ALL_PORTS, portRange, type ConnectionQuery, type PortSet } from '#engine';

export function queryOf({ from, to, touching, protocol, port }: MatrixFilter): ConnectionQuery {
  return { from, to, touching, port: port === undefined ? undefined : { protocol, port } };
}

export function portsOf({ protocol, port }: Pick<MatrixFilter, 'protocol' | 'port'>): PortSet {
  return port === undefined ? ALL_PORTS : portRange(protocol, port);
}
