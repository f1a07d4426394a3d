// A `never` guarantee for any pod that could exist, beside those that do.
import { ALL_PORTS, portSetOf, reachable } from '#engine';
import type { Example, ExampleEnd, Parties, Reach, State } from '#engine';
import { NAMESPACE_NAME_LABEL } from '#manifests';
import { addressesOf, type GuaranteeEnd, type OwnedGuarantee } from './guarantee.ts';

export const UNPROVED = 'there are too many rules to settle it for any pod';
export const NO_POD = 'no pod that could exist has such a flow';

/**
 * A flow that goes against it, and with `since` one that those policies denied. A tenant's is proved without looking
 * into other namespaces, or its outcome would tell their labels and policies.
 */
export function breachByAnyPod(
  state: State,
  { from, to, ports, tenant }: OwnedGuarantee,
  since?: State['policies'],
): Reach | 'none' | 'unproved' {
  const knowing = tenant?.namespaces;
  const ends = knowing
    ? [
        [confined(from, knowing), to],
        [from, confined(to, knowing)],
      ]
    : [[from, to]];
  const found = ends.map(([source, destination]) =>
    source && destination
      ? reachable(state, partiesOf(source), partiesOf(destination), ports ? portSetOf(ports) : ALL_PORTS, {
          since,
          knowing,
        })
      : 'none',
  );
  const flows = found.filter((it) => typeof it !== 'string');
  return flows.find(({ doubt }) => !doubt) ?? flows[0] ?? (found.includes('unproved') ? 'unproved' : 'none');
}

/** Whether it would hold without any policy, as when its selectors contradict each other. */
export function isEmptyForAnyPod(state: State, guarantee: OwnedGuarantee): boolean {
  return breachByAnyPod({ ...state, policies: [] }, guarantee) === 'none';
}

/** Without what it tells of pods outside these namespaces. */
export function exampleWithin({ from, to, protocol, port, portNames }: Example, own: readonly string[]): Example {
  const isOwn = ({ namespace }: ExampleEnd): boolean => namespace === undefined || own.includes(namespace);
  const [source, destination] = [from, to].map((end) => (isOwn(end) ? end : {}));
  return { from: source!, to: destination!, protocol, port, ...(isOwn(to) && portNames && { portNames }) };
}

function partiesOf(end: GuaranteeEnd): Parties {
  return end.cidrs ? { addresses: addressesOf(end) } : end;
}

function confined(end: GuaranteeEnd, values: readonly string[]): GuaranteeEnd | undefined {
  if (end.cidrs) return undefined;
  const { matchLabels, matchExpressions = [] } = end.namespaceSelector ?? {};
  const among = { key: NAMESPACE_NAME_LABEL, operator: 'In', values } as const;
  return { ...end, namespaceSelector: { matchLabels, matchExpressions: [...matchExpressions, among] } };
}
