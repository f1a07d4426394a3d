import { isDeepStrictEqual } from 'node:util';
import { type Inventory, itemKey, LIST_NAMES, type ListName, mapLists } from './inventory.ts';
import type { ItemName } from '../kinds/kind.ts';
import { compareText, firstWhere } from '../plain.ts';

/** What turns one inventory into another. A list that is the same in both is left out. */
export type InventoryDifference = { readonly [Name in ListName]?: ListDifference };

interface ListDifference {
  readonly put: ItemName[];
  readonly delete: string[];
}

/** Items that both share are passed over at once, so it is quick where one was made from the other. */
export function differenceOf(before: Inventory, after: Inventory): InventoryDifference {
  const lists = LIST_NAMES.map((list) => [list, differenceOfLists(before[list], after[list])] as const);
  return Object.fromEntries(lists.filter(([, { put, delete: deleted }]) => put.length + deleted.length > 0));
}

function differenceOfLists(before: readonly ItemName[], after: readonly ItemName[]): ListDifference {
  const difference: ListDifference = { put: [], delete: [] };
  for (let i = 0, j = 0; i < before.length || j < after.length;) {
    const [old, present] = [before[i], after[j]];
    const order = old === present ? 0 : compareItems(old, present);
    if (order < 0) difference.delete.push(itemKey(old!));
    else if (order > 0 || (old !== present && !isDeepStrictEqual(old, present))) difference.put.push(present!);
    if (order <= 0) i++;
    if (order >= 0) j++;
  }
  return difference;
}

/** A list that has ended comes last. */
function compareItems(one: ItemName | undefined, other: ItemName | undefined): number {
  if (!one || !other) return one ? -1 : 1;
  return compareText(itemKey(one), itemKey(other));
}

/** Applies the differences in order. It does not look into their items: check the result if they came from outside. */
export function withDifferences(inventory: Inventory, differences: readonly InventoryDifference[]): Inventory {
  if (differences.length === 0) return inventory;
  return mapLists((list) => {
    const edits = new Map<string, ItemName | undefined>();
    for (const step of differences.flatMap((difference) => difference[list] ?? [])) {
      for (const key of step.delete) edits.set(key, undefined);
      for (const item of step.put) edits.set(itemKey(item), item);
    }
    return edits.size === 0 ? inventory[list] : edited(inventory[list], edits);
  }) as Inventory;
}

/** An edit without an item deletes. Of the items that stay, only a few are looked at. */
function edited(items: readonly ItemName[], edits: ReadonlyMap<string, ItemName | undefined>): ItemName[] {
  const result: ItemName[] = [];
  let next = 0;
  const keepUntil = (end: number): void => {
    for (; next < end; next++) result.push(items[next]!);
  };
  for (const [key, item] of [...edits].sort(([a], [b]) => compareText(a, b))) {
    keepUntil(firstWhere(items, (it) => itemKey(it) >= key));
    if (next < items.length && itemKey(items[next]!) === key) next++;
    if (item) result.push(item);
  }
  keepUntil(items.length);
  return result;
}

export function sizeOfDifference(difference: InventoryDifference): number {
  return Object.values(difference).reduce((sum, list) => sum + list.put.length + list.delete.length, 0);
}

/** All of an inventory that a difference can have made invalid: what it put, and what is left in a namespace that it deleted. */
export function touchedPart(after: Inventory, difference: InventoryDifference): Inventory {
  const deleted = new Set(difference.namespaces?.delete);
  return mapLists((list): readonly ItemName[] => {
    if (list === 'namespaces') return after.namespaces;
    const put = new Set(difference[list]?.put);
    const items: readonly ItemName[] = put.size + deleted.size > 0 ? after[list] : [];
    return items.filter(
      (it) => put.has(it) || (deleted.size > 0 && deleted.has(itemKey({ name: it.namespace ?? '' }))),
    );
  }) as Inventory;
}
