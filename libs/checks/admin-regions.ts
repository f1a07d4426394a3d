// What the admin and baseline tiers do by themselves. Without the NetworkPolicies, a cluster has few distinct regions.
import {
  memo,
  regionsOf,
  setOf,
  type Direction,
  type Endpoint,
  type EndpointSet,
  type Model,
  type Region,
  type FlowBounds,
} from '#engine/internal';
import type { CheckInput } from './check.ts';

/** The regions that share their destinations. */
export interface Stripe {
  readonly destinations: EndpointSet;
  readonly regions: readonly Region[];
}

const cache = new WeakMap<Model | CheckInput, Map<Direction, Stripe[]>>();

/** All of them when the admin tiers are in question, and then kept with the model. Else those of the input's subjects. */
export function adminStripes(input: CheckInput, direction: Direction): Stripe[] {
  const { model, adminTiers, subjects } = input;
  return memo(
    memo(cache, adminTiers ? model : input, () => new Map()),
    direction,
    () => {
      const alone = model.adminTiers();
      const stripes = new Map<readonly Endpoint[], Region[]>();
      for (const region of regionsOf(
        alone,
        direction,
        adminTiers ? {} : flowBoundsOf(direction, subjects[direction]),
      )) {
        memo(stripes, region.destinations, () => []).push(region);
      }
      return [...stripes].map(([destinations, regions]) => ({ destinations: setOf(destinations), regions }));
    },
  );
}

export function flowBoundsOf(direction: Direction, subjects: EndpointSet, peers?: EndpointSet): FlowBounds {
  return direction === 'ingress'
    ? { sources: peers, destinations: subjects }
    : { sources: subjects, destinations: peers };
}
