// The one place that knows the order of evaluation. Traces, the matrix and impacts all ask it.
import { TIERS } from '../lowering/rule.ts';
import type { Ranked } from '../lowering/clause.ts';
import type { Term } from '../terms/term.ts';
import { Bitset } from '../sets/bitset.ts';
import { PortBuffer } from '../sets/port-buffer.ts';
import { ALL_PORTS, NO_PORTS, unitePorts, type PortSet } from '../sets/ports.ts';
import type { EndpointSet } from '../topology/endpoint.ts';

const FIRST_MATCH_DECIDES = ['isolation', ...TIERS];

export type Verdict = 'allow' | 'deny' | 'uncertain';

/** Why a verdict is uncertain where no term is in doubt. */
export const TIE = 'policies of equal priority disagree, and nothing defines which comes first';

/** The ports that are surely allowed, and those that may be. The difference is uncertain. */
export interface Access {
  readonly allowed: PortSet;
  readonly possible: PortSet;
}

export const NO_ACCESS: Access = { allowed: NO_PORTS, possible: NO_PORTS };
export const FULL_ACCESS: Access = { allowed: ALL_PORTS, possible: ALL_PORTS };

/** A term with some of its ports, resolved for one destination. */
export interface Match<T extends Ranked = Term> {
  readonly term: T;
  readonly ports: PortSet;
}

export interface Judgement<T extends Ranked = Term> extends Access {
  /** In order, each term that is or may be the first of its tier to match, with the ports on which it is. */
  readonly hits: readonly Match<T>[];
  /** What falls through to default allow. */
  readonly undecided: PortSet;
  /** The Allows and Passes on the source's node that keep a Deny there from dropping the flow, or may. */
  readonly shields?: readonly Match<T>[];
}

/**
 * Judges `ports` on one side, given the terms that match a flow's ends in evaluation order. The hits end with the
 * Denies that drop, on the source's node, what would otherwise get in.
 */
export function judge<T extends Ranked>(matches: readonly Match<T>[], ports: PortSet = ALL_PORTS): Judgement<T> {
  if (!matches.some(({ term }) => term.atSource)) return walk(matches, ports);
  const arriving = walk(
    matches.filter(({ term }) => !term.atSource),
    ports,
  );
  const atSource = matches.filter(({ term }) => term.atSource);
  const isDeny = ({ term }: Match<T>): boolean => term.rule.action === 'Deny';
  const threatened = unitePorts(atSource.filter(isDeny).map((it) => it.ports)).and(arriving.possible);
  const leaving = walk(atSource, threatened);
  const dropped = threatened.minus(leaving.possible);
  return {
    hits: [...arriving.hits, ...leaving.hits.filter(isDeny)],
    shields: leaving.hits.filter((hit) => !isDeny(hit)),
    undecided: arriving.undecided.minus(dropped),
    possible: arriving.possible.minus(dropped),
    allowed: arriving.allowed.minus(threatened.minus(leaving.allowed)),
  };
}

/**
 * Takes `ports` through the tiers and the firewall. A doubtful term decides its ports and also leaves them to later
 * terms, so that both outcomes are followed.
 */
function walk<T extends Ranked>(matches: readonly Match<T>[], ports: PortSet): Judgement<T> {
  const hits: Match<T>[] = [];
  const given = { Allow: new PortBuffer(), Deny: new PortBuffer(), Pass: new PortBuffer() };
  const pending = new PortBuffer(ports);
  let next = 0;

  for (const tier of FIRST_MATCH_DECIDES) {
    while (matches[next]?.term.rule.tier === tier) {
      // Any one of several tied policies may come first, so each is offered the same ports.
      const { end, isTied } = rankFrom(matches, next);
      const offered = isTied ? pending.ports : undefined;
      let policy: string | undefined;
      let open = pending;
      for (; next < end; next++) {
        const match = matches[next]!;
        const { term } = match;
        if (offered && term.rule.policy !== policy) [policy, open] = [term.rule.policy, new PortBuffer(offered)];
        const hit = open.and(match.ports);
        if (hit.isEmpty) continue;
        hits.push(hit === match.ports ? match : { term, ports: hit });
        given[term.rule.action].add(hit);
        if (term.doubt) continue;
        open.remove(hit);
        if (open !== pending) pending.remove(hit);
      }
    }
    pending.add(given.Pass.ports);
    given.Pass = new PortBuffer();
  }

  const undecided = pending.ports;
  const possible = new PortBuffer(given.Allow.ports.or(undecided));
  // What is left are the rules of the source's one firewall. They can only take away, whatever the tiers said.
  for (const [open, spared] = [new PortBuffer(ports), new PortBuffer()]; next < matches.length; next++) {
    const { term, ports: termPorts } = matches[next]!;
    const hit = open.and(termPorts);
    if (hit.isEmpty) continue;
    hits.push({ term, ports: hit });
    (term.rule.action === 'Deny' ? given.Deny : spared).add(hit);
    if (term.doubt) continue;
    open.remove(hit);
    possible.remove(hit.minus(spared.and(hit)));
  }
  return { hits, undecided, possible: possible.ports, allowed: possible.ports.minus(given.Deny.ports) };
}

/** Where the matches of one rank end, and whether several policies share it. */
function rankFrom(matches: readonly Match<Ranked>[], start: number): { end: number; isTied: boolean } {
  const { rank, rule } = matches[start]!.term;
  let [end, isTied] = [start + 1, false];
  for (; matches[end]?.term.rank === rank && matches[end]!.term.rule.tier === rule.tier; end++) {
    isTied ||= matches[end]!.term.rule.policy !== rule.policy;
  }
  return { end, isTied };
}

/** Whether a term comes before every NetworkPolicy. */
export function leads({ rule: { tier } }: Term): boolean {
  return tier === 'isolation' || tier === 'admin';
}

/** Of some leading terms in evaluation order, the sources that they surely deny on every port. */
export function shutOutBy(terms: readonly Term[]): EndpointSet {
  const walls = terms.filter(
    ({ rule, doubt, atSource, ports }) =>
      rule.tier === 'admin' && rule.action === 'Deny' && !doubt && !atSource && ports.numbered.covers(ALL_PORTS),
  );
  const gates = terms.filter(({ rule }) => rule.action !== 'Deny');
  return Bitset.union(
    walls.map(({ sources, rank }) =>
      gates.reduce((rest, it) => (it.rule.tier === 'admin' && it.rank > rank ? rest : rest.minus(it.sources)), sources),
    ),
  );
}

/** Of an access that was judged for a single port. */
export function verdictOf({ allowed, possible }: Access): Verdict {
  if (!allowed.isEmpty) return 'allow';
  return possible.isEmpty ? 'deny' : 'uncertain';
}

export function accessKey({ allowed, possible }: Access): string {
  return allowed === possible || allowed.key === possible.key ? allowed.key : `${allowed.key}?${possible.key}`;
}

/** A shortcut, which may say no of an access that is certain. */
export function isCertain({ allowed, possible }: Access): boolean {
  return allowed === possible;
}

/** Where both sides must agree. */
export function meet(a: Access, b: Access): Access {
  const allowed = a.allowed.and(b.allowed);
  return { allowed, possible: isCertain(a) && isCertain(b) ? allowed : a.possible.and(b.possible) };
}

/** Where either may apply, and nothing says which. */
export function either(a: Access, b: Access): Access {
  return { allowed: a.allowed.and(b.allowed), possible: a.possible.or(b.possible) };
}

/** Where both apply, each to some of the pairs that are summed up. */
export function unite(a: Access, b: Access): Access {
  return { allowed: a.allowed.or(b.allowed), possible: a.possible.or(b.possible) };
}
