import { ascending, familyOf, groupBy } from '#engine/internal';
import type { AdminPort, ContainerPort, Family, Pod } from '#manifests';

export const IP_FIELDS: Readonly<Record<Family, string>> = { IPv4: 'ip4', IPv6: 'ip6' };

/** The part of an ACL's match that tests ports, by protocol. Ports keep their written order, repeats included. */
export function numberedMatches(ports: readonly AdminPort[]): [protocol: string, match: string][] {
  const ranges = ports.flatMap((port) => {
    if ('namedPort' in port) return [];
    return 'portRange' in port
      ? port.portRange
      : { ...port.portNumber, start: port.portNumber.port, end: port.portNumber.port };
  });
  return Array.from(
    groupBy(ranges, ({ protocol }) => protocol.toLowerCase()),
    ([protocol, own]) => {
      const field = `${protocol}.dst`;
      const singles = own.filter(({ start, end }) => start === end).map(({ start }) => start);
      const tests = own.filter(({ start, end }) => start !== end).map(({ start, end }) => `${start}<=${field}<=${end}`);
      if (singles.length > 0) tests.unshift(`${field}==${singles.length > 1 ? `{${singles.join()}}` : singles.join()}`);
      return [protocol, `${protocol} && ${tests.length > 1 ? `(${tests.join(' || ')})` : tests.join()}`];
    },
  );
}

export function portNames(ports: readonly AdminPort[]): string[] {
  return [...new Set(ports.flatMap((port) => ('namedPort' in port ? port.namedPort : [])))].sort(ascending);
}

export function resolves(name: string, port: ContainerPort): boolean {
  return port.name === name && !port.sidecar;
}

/** Like `numberedMatches`, with a term for each address of each pod that declares one. A pod given twice counts twice. */
export function namedMatches(names: readonly string[], pods: readonly Pod[]): [protocol: string, match: string][] {
  const targets = names.flatMap((name) =>
    pods
      .flatMap(({ ports, addresses }) =>
        ports
          .filter((port) => resolves(name, port))
          .flatMap(({ protocol, port }) => addresses.map((address) => ({ protocol, port, address }))),
      )
      .sort((a, b) => ascending(a.address, b.address)),
  );
  return Array.from(
    groupBy(targets, ({ protocol }) => protocol.toLowerCase()),
    ([protocol, own]) => {
      const terms = own.map(
        ({ address, port }) => `(${IP_FIELDS[familyOf(address)]}.dst == ${address} && ${protocol}.dst == ${port})`,
      );
      return [protocol, `${protocol} && (${terms.join(' || ')})`];
    },
  );
}
