// Connections, cut so that the same rules decide all the ports of each part.
import { DIRECTIONS } from '../lowering/rule.ts';
import { memo } from '../memo.ts';
import type { Model } from '../model.ts';
import { judge, TIE, type Verdict } from '../rows/tiers.ts';
import { FAMILIES } from '../sets/addresses.ts';
import type { PortSet } from '../sets/ports.ts';
import type { Endpoint } from '../topology/endpoint.ts';
import { acting, type Decision, matchesBetween, nameOfRule, outcomeOf } from '../trace/decisions.ts';
import { hostsOf } from './column.ts';
import type { Link } from './connections.ts';

export interface DecidedLink extends Pick<Link, 'from' | 'to'>, Part {}

interface Part {
  readonly ports: PortSet;
  readonly verdict: Exclude<Verdict, 'deny'>;
  /** Those of both sides. Where it is uncertain, also the rules that may deny it. */
  readonly decisions: readonly Decision[];
  /** Why it is uncertain, or open without a rule. */
  readonly reason?: string;
  /** The source is a node, and this is open because pods of the destination run on it. */
  readonly hosted?: true;
}

/** Takes out of a decision what the reader may not know. Rules that then look alike cut nothing apart. */
export type Disclose = (decision: Decision) => Decision;

const HOSTS_ALL = 'a node always reaches its own pods';
const HOSTS_SOME = 'the node, or only its kubelet, reaches those of the pods that it hosts';
const FAMILIES_DIFFER = 'IPv4 and IPv6 are treated differently';

export function decidedLinks(model: Model, link: Link, disclose: Disclose = (it) => it): DecidedLink[] {
  const decided: DecidedLink[] = [];
  // An end may be a run of address ranges. Neighbours that are decided alike stay joined.
  let open = new Map<string, { from: Endpoint[]; to: Endpoint[] }>();
  for (const source of link.from) {
    for (const destination of link.to) {
      const before = open;
      open = new Map();
      for (const part of partsBetween(model, source, destination, link, disclose)) {
        const key = JSON.stringify([part.ports.key, part.decisions]);
        const run = before.get(key);
        if (!run) {
          const ends: Record<'from' | 'to', [Endpoint]> = { from: [source], to: [destination] };
          decided.push({ ...ends, ...part });
          open.set(key, ends);
          continue;
        }
        if (link.from.length > 1) run.from.push(source);
        else run.to.push(destination);
        open.set(key, run);
      }
    }
  }
  return decided;
}

function partsBetween(model: Model, source: Endpoint, destination: Endpoint, link: Link, disclose: Disclose): Part[] {
  const { allowed, possible } = link.access;
  const hosts = source.type === 'node' ? hostsOf(model.topology, destination) : undefined;
  if (hosts?.all.has(source.index))
    return [{ ports: possible, verdict: 'allow', decisions: [], reason: HOSTS_ALL, hosted: true }];

  const { claims, doubts, byFamily } = judged(model, source, destination, possible, disclose);
  let pieces = [allowed, possible.minus(allowed)];
  for (const { ports } of claims)
    pieces = pieces.flatMap((piece) => [piece.and(ports), piece.minus(ports)]).filter(({ isEmpty }) => !isEmpty);

  return pieces
    .filter(({ isEmpty }) => !isEmpty)
    .map((ports): Part => {
      const decisions = claims.filter((claim) => claim.ports.intersects(ports)).map(({ decision }) => decision);
      if (allowed.covers(ports)) return { ports, verdict: 'allow', decisions };
      const part = { ports, verdict: 'uncertain', decisions } as const;
      const families = byFamily.filter((open) => open.intersects(ports)).length;
      if (families === 0) return { ...part, reason: HOSTS_SOME, hosted: true };
      const stated = new Set(doubts.filter((it) => it.ports.intersects(ports)).map(({ doubt }) => doubt));
      return { ...part, reason: [...stated].join('; ') || (families < byFamily.length ? FAMILIES_DIFFER : TIE) };
    });
}

interface Judged {
  /** Each rule with the ports that it decides, or may. */
  readonly claims: readonly { readonly decision: Decision; readonly ports: PortSet }[];
  readonly doubts: readonly { readonly doubt: string; readonly ports: PortSet }[];
  /** What policy may let through, in each family that the ends share. */
  readonly byFamily: readonly PortSet[];
}

function judged(model: Model, source: Endpoint, destination: Endpoint, ports: PortSet, disclose: Disclose): Judged {
  const claims = new Map<string, { decision: Decision; ports: PortSet }>();
  const claim = (whole: Decision, some: PortSet): void => {
    const decision = disclose(whole);
    const known = memo(claims, JSON.stringify(decision), () => ({ decision, ports: some }));
    known.ports = known.ports.or(some);
  };
  const doubts: Judged['doubts'][number][] = [];
  const directions = DIRECTIONS.filter((it) => (it === 'egress' ? source : destination).type === 'workload');
  const families = FAMILIES.filter((it) => model.topology.sourcesFor(destination, it).has(source.index));
  const byFamily = families.map((family) =>
    directions.reduce((open, direction) => {
      const matches = matchesBetween(model, direction, { endpoint: source }, { endpoint: destination }, family);
      const { hits, shields = [], undecided, possible } = judge(acting(matches), ports);
      for (const { term, ports: hit } of hits) {
        const outcome = outcomeOf(term.rule);
        if (outcome !== 'pass') claim({ direction, tier: term.rule.tier, outcome, ...nameOfRule(term.rule) }, hit);
      }
      for (const { term, ports: hit } of [...hits, ...shields])
        if (term.doubt) doubts.push({ doubt: term.doubt, ports: hit });
      if (!undecided.isEmpty) claim({ direction, tier: 'default', outcome: 'allow' }, undecided);
      return open.and(possible);
    }, ports),
  );
  return { claims: [...claims.values()], doubts, byFamily };
}
