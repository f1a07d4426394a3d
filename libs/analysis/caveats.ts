import { memo, narrowState, type Tenancy } from '#engine';
import { type Caveat, gapsInInventory, notInstalled, noWorkloads } from './gaps.ts';
import type { State, View } from './state.ts';

/** An answer. It has `caveats` only if there are some. */
export type Caveated<Result> = Result & { readonly caveats?: readonly Caveat[] };

const cache = new WeakMap<State, Map<string, readonly Caveat[]>>();

/** What holds for every answer about a state's connections. */
export function caveatsOf(state: State, view?: View): readonly Caveat[] {
  const reader = view?.reader;
  const byView = memo(cache, state, () => new Map());
  return memo(byView, reader ? [...reader.namespaces].join() : '*', () =>
    reader
      ? gapsInInventory(ownPart(state, reader))
      : [...notInstalled(state), ...noWorkloads(state), ...gapsInInventory(state)],
  );
}

export function withCaveats<Result extends object>(result: Result, caveats: readonly Caveat[]): Caveated<Result> {
  return caveats.length > 0 ? { ...result, caveats } : result;
}

/** A tenant's caveats come from its own objects alone, since even the presence of one could tell of another's. */
function ownPart(state: State, tenancy: Tenancy): State {
  const { inventory, policies } = narrowState(state, tenancy);
  return { ...state, inventory, policies: policies.filter(({ kind }) => kind === 'NetworkPolicy') };
}
