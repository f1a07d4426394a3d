// The model on which a tenant's own policies are checked. Nothing is compiled for it but those policies.
import { impliedNamespace, NAMESPACE_NAME_LABEL, type Family, type Namespace, type Selector } from '#manifests';
import { memo } from '../memo.ts';
import type { Model } from '../model.ts';
import { matchesSelector, namespacesNamedIn, requirementsOf, type Selection } from '../selectors.ts';
import type { AddressIndex } from '../topology/address-index.ts';
import type { Endpoint, EndpointSet, WorkloadEndpoint } from '../topology/endpoint.ts';
import { Topology } from '../topology/topology.ts';
import { narrowInventory, type Tenancy } from './state.ts';

/**
 * The admin tiers as they act, and a tenant's policies with all that they could select: beyond the tenant's namespaces,
 * a selector takes in every pod that some labels would let it. So what holds for all of a rule's flows here holds in
 * truth, but its connections are too many. Never take a verdict from it.
 */
export function narrowModel(
  whole: Model,
  tenancy: Tenancy,
  own: Model['policies'],
  published: readonly Selection[],
): Model {
  return whole
    .adminTiers(new NarrowedTopology(whole.topology, tenancy, published))
    .edited({ put: own.map(({ manifest }) => manifest) });
}

/** The same endpoints under the same numbers, of which only the tenant's have labels. */
class NarrowedTopology extends Topology {
  override readonly all: EndpointSet;
  override readonly allWorkloads: EndpointSet;
  private readonly widened = new Map<string, EndpointSet>();
  private readonly unlabelled = new Map<number, Endpoint>();
  private readonly others: EndpointSet;
  #hidden?: EndpointSet;

  /** `published` are the selections whose pods everyone may know of, such as that of cluster DNS. */
  constructor(
    private readonly whole: Topology,
    private readonly tenancy: Tenancy,
    published: readonly Selection[],
  ) {
    const { profile, podNetwork, podNetworkIsGuessed, nodes, ranges } = whole;
    const own = whole.inNamespaces(tenancy.namespaces);
    const site = { inventory: narrowInventory(whole.inventory, tenancy), profile, podNetwork, podNetworkIsGuessed };
    super(site, [...whole.list(own), ...nodes, ...ranges], new Set());
    ({ all: this.all, allWorkloads: this.allWorkloads } = whole);
    this.others = whole.allWorkloads.minus(own);
    for (const selection of published) this.widened.set(keyOf(selection), whole.select(selection));
  }

  override get addresses(): AddressIndex {
    return this.whole.addresses;
  }

  override sourcesFor(destination: Endpoint, family: Family): EndpointSet {
    return this.whole.sourcesFor(destination, family);
  }

  override onNetworkOf(destination: Endpoint, sources: EndpointSet): EndpointSet {
    return this.whole.onNetworkOf(destination, sources);
  }

  override at(index: number): Endpoint | undefined {
    if (!this.others.has(index)) return super.at(index);
    return memo(this.unlabelled, index, () => ({ ...this.whole.at(index)!, labels: {}, pods: [] }));
  }

  override get withheld(): EndpointSet {
    return this.others;
  }

  override withheldIn(namespace: string): WorkloadEndpoint[] {
    return this.list(this.whole.inNamespace(namespace).and(this.others)).filter((it) => it.type === 'workload');
  }

  override select(selection: Selection): EndpointSet {
    if (selection.namespace !== undefined && this.tenancy.namespaces.has(selection.namespace))
      return super.select(selection);
    return memo(this.widened, keyOf(selection), () =>
      super.select(selection).or(this.withinReach(selection).and(this.others)),
    );
  }

  /** A namespace that the tenant does not know of may exist, and may have any labels. */
  override selectNamespaces(selector: Selector | undefined): Namespace[] {
    const unknown = (namespacesNamedIn(selector) ?? []).filter((name) => !this.knows(name));
    return [...super.selectNamespaces(selector), ...unknown.map(impliedNamespace)];
  }

  /** A name that the tenant does not know stands for all such namespaces, so that it does not matter whether it exists. */
  private withinReach({ namespace, namespaceSelector }: Selection): EndpointSet {
    const matchExpressions = requirementsOf(namespaceSelector).filter(({ key }) => key === NAMESPACE_NAME_LABEL);
    const fits = (name: string): boolean => matchesSelector({ matchExpressions }, { [NAMESPACE_NAME_LABEL]: name });
    const named = namespace === undefined ? namespacesNamedIn(namespaceSelector)?.filter(fits) : [namespace];
    if (!named) {
      const excluded = matchExpressions.flatMap((it) => ('values' in it ? it.values : []));
      return this.others.minus(this.whole.inNamespaces(excluded.filter((name) => this.knows(name))));
    }
    const known = this.whole.inNamespaces(named.filter((name) => this.knows(name)));
    return named.every((name) => this.knows(name)) ? known : known.or(this.hidden);
  }

  private knows(namespace: string): boolean {
    return this.tenancy.namespaces.has(namespace) || this.tenancy.offered.has(namespace);
  }

  private get hidden(): EndpointSet {
    return (this.#hidden ??= this.others.minus(this.whole.inNamespaces(this.tenancy.offered)));
  }
}

function keyOf({ namespace, namespaceSelector, podSelector }: Selection): string {
  return JSON.stringify([namespace, requirementsOf(namespaceSelector), requirementsOf(podSelector)]);
}
