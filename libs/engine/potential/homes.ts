// Where the pods at one end of a potential's entry could live.
import type { Selector } from '#manifests';
import type { State } from '../model.ts';
import { type AddressSet, rangeSet } from '../sets/addresses.ts';
import { podBlocksOf } from '../shape.ts';
import { Box } from './box.ts';
import { namespaceAt } from './dimensions.ts';
import type { Ends } from './flows.ts';
import { podBounds } from './rule-boxes.ts';
import { World } from './world.ts';

/** The namespaces, among those that a selector takes in. `any` is any that could be made. None if the end is no pod. */
export type HomesOf = (ends: Ends, among?: Selector) => readonly string[] | 'any';

/**
 * A namespace that exists is held to `among` by its real labels, but never to the labels that the end asks for. Tenants
 * are told what follows from the answer, so it must not say whether their guess at someone's labels was right.
 */
export function homesIn(state: State): HomesOf {
  const world = new World(state);
  // Pods lie outside the pod network where that is a guess, and on a user-defined network.
  const pods = world.podNetwork.or(podBlocksOf(state.inventory));
  return (ends, among) => {
    const wanted = Box.of(podBounds('to', { namespaceSelector: among }));
    const both = wanted?.within(podBounds('to', { namespaceSelector: ends.namespaceSelector }));
    if (!wanted || !both || !mayBePod(pods, ends)) return [];
    const names = both.get(namespaceAt('to'));
    return names.isFinite ? names.listed.filter((name) => world.fits(name, wanted, 'to')) : 'any';
  };
}

function mayBePod(pods: AddressSet, { namespaceSelector, nodeSelector, domainNames, addresses }: Ends): boolean {
  if (namespaceSelector) return true;
  return !nodeSelector && !domainNames && (!addresses || rangeSet(addresses).intersects(pods));
}
