// Boxes in the words of selectors.
import type { Requirement, Selector } from '#manifests';
import { formatRange } from '../sets/addresses.ts';
import { formatPorts, type Ports } from '../sets/ports.ts';
import type { Box } from './box.ts';
import {
  addressAt,
  DOMAIN,
  HOST_PODS,
  kindAt,
  labelsAt,
  PORT,
  PORT_NAME,
  type End,
  type Labelled,
} from './dimensions.ts';
import { ABSENT, type Values } from './values.ts';

/** One end of some flows. Every field that is there must hold, and `{}` is anyone. */
export interface Ends {
  readonly namespaceSelector?: Selector;
  readonly podSelector?: Selector;
  /** Only pods on the host network. */
  readonly hostNetwork?: true;
  readonly nodeSelector?: Selector;
  /** CIDRs or `first-last`, any one of which. */
  readonly addresses?: readonly string[];
  /** Addresses outside the cluster that these names all resolve to. */
  readonly domainNames?: readonly string[];
}

export interface Flows {
  readonly from: Ends;
  readonly to: Ends;
  readonly ports: Ports;
  /** Only where the destination gives the port all of these names. */
  readonly portNames?: readonly string[];
}

export function flowsOf(box: Box): Flows {
  const portNames = box.family(PORT_NAME).map(([name]) => name);
  return {
    from: endsOf(box, 'from'),
    to: endsOf(box, 'to'),
    ports: formatPorts(box.get(PORT)),
    ...(portNames.length > 0 && { portNames }),
  };
}

function endsOf(box: Box, end: End): Ends {
  const kinds = box.get(kindAt(end));
  const [namespaceSelector, podSelector, nodeSelector] = (['namespace', 'pod', 'node'] as const).map((of) =>
    selectorOf(box, end, of),
  );
  const isPod = !kinds.has('outside') && !kinds.has('node');
  const isNode = !kinds.has('outside') && !kinds.has('pod') && !kinds.has('stray-host-pod');
  const runs = box.bounds.has(addressAt(end)) ? box.get(addressAt(end)).runs() : undefined;
  const domainNames = end === 'to' ? box.family(DOMAIN).map(([name]) => name) : [];
  return {
    ...((isPod || namespaceSelector) && { namespaceSelector: namespaceSelector ?? {} }),
    ...(podSelector && { podSelector }),
    ...(HOST_PODS.covers(kinds) && { hostNetwork: true }),
    ...((isNode || nodeSelector) && { nodeSelector: nodeSelector ?? {} }),
    ...(runs && { addresses: runs.map(([start, stop]) => formatRange(start, stop)) }),
    ...(domainNames.length > 0 && { domainNames }),
  };
}

function selectorOf(box: Box, end: End, of: Labelled): Selector | undefined {
  const requirements = box.family(labelsAt(end, of)).flatMap(([key, values]) => requirementsFor(key, values));
  if (requirements.length === 0) return undefined;
  const equalities = requirements.flatMap((it) =>
    it.operator === 'In' && it.values.length === 1 ? [[it.key, it.values[0]!] as const] : [],
  );
  const matchExpressions = requirements.filter((it) => it.operator !== 'In' || it.values.length > 1);
  return {
    ...(equalities.length > 0 && { matchLabels: Object.fromEntries(equalities) }),
    ...(matchExpressions.length > 0 && { matchExpressions }),
  };
}

/** Selectors meet only in sets of these shapes: none lets a label be absent or else one of a few values. */
function requirementsFor(key: string, allowed: Values): Requirement[] {
  const values = allowed.listed.filter((value) => value !== ABSENT);
  if (allowed.isFinite)
    return [values.length > 0 ? { key, operator: 'In', values } : { key, operator: 'DoesNotExist' }];
  return [
    ...(allowed.has(ABSENT) ? [] : [{ key, operator: 'Exists' } as const]),
    ...(values.length > 0 ? [{ key, operator: 'NotIn', values } as const] : []),
  ];
}
