import { ALL_PORTS, everyPortOf, firstPort, type Port, portRange, type Ports, portSetOf, PROTOCOLS } from '#engine';
import type { Protocol } from '#manifests';
import { terms } from './selectors.ts';

export const PORTS_EXAMPLE = '443, udp/53, 8000-8999';

const FEW_PORTS = 8;
const HTTPS: Port = { protocol: 'TCP', port: 443 };

/** Reads `443`, `udp/53`, `8000-8999` and port names. Invalid text is kept, for the server to report. */
export function readPorts(text: string): { protocol: Protocol; ports: string }[] {
  return terms(text).map((term) => {
    const [, protocol = 'tcp', ports = term] = /^(tcp|udp|sctp)\s*[/ ]\s*(.+)$/i.exec(term) ?? [];
    return { protocol: protocol.toUpperCase() as Protocol, ports };
  });
}

/** For pages: one phrase for each protocol, such as "TCP 80, 443", or one for them all. */
export function portPhrases(ports: Ports): string[] {
  const missing = PROTOCOLS.map((protocol) => ({ protocol, few: fewMissing(protocol, ports[protocol]) }));
  // A namespace's first policy closes nearly every port, and the reader looks for the few that stay open.
  if (missing.every(({ few }) => few)) {
    const phrases = missing.flatMap(({ protocol, few }) => (few?.length ? `${protocol} ${few.join(', ')}` : []));
    return [phrases.length > 0 ? `all but ${phrases.join(' and ')}` : 'all ports'];
  }
  return missing.flatMap(({ protocol, few }) => {
    if (few?.length === 0) return `all ${protocol}`;
    return ports[protocol] ? `${protocol} ${ports[protocol].replaceAll(',', ', ')}` : [];
  });
}

/** The ports that the ranges leave out, or undefined if they are more than a few. */
function fewMissing(protocol: Protocol, ranges: string | undefined): number[] | undefined {
  const runs = everyPortOf(protocol)
    .minus(portSetOf({ [protocol]: ranges }))
    .runs();
  if (runs.reduce((sum, [start, end]) => sum + end - start, 0) > FEW_PORTS) return undefined;
  const zero = portRange(protocol, 0).bounds[0]!;
  return runs.flatMap(([start, end]) => Array.from({ length: end - start }, (_, i) => start + i - zero));
}

/** A port to show a connection by: one that the destination declares, else HTTPS, else the lowest. */
export function examplePort(
  { ports, uncertain = {} }: { ports: Ports; uncertain?: Ports },
  declared: readonly Port[],
): Port {
  const among = [ports, uncertain].map(portSetOf).find((set) => !set.isEmpty) ?? ALL_PORTS;
  const { protocol, port } =
    [...declared, HTTPS].find((it) => among.intersects(portRange(it.protocol, it.port))) ?? firstPort(among);
  return { protocol, port };
}
