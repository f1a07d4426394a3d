// Picks the port and the address for an example flow: ones that a reader would really try.
import { addressAt, firstPort, pointOf, portRange, type Endpoint, type Port, type PortSet } from '#engine/internal';

const EVERYDAY_PORTS: readonly Port[] = [
  { protocol: 'TCP', port: 443 },
  { protocol: 'TCP', port: 80 },
  { protocol: 'UDP', port: 53 },
  { protocol: 'TCP', port: 22 },
];

/** From the blocks that are set aside for documentation. */
const EXAMPLE_ADDRESSES = ['203.0.113.9', '198.51.100.9', '192.0.2.9', '2001:db8::9'].map(pointOf);

/** One that the destination listens on, else an everyday one, else the lowest. */
export function tellingPort(ports: PortSet, declared: readonly Port[]): Port {
  const { protocol, port } =
    [...declared, ...EVERYDAY_PORTS].find((it) => ports.intersects(portRange(it.protocol, it.port))) ??
    firstPort(ports);
  return { protocol, port };
}

/** A range is traced by one of its addresses. The middle is the least likely to belong to a node or a pod. */
export function traceName(endpoint: Endpoint): string {
  if (endpoint.type !== 'range') return endpoint.id;
  const { addresses, start, end } = endpoint;
  return addressAt(EXAMPLE_ADDRESSES.find((point) => addresses.has(point)) ?? (start + end - 1n) / 2n);
}
