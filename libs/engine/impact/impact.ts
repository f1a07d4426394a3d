import { isDeepStrictEqual } from 'node:util';
import { policyId } from '#manifests';
import { hostsOf } from '../connections/column.ts';
import { Connections } from '../connections/connections.ts';
import { splitCriteriaOf } from '../terms/split-criteria.ts';
import { compile, compileTogether, type Edit, type Model, type State } from '../model.ts';
import { restrict, without, type Cell } from '../rows/cells.ts';
import { Bitset } from '../sets/bitset.ts';
import { NO_PORTS } from '../sets/ports.ts';
import { mergeSplitCriteria, type SplitCriteria } from '../topology/split-criteria.ts';
import type { Endpoint, EndpointSet, WorkloadEndpoint } from '../topology/endpoint.ts';
import { differencesOfEdit, differencesOfStates, editedTerms, type Difference, type Half } from './differences.ts';
import { betweenReplicas } from './replicas.ts';
import { StandIns } from './stand-ins.ts';

/** The connections that open and close between two models, whose endpoints are numbered alike. */
export class Impact {
  readonly standIns: Readonly<Record<'before' | 'after', StandIns>>;
  #differences?: ReadonlyMap<number, Difference>;

  constructor(
    readonly before: Model,
    readonly after: Model,
    private readonly findDifferences: (impact: Impact) => ReadonlyMap<number, Difference>,
  ) {
    this.standIns = { before: new StandIns(before, after), after: new StandIns(after, before) };
  }

  /** On the endpoints of `after`. */
  get opened(): Connections {
    return this.half('opened');
  }

  /** On the endpoints of `before`. */
  get closed(): Connections {
    return this.half('closed');
  }

  get isEmpty(): boolean {
    return this.opened.isEmpty && this.closed.isEmpty;
  }

  /** The sorted namespaces with a workload at either end of a connection, be it one between its replicas. */
  namespaces(...halves: readonly Half[]): string[] {
    const names = (halves.length > 0 ? halves : (['opened', 'closed'] as const)).flatMap((half) => {
      const { topology } = this[half];
      const ends = [...this[half].columns()].flatMap(({ destination, cells }) => [
        Bitset.of([destination.index]),
        ...cells.map(({ sources }) => sources),
      ]);
      const replicated = betweenReplicas(this, this[half]).map(({ to: [workload] }) => workload);
      return [...topology.list(Bitset.union(ends)), ...replicated].flatMap((end) =>
        end.type === 'workload' ? end.namespace : [],
      );
    });
    return [...new Set(names)].sort();
  }

  /** Whether a connection to or from outside the cluster opens, or may. */
  opensOutside(): boolean {
    return !this.opened.filter({ touching: this.after.topology.allRanges }).isEmpty;
  }

  /** Whether a connection opens, or may, between workloads that both sides have; or between endpoints of any type. */
  opensBetweenExisting(among: 'allWorkloads' | 'all' = 'allWorkloads'): boolean {
    const existing = this.standIns.before.widened(this.before.topology[among]).and(this.after.topology[among]);
    return !this.opened.filter({ from: existing, to: existing }).isEmpty;
  }

  /** The workloads for which the policies now treat some node otherwise, be it one that they run on. */
  changedForNodes(): WorkloadEndpoint[] {
    const { topology } = this.before;
    return [...this.differences].flatMap(([index, { opened, closed }]) => {
      const destination = topology.at(index);
      const fromNodes = [...opened, ...closed].some(({ sources }) => sources.intersects(topology.allNodes));
      return fromNodes && destination?.type === 'workload' ? destination : [];
    });
  }

  private get differences(): ReadonlyMap<number, Difference> {
    return (this.#differences ??= this.findDifferences(this));
  }

  private half(half: Half): Connections {
    const { topology } = half === 'opened' ? this.after : this.before;
    const { differences } = this;
    const cellsTo = (destination: Endpoint, among: EndpointSet): readonly Cell[] =>
      this.allowingForHosts(restrict(differences.get(destination.index)![half], among), destination);
    return new Connections(topology, cellsTo, topology.all, Bitset.of([...differences.keys()]));
  }

  /** No policy changes what a node can do to its own pods. */
  private allowingForHosts(cells: readonly Cell[], { index }: Endpoint): Cell[] {
    const [was, is] = [this.before, this.after].map(({ topology }) => hostsOf(topology, topology.at(index)));
    const some = was!.some.or(is!.some);
    const partly = restrict(cells, some.minus(was!.all.and(is!.all)));
    return [
      ...without(cells, some),
      ...partly.map(({ sources, access }) => ({ sources, access: { ...access, allowed: NO_PORTS } })),
    ];
  }
}

/** The impact of an edit. On a warm model it costs only the rows that the edit can touch. */
export function propose(model: Model, edit: Edit): Impact {
  const before = model.refinedFor(splitCriteriaOf(edit.put ?? []));
  const after = before.edited(edit);
  return new Impact(before, after, () => differencesOfEdit(before, after, editedTerms(before, after, edit)));
}

/** The edit that turns one list of policies into another. */
export function editBetween(before: State['policies'], after: State['policies']): Required<Edit> {
  const old = new Map(before.map((policy) => [policyId(policy), policy]));
  const kept = new Set(after.map(policyId));
  return {
    put: after.filter((policy) => !sameJson(policy, old.get(policyId(policy)))),
    delete: [...old.keys()].filter((id) => !kept.has(id)),
  };
}

/** The impact of going from one state to any other. A workload that comes or goes opens or closes all it has. */
export function compare(before: State, after: State, extra: Partial<SplitCriteria> = {}): Impact {
  const sameSetting =
    before.profile === after.profile &&
    isDeepStrictEqual(before.podCidrs ?? [], after.podCidrs ?? []) &&
    sameInventory(before.inventory, after.inventory);
  if (sameSetting) {
    const edit = editBetween(before.policies, after.policies);
    return propose(compile(before, mergeSplitCriteria([extra, splitCriteriaOf(edit.put)])), edit);
  }
  const [was, is] = compileTogether([before, after], extra) as [Model, Model];
  return new Impact(was, is, ({ standIns }) => differencesOfStates(standIns.before, standIns.after));
}

function sameInventory(a: State['inventory'], b: State['inventory']): boolean {
  const sameList = (left: readonly unknown[], right: readonly unknown[]): boolean =>
    left === right || (left.length === right.length && left.every((item, i) => sameJson(item, right[i])));
  return (Object.keys(a) as (keyof typeof a)[]).every((part) => sameList(a[part], b[part]));
}

// Several times quicker than a deep comparison. Keys in another order count as a difference, which only costs time.
function sameJson(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
