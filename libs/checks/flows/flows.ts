import {
  Bitset,
  memo,
  unitePorts,
  type Direction,
  type Endpoint,
  type EndpointSet,
  type Flow,
  type Port,
  type PortSet,
  type Topology,
} from '#engine/internal';
import { tellingPort, traceName } from './example.ts';

/** Every flow from one of `sources` to one of `destinations` on one of `ports`. */
export interface Block {
  readonly sources: EndpointSet;
  readonly destinations: EndpointSet;
  readonly ports: PortSet;
}

/** A set of flows, as blocks that may overlap. */
export class Flows {
  static readonly NONE = new Flows([]);

  readonly blocks: readonly Block[];

  constructor(blocks: readonly Block[]) {
    this.blocks = blocks.filter((it) => !it.sources.isEmpty && !it.destinations.isEmpty && !it.ports.isEmpty);
  }

  static union(parts: readonly Flows[]): Flows {
    return parts.length === 1 ? parts[0]! : new Flows(parts.flatMap(({ blocks }) => blocks));
  }

  get isEmpty(): boolean {
    return this.blocks.length === 0;
  }

  get sources(): EndpointSet {
    return Bitset.union(this.blocks.map(({ sources }) => sources));
  }

  get destinations(): EndpointSet {
    return Bitset.union(this.blocks.map(({ destinations }) => destinations));
  }

  /** The end at which a direction is judged. */
  subjects(direction: Direction): EndpointSet {
    return direction === 'ingress' ? this.destinations : this.sources;
  }

  peers(direction: Direction): EndpointSet {
    return direction === 'ingress' ? this.sources : this.destinations;
  }

  get ports(): PortSet {
    return unitePorts(this.blocks.map(({ ports }) => ports));
  }

  minus(other: Flows): Flows {
    if (this.isEmpty || other.isEmpty) return this;
    const taken = new Set(other.blocks);
    return new Flows(
      byDestination([...this.blocks, ...other.blocks]).flatMap(({ destinations, blocks }) =>
        blocks
          .filter((block) => taken.has(block))
          .reduce(
            (rest, cut) => rest.flatMap((block) => subtract(block, cut)),
            blocks.filter((block) => !taken.has(block)).map((block) => ({ ...block, destinations })),
          ),
      ),
    );
  }

  /**
   * A flow between the lowest ends, so that equal sets give the same one. One between two endpoints beats one among
   * replicas. `known` are the destinations whose declared ports the reader may learn.
   */
  lowest(topology: Topology, known = topology.all): { from: Endpoint; to: Endpoint; port: Port } | undefined {
    const candidates = this.blocks.map(({ sources, destinations }) => {
      const onlySource = sources.size === 1 ? sources : Bitset.EMPTY;
      const to = destinations.minus(onlySource).first ?? destinations.first!;
      const from = sources.minus(Bitset.of([to])).first ?? to;
      return { from, to, order: [Number(from === to), to, from] };
    });
    const [lowest] = candidates.sort((a, b) => a.order.map((value, i) => value - b.order[i]!).find(Boolean) ?? 0);
    if (!lowest) return undefined;
    const [from, to] = [topology.at(lowest.from)!, topology.at(lowest.to)!];
    const between = this.blocks.filter((it) => it.sources.has(from.index) && it.destinations.has(to.index));
    const declared = to.type === 'workload' && known.has(to.index) ? to.ports : [];
    return { from, to, port: tellingPort(new Flows(between).ports, declared) };
  }

  example(topology: Topology, known?: EndpointSet): Flow | undefined {
    const flow = this.lowest(topology, known);
    return flow && { from: traceName(flow.from), to: traceName(flow.to), ...flow.port };
  }
}

/** For two blocks with the same destinations. */
function subtract(block: Block, cut: Block): Block[] {
  if (!block.sources.intersects(cut.sources)) return [block];
  return [
    { ...block, sources: block.sources.minus(cut.sources) },
    { ...block, sources: block.sources.and(cut.sources), ports: block.ports.minus(cut.ports) },
  ].filter(({ sources, ports }) => !sources.isEmpty && !ports.isEmpty);
}

/** Cuts the destinations into classes, each with the blocks that hold all of it. */
export function byDestination(blocks: readonly Block[]): { destinations: EndpointSet; blocks: readonly Block[] }[] {
  if (blocks.every(({ destinations }) => destinations === blocks[0]!.destinations)) {
    return blocks.slice(0, 1).map(({ destinations }) => ({ destinations, blocks }));
  }
  const none: readonly Block[] = [];
  const blocksAt = new Map<number, readonly Block[]>();
  for (const block of blocks) {
    const extended = new Map<readonly Block[], readonly Block[]>();
    for (const index of block.destinations) {
      const earlier = blocksAt.get(index) ?? none;
      blocksAt.set(
        index,
        memo(extended, earlier, () => [...earlier, block]),
      );
    }
  }
  const classes = new Map<readonly Block[], number[]>();
  for (const [index, shared] of blocksAt) memo(classes, shared, () => []).push(index);
  return [...classes].map(([shared, members]) => ({ destinations: Bitset.of(members), blocks: shared }));
}
