// Flows that any pod could have, in the words of their selectors.
import { describePorts, describeRanges, describeSelector, isEmptySelector, namespacesNamedIn } from '#engine';
import { everyPortOf, formatPorts, isMadeUp, portSetOf, PROTOCOLS } from '#engine';
import type { Ends, Example, ExampleEnd, Flows, Ports } from '#engine';
import type { Labels, Selector } from '#manifests';

const NAME_LABEL = 'kubernetes.io/metadata.name';

/** What sets a part off from the whole. Empty if nothing does. */
export function partWords({ from, to, ...ports }: Partial<Flows>): string {
  return [
    ...(from ? [`from ${endWords(from, true)}`] : []),
    ...(to ? [`to ${endWords(to, true)}`] : []),
    ...(ports.ports || ports.portNames ? [`on ${flowPortWords(ports)}`] : []),
  ].join(' ');
}

export function flowPortWords({ ports, portNames }: Partial<Flows>): string {
  const numbers = ports ? numberWords(ports) : 'all ports';
  if (!portNames) return numbers;
  const named = `the port named ${portNames.join(' and ')}`;
  return numbers === 'all ports' ? named : `${named} (${numbers})`;
}

function numberWords(ports: Ports): string {
  const [protocol, ...more] = PROTOCOLS.filter((it) => ports[it]);
  if (!protocol || more.length > 0) return describePorts(ports);
  const set = portSetOf(ports);
  const rest = everyPortOf(protocol).minus(set);
  const isMostly = !rest.isEmpty && rest.bounds.length < set.bounds.length;
  return isMostly ? `all ${protocol} but ${formatPorts(rest)[protocol]}` : describePorts(ports);
}

/** A part names only what sets it off, so there "all pods" and "any namespace" would say too much. */
export function endWords(ends: Ends, isPart = false): string {
  const { namespaceSelector, podSelector, hostNetwork, nodeSelector, addresses, domainNames } = ends;
  const pods = hostNetwork && !nodeSelector ? 'hostNetwork pods' : 'pods';
  const home = isPart && isEmptySelector(namespaceSelector) ? '' : ` in ${namespaceWords(namespaceSelector)}`;
  const labelled = (things: string, selector: Selector | undefined): string =>
    isEmptySelector(selector) ? `${isPart ? '' : 'all '}${things}` : `${things} with ${describeSelector(selector)}`;
  const who = [
    ...(namespaceSelector || podSelector ? [`${labelled(pods, podSelector)}${home}`] : []),
    ...(nodeSelector ? [labelled('nodes', nodeSelector)] : []),
    ...(domainNames ? [domainNames.join(' and ')] : []),
  ].join(' on the host network of ');
  if (!addresses) return who || 'anywhere';
  return who ? `${who} at ${describeRanges(addresses)}` : describeRanges(addresses);
}

function namespaceWords({ matchLabels = {}, matchExpressions = [] }: Selector = {}): string {
  const { [NAME_LABEL]: _name, ...labels } = matchLabels;
  const byLabel = { matchLabels: labels, matchExpressions: matchExpressions.filter(({ key }) => key !== NAME_LABEL) };
  const described = describeSelector(byLabel);
  const names = namespacesNamedIn({ matchLabels, matchExpressions });
  if (names) return `${names.join(', ')}${described && ` (if it has ${described})`}`;
  const others = matchExpressions.flatMap((it) => (it.key === NAME_LABEL && 'values' in it ? it.values : []));
  return `any namespace${described && ` with ${described}`}${others.length > 0 ? ` but ${others.join(', ')}` : ''}`;
}

/** Such as `a pod with app=web in shop -> 203.0.113.10, TCP 443`. */
export function exampleWords({ from, to, protocol, port, portNames }: Example): string {
  const named = portNames ? `, named ${portNames.join(' and ')}` : '';
  return `${exampleEnd(from)} -> ${exampleEnd(to)}, ${protocol} ${port}${named}`;
}

function exampleEnd({ namespace, namespaceLabels, labels, nodeLabels, address }: ExampleEnd): string {
  if (namespace === undefined)
    return nodeLabels ? `a node${having(nodeLabels)}` : (address ?? 'a pod in another namespace');
  const { [NAME_LABEL]: _name, ...own } = namespaceLabels ?? {};
  return `a pod${having(labels)} in ${isMadeUp(namespace) ? `a new namespace${having(own)}` : namespace}`;
}

function having(matchLabels: Labels = {}): string {
  return isEmptySelector({ matchLabels }) ? '' : ` with ${describeSelector({ matchLabels })}`;
}
