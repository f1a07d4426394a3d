import {
  DIRECTIONS,
  memo,
  NO_PORTS,
  portSetOf,
  regionsOf,
  trace,
  firstPort,
  type Direction,
  type Model,
  type PortSet,
  type Region,
  type Rule,
} from '#engine/internal';
import type { CheckInput } from './check.ts';
import { Flows, type Block } from './flows/flows.ts';
import { blockOf } from './flows/of-rules.ts';
import { endpointsOfLifeline, hostAt, primaryFamily, type Lifeline } from './lifelines.ts';

/** The flows to a lifeline that one rule denies, or may. */
export interface Cut {
  readonly rule: Rule;
  readonly sure: boolean;
  readonly flows: Flows;
}

export function cutsOf({ model, subjects, change }: CheckInput, lifeline: Lifeline): Cut[] {
  const { topology } = model;
  const destinations = endpointsOfLifeline(topology, lifeline);
  const everyone = topology.allWorkloads.minus(destinations);
  const sources = subjects.ingress.intersects(destinations) ? everyone : everyone.and(subjects.egress);
  const wanted = portSetOf(lifeline.ports ?? {});
  const primary = primaryFamily(model.inventory);

  const found = { sure: new Map<Rule, Block[]>(), doubtful: new Map<Rule, Block[]>() };
  for (const direction of DIRECTIONS) {
    for (const whole of regionsOf(model, direction, { sources, destinations })) {
      // A Service has one address that pods dial, so the other family neither saves nor cuts the lifeline.
      const dialled = whole.destinations.filter(
        ({ families }) => whole.family === (families.includes(primary) ? primary : families[0]),
      );
      for (const destination of wanted.minus(whole.allowed).isEmpty ? [] : dialled) {
        const region = { ...whole, destinations: [destination] };
        const open = openPorts(model, lifeline, direction, region, wanted);
        let left = wanted.minus(open.allowed);
        for (const { term, ports } of denials(region, change?.edited)) {
          const cut = ports.and(left);
          left = left.minus(cut);
          memo(found.sure, term.rule, () => []).push(blockOf(region, cut.minus(open.possible)));
          memo(found.doubtful, term.rule, () => []).push(blockOf(region, cut.and(open.possible)));
        }
      }
    }
  }
  return [found.sure, found.doubtful]
    .flatMap((byRule) =>
      [...byRule].map(([rule, blocks]) => ({ rule, sure: byRule === found.sure, flows: new Flows(blocks) })),
    )
    .filter(({ flows }) => !flows.isEmpty);
}

/** Where several policies isolate a pod, the one that a change edits comes first, and takes the blame. */
function denials({ hits }: Region, edited: ReadonlySet<string> | undefined): Region['hits'] {
  const isEdited = ({ term }: Region['hits'][number]): number => Number(edited?.has(term.rule.policy) ?? false);
  return hits.filter(({ term }) => term.rule.action === 'Deny').sort((a, b) => isEdited(b) - isEdited(a));
}

/** A rule that takes in only some of a node's addresses is in doubt, until a trace asks for the one that is dialled. */
function openPorts(
  model: Model,
  lifeline: Lifeline,
  direction: Direction,
  region: Region,
  wanted: PortSet,
): Record<'allowed' | 'possible', PortSet> {
  const doubtful = wanted.and(region.possible).minus(region.allowed);
  if (doubtful.isEmpty || 'pods' in lifeline) return region;
  const from = model.topology.at(region.sources.first!)!.id;
  const to = lifeline.addresses.find((address) => hostAt(model.topology, address) === region.destinations[0])!;
  const { verdict } = trace(model, { from, to, ...firstPort(doubtful) })[direction];
  return {
    allowed: region.allowed.or(verdict === 'allow' ? doubtful : NO_PORTS),
    possible: region.possible.minus(verdict === 'deny' ? doubtful : NO_PORTS),
  };
}
