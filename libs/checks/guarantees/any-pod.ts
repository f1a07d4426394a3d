// A `never` guarantee for any pod that could exist, beside those that do.
import { ALL_PORTS, portSetOf, reachable } from '#engine';
import type { Example, ExampleEnd, Parties, Reach, State } from '#engine';
import { homeOf, NAMESPACE_NAME_LABEL } from '#manifests';
import { halvesOf } from './different-in.ts';
import { addressesOf, narrowed, type GuaranteeEnd, type OwnedGuarantee } from './guarantee.ts';

type Ends = readonly [from: GuaranteeEnd, to: GuaranteeEnd];

export const UNPROVED = 'there are too many rules to settle it for any pod';
export const NO_POD = 'no pod that could exist has such a flow';

/**
 * A flow that goes against it, and with `since` one that those policies denied. A tenant's is proved without looking
 * into other namespaces, or its outcome would tell their labels and policies.
 */
export function breachByAnyPod(
  state: State,
  guarantee: OwnedGuarantee,
  since?: State['policies'],
): Reach | 'none' | 'unproved' {
  const ports = guarantee.ports ? portSetOf(guarantee.ports) : ALL_PORTS;
  const options = { since, knowing: guarantee.tenant?.namespaces };
  let outcome: Reach | 'none' | 'unproved' = 'none';
  for (const [from, to] of endsToSearch(state, guarantee, since)) {
    const found = reachable(state, partiesOf(from), partiesOf(to), ports, options);
    if (typeof found !== 'string' && !found.doubt) return found;
    if (typeof outcome === 'string' && found !== 'none') outcome = found;
  }
  return outcome;
}

/** Pairs of ends whose flows together are those of the guarantee. */
function endsToSearch(state: State, guarantee: OwnedGuarantee, since: State['policies'] = []): Ends[] {
  const { from, to, tenant, differentIn: key } = guarantee;
  const ends: Ends[] = tenant ? touching(from, to, tenant.namespaces) : [[from, to]];
  if (key === undefined) return ends;
  const isKnown = (name: string | undefined): boolean => !name || (tenant?.namespaces.includes(name) ?? true);
  const namespaces = state.inventory.namespaces.filter(({ name }) => isKnown(name));
  const policies = [...new Set([...state.policies, ...since])].filter((policy) => isKnown(homeOf(policy)));
  const halves = halvesOf(key, namespaces, policies, [from, to]);
  return ends.flatMap(([source, destination]) =>
    halves.flatMap(([one, other]): Ends[] => [
      [narrowed(source, ...one), narrowed(destination, ...other)],
      [narrowed(source, ...other), narrowed(destination, ...one)],
    ]),
  );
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

function touching(from: GuaranteeEnd, to: GuaranteeEnd, values: readonly string[]): Ends[] {
  const among = { key: NAMESPACE_NAME_LABEL, operator: 'In', values } as const;
  const leaving: Ends[] = from.cidrs ? [] : [[narrowed(from, among), to]];
  return to.cidrs ? leaving : [...leaving, [from, narrowed(to, among)]];
}
