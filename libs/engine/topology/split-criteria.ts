import { ascending } from '../memo.ts';
import type { Selection } from '../selectors.ts';
import type { AddressSet } from '../sets/addresses.ts';

/** Everything by which some policies could tell two pods, or two outside addresses, apart. */
export interface SplitCriteria {
  readonly selections: readonly Selection[];
  readonly portNames: readonly string[];
  readonly addressSets: readonly AddressSet[];
}

export function mergeSplitCriteria(parts: readonly Partial<SplitCriteria>[]): SplitCriteria {
  return {
    selections: parts.flatMap((part) => part.selections ?? []),
    portNames: parts.flatMap((part) => part.portNames ?? []),
    addressSets: parts.flatMap((part) => part.addressSets ?? []),
  };
}

/** The ascending points at which some set starts or ends. */
export function cutsOf(sets: readonly AddressSet[]): bigint[] {
  return [...new Set(sets.flatMap((set) => set.bounds))].sort(ascending);
}
