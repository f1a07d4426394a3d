import { memo, narrowState, type Impact, type State } from '#engine/internal';
import { type Caveat, failedUpdates, gapsInInventory, notInstalled, noWorkloads } from './gaps.ts';
import type { View } from './state.ts';

/** An answer. It has `caveats` only if there are some. */
export type Caveated<Result> = Result & { readonly caveats?: readonly Caveat[] };

const cache = new WeakMap<State, Map<string, readonly Caveat[]>>();

/** What holds for every answer about a state's connections. */
export function caveatsOf(state: State, view?: View): readonly Caveat[] {
  return caveatsIn(state, view?.reader?.namespaces);
}

/** Those of both sides. With `namespaces`, as their owner is told them. */
export function caveatsOfImpact(impact: Impact, namespaces?: ReadonlySet<string>): Caveat[] {
  const all = [
    ...caveatsIn(impact.before.state, namespaces),
    ...caveatsIn(impact.after.state, namespaces),
    ...(namespaces ? [] : failedUpdates(impact)),
  ];
  return [...new Map(all.map((caveat) => [caveat.message, caveat])).values()];
}

export function withCaveats<Result extends object>(result: Result, caveats: readonly Caveat[]): Caveated<Result> {
  return caveats.length > 0 ? { ...result, caveats } : result;
}

function caveatsIn(state: State, namespaces: ReadonlySet<string> | undefined): readonly Caveat[] {
  const byView = memo(cache, state, () => new Map());
  return memo(byView, namespaces ? [...namespaces].join() : '*', () =>
    namespaces
      ? gapsInInventory(ownPart(state, namespaces))
      : [...notInstalled(state), ...noWorkloads(state), ...gapsInInventory(state)],
  );
}

/** A tenant's caveats come from its own objects alone, since even the presence of one could tell of another's. */
function ownPart(state: State, namespaces: ReadonlySet<string>): State {
  const { inventory, policies } = narrowState(state, { namespaces, offered: new Set() });
  return { ...state, inventory, policies: policies.filter(({ kind }) => kind === 'NetworkPolicy') };
}
