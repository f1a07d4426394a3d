import type { NetworkPolicyPort } from '#manifests';
import { everyPortOf, portRange, unitePorts } from '../sets/ports.ts';
import type { MatchNotes, PortMatch } from './clause.ts';

const WIDENED = 'OVN-Kubernetes does not resolve a port name in a NetworkPolicy, and opens every port of its protocol';
const LOST = 'OVN-Kubernetes drops a named or portless entry when the same rule has a numbered one for that protocol';

/** The entries of one rule that OVN-Kubernetes does not enforce as written. */
export function ovnPortDepartures(
  entries: readonly NetworkPolicyPort[],
): Record<'lost' | 'widened', NetworkPolicyPort[]> {
  const numbered = new Set(entries.filter(({ port }) => typeof port === 'number').map(({ protocol }) => protocol));
  return {
    lost: entries.filter(({ protocol, port }) => typeof port !== 'number' && numbered.has(protocol)),
    widened: entries.filter(({ protocol, port }) => typeof port === 'string' && !numbered.has(protocol)),
  };
}

export function lowerNetworkPorts(entries: readonly NetworkPolicyPort[], ovn: boolean): (PortMatch & MatchNotes)[] {
  if (!ovn) return [asWritten(entries)];
  const { lost, widened } = ovnPortDepartures(entries);
  const matches: (PortMatch & MatchNotes)[] = [asWritten(entries.filter((entry) => !lost.includes(entry)))];
  if (widened.length > 0)
    matches.push({ ...asWritten(widened.map(({ protocol }) => ({ protocol }))), departure: WIDENED });
  if (lost.length > 0) matches.push({ ...asWritten(lost), departure: LOST, inert: true });
  return matches;
}

function asWritten(entries: readonly NetworkPolicyPort[]): PortMatch {
  return {
    numbered: unitePorts(
      entries.flatMap(({ protocol, port, endPort }) => {
        if (port === undefined) return everyPortOf(protocol);
        return typeof port === 'number' ? portRange(protocol, port, endPort) : [];
      }),
    ),
    named: entries.flatMap(({ protocol, port }) => (typeof port === 'string' ? { name: port, protocol } : [])),
    onSidecars: true,
  };
}
