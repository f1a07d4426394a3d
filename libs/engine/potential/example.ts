// One plain flow out of a box.
import { NAMESPACE_NAME_LABEL, type Labels, type Protocol } from '#manifests';
import { STAGES } from '../lowering/rule.ts';
import { judge, TIE, verdictOf, type Judgement } from '../rows/tiers.ts';
import { addressAt as formatAddress, cidrSet, type AddressSet } from '../sets/addresses.ts';
import { Intervals } from '../sets/intervals.ts';
import { firstPort, portRange } from '../sets/ports.ts';
import { Box } from './box.ts';
import {
  addressAt,
  ENDS,
  isChoice,
  kindAt,
  labelAt,
  labelsAt,
  namespaceAt,
  PORT,
  PORT_NAME,
  type Dimension,
  type End,
  type Labelled,
} from './dimensions.ts';
import type { RuleBox } from './rule-boxes.ts';
import { isDefault } from './side.ts';
import { ABSENT, Values } from './values.ts';
import type { World } from './world.ts';

/** A pod, a node, an outside address, or a pod on the host network, which is both of the first two. */
export interface ExampleEnd {
  readonly namespace?: string;
  readonly namespaceLabels?: Labels;
  readonly labels?: Labels;
  readonly nodeLabels?: Labels;
  readonly address?: string;
}

export interface Example {
  readonly from: ExampleEnd;
  readonly to: ExampleEnd;
  readonly protocol: Protocol;
  readonly port: number;
  /** The names that the destination gives the port. */
  readonly portNames?: readonly string[];
}

const NEW_NAMESPACE: Readonly<Record<End, string>> = { from: 'new-source', to: 'new-destination' };
const USUAL_PORT = portRange('TCP', 443);
/** Ranges that are reserved for documentation. */
const USUAL_ADDRESSES = cidrSet(['203.0.113.0/24', '2001:db8::/32']);

/** Whether an example made this name up, for a namespace that may have any. */
export function isMadeUp(namespace: string): boolean {
  return Object.values(NEW_NAMESPACE).some((stem) => namespace.startsWith(stem));
}

/** A flow has one value in each dimension. Where it has none here, the label is absent or the answer is no. */
export class Flow {
  private readonly point: Box;

  /** The box must have flows that can exist, and say what kind each end is. */
  constructor(world: World, found: Box) {
    const box = housed(world, found);
    const ports = box.get(PORT);
    const { protocol, port } = firstPort(ports.intersects(USUAL_PORT) ? USUAL_PORT : ports);
    const numbers = new Map<Dimension, Intervals<number> | AddressSet>([
      [PORT, portRange(protocol, port)],
      ...ENDS.filter((end) => box.bounds.has(addressAt(end))).map(
        (end) => [addressAt(end), oneAddress(world, box, end)] as const,
      ),
    ]);
    const others = [...box.bounds.keys()].filter((dimension) => !numbers.has(dimension));
    const values = others.map((dimension) => [dimension, oneValue(box.get(dimension as Dimension<Values>))] as const);
    this.point = Box.of([...numbers, ...values])!;
  }

  /** Takes it through one side's rules, as a trace would. */
  judgedBy(rules: readonly RuleBox[]): Judgement<RuleBox> {
    const ports = this.point.get(PORT);
    const matching = rules
      .filter((it) => !isDefault(it) && this.mayLieIn(it.box))
      .sort((a, b) => STAGES.indexOf(a.rule.tier) - STAGES.indexOf(b.rule.tier));
    return judge(
      matching.map((term) => ({ term, ports })),
      ports,
    );
  }

  /** Why that side's verdict is uncertain. */
  doubtAmong(rules: readonly RuleBox[]): string | undefined {
    const judgement = this.judgedBy(rules);
    if (verdictOf(judgement) !== 'uncertain') return undefined;
    return judgement.hits.find(({ term }) => term.doubt)?.term.doubt ?? TIE;
  }

  /** Whether it lies in a box for some way in which the open choices can fall. */
  private mayLieIn(box: Box): boolean {
    for (const [dimension, extent] of box.bounds) {
      if (isChoice(dimension)) continue;
      const holds =
        extent instanceof Values ? extent.has(this.valueAt(dimension)) : extent.intersects(this.point.get(dimension));
      if (!holds) return false;
    }
    return true;
  }

  toExample(): Example {
    const portNames = Object.keys(this.valuesOf(PORT_NAME));
    return {
      from: this.endAt('from'),
      to: this.endAt('to'),
      ...firstPort(this.point.get(PORT)),
      ...(portNames.length > 0 && { portNames }),
    };
  }

  private endAt(end: End): ExampleEnd {
    const kind = this.valueAt(kindAt(end));
    const labels = (of: Labelled): Labels => this.valuesOf(labelsAt(end, of));
    const namespace = this.valueAt(namespaceAt(end));
    const [address] = this.point.bounds.has(addressAt(end)) ? this.point.get(addressAt(end)).bounds : [];
    return {
      ...(kind.endsWith('pod') && { namespace, namespaceLabels: labels('namespace'), labels: labels('pod') }),
      ...((kind === 'node' || kind === 'host-pod') && { nodeLabels: labels('node') }),
      ...(address !== undefined && { address: formatAddress(address) }),
    };
  }

  private valueAt(dimension: Dimension): string {
    return this.point.get(dimension as Dimension<Values>).listed[0] ?? ABSENT;
  }

  private valuesOf(prefix: string): Labels {
    const values = this.point.family(prefix).map(([key, { listed }]) => [key, listed[0]!] as const);
    return Object.fromEntries(values.filter(([, value]) => value !== ABSENT));
  }
}

/** The part of a box in which each end has one namespace, with its real labels if it exists. */
function housed(world: World, box: Box): Box {
  const homes = world.homesIn(box)!;
  const shared = homes.from !== undefined && homes.from === homes.to;
  return ENDS.reduce((narrowed, end) => {
    const isFree = (name: string): boolean => box.get(namespaceAt(end)).has(name) && !world.labelsOf(name);
    const name = homes[end] ?? firstFree(NEW_NAMESPACE[end], isFree);
    const real = Object.entries({ ...world.labelsOf(name), [NAMESPACE_NAME_LABEL]: name });
    const labels = [
      ...real.map(([key, value]) => [key, Values.of(value)] as const),
      ...(shared ? ENDS.flatMap((either) => box.family(labelsAt(either, 'namespace'))) : []),
    ];
    return narrowed.within(labels.map(([key, values]) => [labelAt(end, 'namespace', key), values]))!;
  }, box);
}

function oneValue(values: Values): Values {
  if (values.has(ABSENT)) return Values.of(ABSENT);
  return Values.of(values.isFinite ? values.listed[0]! : firstFree('other', (value) => values.has(value)));
}

function firstFree(stem: string, isFree: (name: string) => boolean): string {
  let name = stem;
  for (let n = 2; !isFree(name); n++) name = `${stem}-${n}`;
  return name;
}

/** Not the first of a run if there is room, since those are a network's own and its gateway's. */
function oneAddress({ joinSubnets }: World, box: Box, end: End): AddressSet {
  const all = box.get(addressAt(end));
  const usual = all.and(end === 'from' && box.get(kindAt(end)).has('node') ? joinSubnets : USUAL_ADDRESSES);
  const [start, stop] = (usual.isEmpty ? all : usual).bounds as [bigint, bigint];
  const point = start + 10n < stop ? start + 10n : start;
  return Intervals.of([[point, point + 1n]]);
}
