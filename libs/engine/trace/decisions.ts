import type { Family } from '#manifests';
import { DIRECTIONS, type Direction, type Rule, type Tier } from '../lowering/rule.ts';
import { peersOf } from '../terms/term.ts';
import { memo } from '../memo.ts';
import type { Model } from '../model.ts';
import { matchesOn } from '../rows/partition.ts';
import { judge, type Match } from '../rows/tiers.ts';
import { FAMILIES } from '../sets/addresses.ts';
import type { PortSet } from '../sets/ports.ts';
import type { Endpoint } from '../topology/endpoint.ts';

/** An end of a flow. `address` is given where a node, or the outside, is met at one particular address. */
export interface FlowEnd {
  readonly endpoint: Endpoint;
  readonly address?: bigint;
}

/** A rule, as results name it. `rule` is its name, or else its place, such as `ingress[0]`. */
export interface RuleName {
  readonly policy?: string;
  readonly rule?: string;
  readonly ruleIndex?: number;
  readonly priority?: number;
}

export type Outcome = 'allow' | 'deny' | 'implicit-deny' | 'pass';

/** What settled one side of a connection. */
export interface Decision extends RuleName {
  readonly direction: Direction;
  readonly tier: Tier | 'default';
  readonly outcome: Exclude<Outcome, 'pass'>;
  /** How many further rules of its policy decide ports of the connection, and are not listed. */
  readonly moreRules?: number;
}

/** A policy may have a rule for each of thousands of ports, and as many connections. */
const MAX_RULES_LISTED = 20;

export function nameOfRule({ policy, direction, index, name, priority }: Rule): RuleName {
  if (!policy) return {};
  return {
    policy,
    ...(index === undefined ? {} : { rule: name || `${direction}[${index}]`, ruleIndex: index }),
    ...(priority === undefined ? {} : { priority }),
  };
}

export function outcomeOf({ action, index }: Rule): Outcome {
  if (action === 'Deny') return index === undefined ? 'implicit-deny' : 'deny';
  return action === 'Allow' ? 'allow' : 'pass';
}

/** The terms of one direction that match a flow's ends, inert ones too, in evaluation order. */
export function matchesBetween(
  model: Model,
  direction: Direction,
  source: FlowEnd,
  destination: FlowEnd,
  family: Family,
): Match[] {
  const [subject, { endpoint, address }] = direction === 'egress' ? [source, destination] : [destination, source];
  const terms = model.rows[direction]
    .termsOn(subject.endpoint, family)
    .filter((term) =>
      address !== undefined && term.addresses ? term.addresses.has(address) : peersOf(term).has(endpoint.index),
    );
  return matchesOn(destination.endpoint, terms);
}

export function acting(matches: readonly Match[]): Match[] {
  return matches.filter(({ term }) => !term.inert);
}

/** What decides `ports` between some endpoints: where anything denies just that, else what allows on each side. */
export function decisionsFor(
  model: Model,
  sources: readonly Endpoint[],
  destinations: readonly Endpoint[],
  ports: PortSet,
): Decision[] {
  const found = new Set<Rule | Direction>();
  for (const source of sources) {
    for (const destination of destinations) {
      for (const family of FAMILIES.filter((it) => model.topology.sourcesFor(destination, it).has(source.index))) {
        const sides = DIRECTIONS.filter((it) => (it === 'egress' ? source : destination).type === 'workload').map(
          (direction) => {
            const matches = matchesBetween(model, direction, { endpoint: source }, { endpoint: destination }, family);
            return { direction, ...judge(acting(matches), ports) };
          },
        );
        const open = sides.reduce((all, { possible }) => all.and(possible), ports);
        for (const { direction, hits, undecided } of sides) {
          for (const { term, ports: hit } of hits) {
            const outcome = outcomeOf(term.rule);
            if (outcome === 'pass' || (outcome === 'allow' && !hit.intersects(open))) continue;
            found.add(term.rule);
          }
          if (undecided.intersects(open)) found.add(direction);
        }
      }
    }
  }
  return listed([...found]);
}

/** A direction stands for its default. */
function listed(deciding: readonly (Rule | Direction)[]): Decision[] {
  const decisions: Decision[] = [];
  const byPolicy = new Map<string, { count: number; last: number }>();
  for (const rule of deciding) {
    if (typeof rule === 'string') {
      decisions.push({ direction: rule, tier: 'default', outcome: 'allow' });
      continue;
    }
    const own = memo(byPolicy, rule.policy, () => ({ count: 0, last: 0 }));
    if (++own.count > MAX_RULES_LISTED) continue;
    const outcome = outcomeOf(rule) as Decision['outcome'];
    own.last = decisions.push({ direction: rule.direction, tier: rule.tier, outcome, ...nameOfRule(rule) }) - 1;
  }
  for (const { count, last } of byPolicy.values()) {
    if (count > MAX_RULES_LISTED) decisions[last] = { ...decisions[last]!, moreRules: count - MAX_RULES_LISTED };
  }
  return decisions;
}
