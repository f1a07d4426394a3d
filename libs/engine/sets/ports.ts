import type { Protocol } from '#manifests';
import { Intervals } from './intervals.ts';

/** The ports of all protocols, on one number line. */
export type PortSet = Intervals<number>;

/** As users read it: `{TCP: "80,8000-8999", UDP: "53"}`. */
export type Ports = Partial<Record<Protocol, string>>;

export interface Port {
  readonly protocol: Protocol;
  readonly port: number;
}

export const PROTOCOLS: readonly Protocol[] = ['TCP', 'UDP', 'SCTP'];
const SPAN = 65536;

export function portRange(protocol: Protocol, first: number, last = first): PortSet {
  return Intervals.of([runOf(protocol, first, last)]);
}

function runOf(protocol: Protocol, first: number, last: number): [number, number] {
  const base = PROTOCOLS.indexOf(protocol) * SPAN;
  return [base + first, base + last + 1];
}

export function everyPortOf(protocol: Protocol): PortSet {
  return portRange(protocol, 1, SPAN - 1);
}

export const NO_PORTS: PortSet = Intervals.of<number>([]);
export const ALL_PORTS: PortSet = unitePorts(PROTOCOLS.map(everyPortOf));

export function unitePorts(sets: readonly PortSet[]): PortSet {
  if (sets.length < 2) return sets[0] ?? NO_PORTS;
  // By halves, so that no growing set is copied for each of thousands.
  const half = sets.length >> 1;
  return unitePorts(sets.slice(0, half)).or(unitePorts(sets.slice(half)));
}

/** The lowest port of a set that is not empty. */
export function firstPort(set: PortSet): Port {
  const start = set.bounds[0]!;
  return { protocol: PROTOCOLS[Math.floor(start / SPAN)]!, port: start % SPAN };
}

export function formatPorts(set: PortSet): Ports {
  const ports: Ports = {};
  for (const [start, end] of set.runs()) {
    const protocol = PROTOCOLS[Math.floor(start / SPAN)]!;
    const run = end - start === 1 ? `${start % SPAN}` : `${start % SPAN}-${(end - 1) % SPAN}`;
    ports[protocol] = ports[protocol] ? `${ports[protocol]},${run}` : run;
  }
  return ports;
}

/** The inverse of `formatPorts`. */
export function portSetOf(ports: Ports): PortSet {
  return Intervals.of(
    PROTOCOLS.flatMap((protocol) =>
      (ports[protocol]?.split(',') ?? []).map((run) => {
        const [first, last] = run.split('-');
        return runOf(protocol, Number(first), Number(last ?? first));
      }),
    ),
  );
}

/** In words: `TCP 80,443; UDP 53`, `all ports`, or `all but TCP 9100`. */
export function describePorts(ports: Ports): string {
  const set = portSetOf(ports);
  const rest = ALL_PORTS.minus(set);
  if (rest.isEmpty) return 'all ports';
  const list = (part: PortSet): string =>
    Object.entries(formatPorts(part))
      .map(([protocol, runs]) => (runs === `1-${SPAN - 1}` ? `all ${protocol}` : `${protocol} ${runs}`))
      .join('; ');
  return rest.bounds.length < set.bounds.length - 2 ? `all but ${list(rest)}` : list(set);
}

/** Reads `443` or `udp/53`. */
export function parsePort(text: string): Port | undefined {
  const [, name = 'tcp', digits] = /^(?:([a-z]+)\/)?(\d{1,5})$/i.exec(text.trim()) ?? [];
  const protocol = PROTOCOLS.find((known) => known === name.toUpperCase());
  const port = Number(digits);
  return protocol && port >= 1 && port < SPAN ? { protocol, port } : undefined;
}
