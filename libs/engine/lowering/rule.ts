import type { Family, Policy, Protocol } from '#manifests';
import type { AddressSet } from '../sets/addresses.ts';
import type { PortSet } from '../sets/ports.ts';
import type { End, EndpointSet } from '../topology/endpoint.ts';

export const TIERS = ['admin', 'network', 'baseline'] as const;
export type Tier = (typeof TIERS)[number];

export const DIRECTIONS = ['egress', 'ingress'] as const;
export type Direction = (typeof DIRECTIONS)[number];

export type Action = 'Allow' | 'Deny' | 'Pass';

/** The end of a flow that a rule's peers are matched against. Its subjects are at the other. */
export const PEER_END: Readonly<Record<Direction, End>> = { ingress: 'source', egress: 'destination' };

/** A written rule of any kind of policy, or the implicit deny with which a NetworkPolicy isolates its pods. */
export interface Rule {
  readonly policy: string;
  readonly tier: Tier;
  readonly direction: Direction;
  readonly action: Action;
  /** Its position in `ingress` or `egress`. An implicit deny has none. */
  readonly index?: number;
  readonly name?: string;
  readonly priority?: number;
}

export interface NamedPort {
  readonly name: string;
  readonly protocol?: Protocol;
}

export interface PortMatch {
  readonly numbered: PortSet;
  /** Resolved on each destination. */
  readonly named: readonly NamedPort[];
  readonly onSidecars: boolean;
}

/** How far a match can be trusted, and where it comes from. */
export interface MatchNotes {
  /** Why it may or may not match. */
  readonly doubt?: string;
  /** How the profile departs from the API text here. */
  readonly departure?: string;
  /** The API text would match, but the profile does not. It is kept only so that a trace can say so. */
  readonly inert?: boolean;
}

export interface Peers extends MatchNotes {
  readonly set: EndpointSet;
  /** Where the match goes by address, it holds for one family. */
  readonly family?: Family;
  /** Decides in place of `set` when a trace knows the very address of a node or of the outside. */
  readonly addresses?: AddressSet;
}

/** The tier-neutral form that every policy is lowered to: these sources, to these destinations, on these ports. */
export interface Term extends MatchNotes, Pick<Peers, 'family' | 'addresses'> {
  readonly rule: Rule;
  /** The order within a tier. Different policies with the same rank are tied. */
  readonly rank: number;
  readonly sources: EndpointSet;
  readonly destinations: EndpointSet;
  readonly ports: PortMatch;
}

export interface LoweredPolicy {
  readonly id: string;
  readonly manifest: Policy;
  readonly tier: Tier;
  readonly subjects: EndpointSet;
  readonly rules: readonly Rule[];
  readonly terms: readonly Term[];
  /** Why the profile installs none of it. */
  readonly notInstalled?: string;
}

export function termOf(
  rule: Rule,
  rank: number,
  subjects: EndpointSet,
  peers: Peers,
  ports: PortMatch & MatchNotes,
): Term {
  const ingress = rule.direction === 'ingress';
  return {
    rule,
    rank,
    sources: ingress ? peers.set : subjects,
    destinations: ingress ? subjects : peers.set,
    ports,
    family: peers.family,
    addresses: peers.addresses,
    doubt: peers.doubt ?? ports.doubt,
    departure: peers.inert ? peers.departure : (ports.departure ?? peers.departure),
    inert: peers.inert ?? ports.inert,
  };
}

export function subjectsOf(term: Term): EndpointSet {
  return term.rule.direction === 'ingress' ? term.destinations : term.sources;
}

export function peersOf(term: Term): EndpointSet {
  return term.rule.direction === 'ingress' ? term.sources : term.destinations;
}
