import { DIRECTIONS, type Direction } from '../lowering/rule.ts';
import type { State } from '../model.ts';
import type { Selection } from '../selectors.ts';
import type { AddressSet } from '../sets/addresses.ts';
import type { PortSet } from '../sets/ports.ts';
import { Box, type Bound } from './box.ts';
import { addressAt, kindAt, namespaceAt, PEER_END, PORT, SUBJECT_END, type End } from './dimensions.ts';
import { Flow, type Example } from './example.ts';
import { podBounds, ruleBoxesOf } from './rule-boxes.ts';
import { BudgetSpent, Search } from './search.ts';
import { Side } from './side.ts';
import { Values } from './values.ts';
import { World } from './world.ts';

/** Any pod that a selection could take in, or whoever outside the cluster has one of some addresses. */
export type Parties = Selection | { readonly addresses: AddressSet };

/**
 * A flow between some parties that both of its sides allow, or may. Unlike the potential, this reads the
 * NetworkPolicies of every namespace, and a namespace that is yet to be made has none.
 */
export function reachable(state: State, from: Parties, to: Parties, ports: PortSet): Example | 'none' | 'unproved' {
  const world = new World(state);
  const start = Box.of([...boundsOf(world, 'ingress', from), ...boundsOf(world, 'egress', to), [PORT, ports]]);
  if (!start) return 'none';
  const directions = DIRECTIONS.filter((direction) => start.get(kindAt(SUBJECT_END[direction])).has('pod'));
  const rules = state.policies
    .filter(
      (policy) =>
        policy.kind !== 'NetworkPolicy' ||
        directions.some((it) => start.get(namespaceAt(SUBJECT_END[it])).has(policy.metadata.namespace)),
    )
    .flatMap((policy) => ruleBoxesOf(world, policy))
    .filter(({ box }) => start.intersects(box));
  const hurdles = directions.flatMap((direction) =>
    new Side(rules.filter(({ rule }) => rule.direction === direction)).hurdlesToAllow(start),
  );
  try {
    const found = new Search(world).first(start, hurdles);
    return typeof found === 'string' ? found : new Flow(world, found).toExample();
  } catch (error) {
    if (error instanceof BudgetSpent) return 'unproved';
    throw error;
  }
}

/** `direction` is the one in which the parties are peers. */
function boundsOf(world: World, direction: Direction, parties: Parties): Bound[] {
  const end: End = PEER_END[direction];
  if (!('addresses' in parties)) return [...podBounds(end, parties), [addressAt(end), world.podNetwork]];
  const outside = world.realms(direction).find(({ kind }) => kind === 'outside');
  return [...(outside?.box.bounds ?? [[kindAt(end), Values.of()] as const]), [addressAt(end), parties.addresses]];
}
