import { memo } from '#engine';
import { EMPTY_INVENTORY } from '#manifests';
import { type Caveat, gapsInInventory, notInstalled, noWorkloads } from './gaps.ts';
import type { State, View } from './state.ts';

/** An answer. It has `caveats` only if there are some. */
export type Caveated<Result> = Result & { readonly caveats?: readonly Caveat[] };

const cache = new WeakMap<State, Map<string, readonly Caveat[]>>();

/** What holds for every answer about a state's connections. */
export function caveatsOf(state: State, view?: View): readonly Caveat[] {
  const own = view?.scope.everything === false ? view.scope.namespaces : undefined;
  const byView = memo(cache, state, () => new Map());
  return memo(byView, own ? [...own].join() : '*', () =>
    own
      ? gapsInInventory(partIn(own, state))
      : [...notInstalled(state), ...noWorkloads(state), ...gapsInInventory(state)],
  );
}

export function withCaveats<Result extends object>(result: Result, caveats: readonly Caveat[]): Caveated<Result> {
  return caveats.length > 0 ? { ...result, caveats } : result;
}

/** A tenant's caveats come from its own objects alone, since even the presence of one could tell of another's. */
function partIn(namespaces: ReadonlySet<string>, state: State): State {
  const { inventory, policies } = state;
  const isOwn = ({ namespace }: { readonly namespace: string }): boolean => namespaces.has(namespace);
  return {
    ...state,
    policies: policies.filter((policy) => policy.kind === 'NetworkPolicy' && isOwn(policy.metadata)),
    inventory: {
      ...EMPTY_INVENTORY,
      nodes: inventory.nodes,
      namespaces: inventory.namespaces.filter(({ name }) => namespaces.has(name)),
      workloads: inventory.workloads.filter(isOwn),
      pods: inventory.pods.filter(isOwn),
    },
  };
}
