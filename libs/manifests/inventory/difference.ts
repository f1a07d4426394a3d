import { isDeepStrictEqual } from 'node:util';
import { type Inventory, itemKey, LIST_NAMES, type ListName, mapLists } from './inventory.ts';
import type { ItemName } from '../kinds/kind.ts';
import { compareText } from '../plain.ts';

/** What turns one inventory into another. A list that is the same in both is left out. */
export type InventoryDifference = {
  readonly [Name in ListName]?: { readonly put: ItemName[]; readonly delete: string[] };
};

export function differenceOf(before: Inventory, after: Inventory): InventoryDifference {
  const lists = LIST_NAMES.flatMap((list) => {
    const [old, present] = [byKey(before[list]), byKey(after[list])];
    const put = [...present].flatMap(([key, item]) => (isDeepStrictEqual(item, old.get(key)) ? [] : item));
    const deleted = [...old.keys()].filter((key) => !present.has(key));
    return put.length + deleted.length > 0 ? [[list, { put, delete: deleted }] as const] : [];
  });
  return Object.fromEntries(lists);
}

/** Applies the differences in order. It does not look into their items: check the result if they came from outside. */
export function withDifferences(inventory: Inventory, differences: readonly InventoryDifference[]): Inventory {
  return mapLists((list) => {
    const steps = differences.flatMap((difference) => difference[list] ?? []);
    if (steps.length === 0) return inventory[list];
    const items = byKey(inventory[list]);
    for (const step of steps) {
      for (const key of step.delete) items.delete(key);
      for (const item of step.put) items.set(itemKey(item), item);
    }
    return [...items].sort(([a], [b]) => compareText(a, b)).map(([, item]) => item);
  }) as Inventory;
}

export function sizeOfDifference(difference: InventoryDifference): number {
  return Object.values(difference).reduce((sum, list) => sum + list.put.length + list.delete.length, 0);
}

function byKey(items: readonly ItemName[]): Map<string, ItemName> {
  return new Map(items.map((item) => [itemKey(item), item]));
}
