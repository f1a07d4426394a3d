// A tenant's answers are worked out from this, so that what it leaves out cannot show in them, not even by its absence.
import { impliedNamespace, isAdminPolicy, parsePolicyId, type Inventory, type Policy } from '#manifests';
import { groupBy, memo } from '../memo.ts';
import type { State } from '../model.ts';
import { hostNetworkNamespaceIn } from '../topology/hosts.ts';

/** The namespaces of one tenant, or of all the tenants of one member. */
export interface Tenancy {
  readonly namespaces: ReadonlySet<string>;
  /** Other namespaces whose names, workloads' names and Services it may know. */
  readonly offered: ReadonlySet<string>;
}

/** The tenant's own objects and the admin policies, which act on them. Other namespaces are only names. */
export function narrowState(state: State, tenancy: Tenancy): State {
  const { inventory, policies, profile, podCidrs } = state;
  const acts = (policy: Policy): boolean => isAdminPolicy(policy) || tenancy.namespaces.has(policy.metadata.namespace);
  return { inventory: narrowInventory(inventory, tenancy), policies: policies.filter(acts), profile, podCidrs };
}

export function narrowInventory(inventory: Inventory, { namespaces: own, offered }: Tenancy): Inventory {
  // Its labels say which selectors take in host traffic, so an answer that ignored them would be wrong.
  const ofHosts = hostNetworkNamespaceIn(inventory);
  const mayBearOnOwn = ({ namespace }: { namespace?: string }): boolean =>
    namespace === undefined || own.has(namespace);
  return {
    namespaces: inventory.namespaces.flatMap((namespace) => {
      if (own.has(namespace.name) || namespace === ofHosts) return namespace;
      return offered.has(namespace.name) ? impliedNamespace(namespace.name) : [];
    }),
    nodes: inventory.nodes.map((node) => ({ ...node, labels: {} })),
    workloads: within(own, inventory.workloads),
    pods: within(own, inventory.pods),
    services: inventory.services.filter(
      (it) =>
        own.has(it.namespace) || offered.has(it.namespace) || (it.namespace === 'default' && it.name === 'kubernetes'),
    ),
    endpointSlices: within(own, inventory.endpointSlices),
    routes: within(own, inventory.routes),
    referenceGrants: within(own, inventory.referenceGrants),
    apiExtensions: [],
    monitors: within(own, inventory.monitors),
    networks: inventory.networks.filter(mayBearOnOwn),
    unmodelled: inventory.unmodelled.filter(mayBearOnOwn),
    tokenlessAccounts: within(own, inventory.tokenlessAccounts),
    customResources: within(own, inventory.customResources),
  };
}

// Every evaluation of a tenant's change narrows the same inventory several times.
const byNamespace = new WeakMap<object, Map<string, unknown[]>>();

function within<T extends { readonly namespace: string }>(namespaces: ReadonlySet<string>, list: readonly T[]): T[] {
  const groups = memo(byNamespace, list, () => groupBy(list, ({ namespace }) => namespace)) as Map<string, T[]>;
  return [...namespaces].sort().flatMap((namespace) => groups.get(namespace) ?? []);
}

/** Only a NetworkPolicy can be a tenant's. */
export function ownsPolicy({ namespaces }: Tenancy, id: string): boolean {
  const name = parsePolicyId(id);
  return name?.kind === 'NetworkPolicy' && namespaces.has(name.namespace!);
}
