import { firstWhere, policyId, type Inventory, type Policy } from '#manifests';
import type { Direction } from './lowering/rule.ts';
import type { CompiledPolicy, Term } from './terms/term.ts';
import { ascending, memo } from './memo.ts';
import type { Profile } from './profile.ts';
import { Rows } from './rows/rows.ts';
import type { AddressSet } from './sets/addresses.ts';
import { resorted } from './sorted.ts';
import { compilePolicy } from './terms/compile-policy.ts';
import { isolationTerms } from './terms/isolation.ts';
import { splitCriteriaOf } from './terms/split-criteria.ts';
import { mergeSplitCriteria, type SplitCriteria } from './topology/split-criteria.ts';
import { layOut, rangesOf, type Setting } from './topology/layout.ts';
import { recut } from './topology/recut.ts';
import type { Topology } from './topology/topology.ts';

/** Raised whenever the same input could get another verdict or digest. Recorded with every outcome. */
export const ENGINE_VERSION = 3;

/** Everything that decides a cluster's connections. */
export interface State extends Setting {
  readonly policies: readonly Policy[];
}

/** Policies to put or delete, the latter by id. */
export interface Edit {
  readonly put?: readonly Policy[];
  readonly delete?: readonly string[];
}

/** A state, compiled. It never changes; its rows are worked out when first asked for, and kept. */
export class Model {
  private ownState?: State;

  constructor(
    readonly topology: Topology,
    /** Sorted by id. */
    readonly policies: readonly CompiledPolicy[],
    readonly rows: Readonly<Record<Direction, Rows>>,
    private readonly podCidrs: readonly string[] | undefined,
    /** What the endpoints were refined for beyond the policies. A further refinement keeps it. */
    private readonly extra: Partial<SplitCriteria>,
  ) {}

  get inventory(): Inventory {
    return this.topology.inventory;
  }

  get profile(): Profile {
    return this.topology.profile;
  }

  /** Always the same object, so that what is worked out from it can be kept. */
  get state(): State {
    const { inventory, profile, podCidrs } = this;
    return (this.ownState ??= {
      inventory,
      profile,
      podCidrs,
      policies: this.policies.map(({ manifest }) => manifest),
    });
  }

  policy(id: string): CompiledPolicy | undefined {
    const found = this.policies[firstWhere(this.policies, (policy) => policy.id >= id)];
    return found?.id === id ? found : undefined;
  }

  /**
   * This model, with endpoints fine enough for further selectors, port names or addresses. Call it before selecting by
   * anything that no policy mentions. Sets from this model mean nothing in the result, unless that is this model.
   */
  refinedFor(extra: Partial<SplitCriteria>): Model {
    const further = mergeSplitCriteria([extra]);
    const all = (): SplitCriteria => mergeSplitCriteria([this.extra, extra]);
    if (!this.topology.hasWorkloadsFor(further)) return compile(this.state, all());
    if (this.topology.hasRangesFor(further)) return this;

    return this.recut([...this.topology.ranges.map(({ addresses }) => addresses), ...further.addressSets], all());
  }

  /**
   * What compiling this model's state with `extra` would give, at less cost. Edits and refinements leave cuts behind
   * that no policy needs any more, and those would show in listings and findings.
   */
  fittedTo(extra: Partial<SplitCriteria>): Model {
    const { state, topology } = this;
    const criteria = mergeSplitCriteria([extra, splitCriteriaOf(state.policies)]);
    if (!topology.hasOnlyWorkloadsFor(criteria)) return compile(state, extra);
    const fits = topology.hasRangesFor(criteria) && rangesOf(criteria.addressSets).length === topology.ranges.length;
    return fits
      ? new Model(topology, this.policies, this.rows, this.podCidrs, extra)
      : this.recut(criteria.addressSets, extra);
  }

  /** Without the NetworkPolicies. A `topology` must have the same endpoints, and decides what further policies select. */
  adminTiers(topology: Topology = this.topology): Model {
    const policies = this.policies.filter(({ tier }) => tier !== 'network');
    const rows = byDirection((direction) => Rows.of(direction, termsOf(policies, direction), topology.all));
    return new Model(topology, policies, rows, this.podCidrs, this.extra);
  }

  /** The model after an edit, on the same endpoints: they must fit the new policies. */
  edited({ put = [], delete: deleted = [] }: Edit): Model {
    const removed = [...deleted, ...put.map(policyId)].flatMap((id) => this.policy(id) ?? []);
    const added = put.map((policy) => compilePolicy(this.topology, policy));
    const rows = byDirection((direction) =>
      this.rows[direction].edited(termsOf(removed, direction), termsOf(added, direction)),
    );
    return new Model(this.topology, resorted(this.policies, byId, removed, added), rows, this.podCidrs, this.extra);
  }

  /** A new address block is an everyday edit. It renumbers only the ranges, so all that is compiled can be kept. */
  private recut(addressSets: readonly AddressSet[], extra: Partial<SplitCriteria>): Model {
    const cut = recut(this.topology, addressSets);
    const terms = new Map<Term, Term>();
    const termOf = (term: Term): Term => {
      const [sources, destinations] = [cut.setOf(term.sources), cut.setOf(term.destinations)];
      const same = sources === term.sources && destinations === term.destinations;
      return same ? term : memo(terms, term, () => ({ ...term, sources, destinations }));
    };
    const policies = this.policies.map((policy) => ({ ...policy, terms: policy.terms.map(termOf) }));
    const rows = byDirection((direction) => this.rows[direction].recut(cut, termOf));
    return new Model(cut.topology, policies, rows, this.podCidrs, extra);
  }
}

export function compile(state: State, extra: Partial<SplitCriteria> = {}): Model {
  return compileTogether([state], extra)[0]!;
}

/** Models whose endpoints are cut and numbered alike. */
export function compileTogether(states: readonly State[], extra: Partial<SplitCriteria> = {}): Model[] {
  const criteria = mergeSplitCriteria([extra, ...states.map(({ policies }) => splitCriteriaOf(policies))]);
  return layOut(states, criteria).map((topology, i) => {
    const { policies, podCidrs } = states[i]!;
    const compiled = policies.map((policy) => compilePolicy(topology, policy)).sort(byId);
    const terms = [...compiled, { terms: isolationTerms(topology) }];
    const rows = byDirection((direction) => Rows.of(direction, termsOf(terms, direction), topology.all));
    return new Model(topology, compiled, rows, podCidrs, extra);
  });
}

function byId(a: CompiledPolicy, b: CompiledPolicy): number {
  return ascending(a.id, b.id);
}

function byDirection<T>(make: (direction: Direction) => T): Record<Direction, T> {
  return { egress: make('egress'), ingress: make('ingress') };
}

function termsOf(policies: readonly Pick<CompiledPolicy, 'terms'>[], direction: Direction): Term[] {
  return policies.flatMap(({ terms }) => terms.filter(({ rule }) => rule.direction === direction));
}
