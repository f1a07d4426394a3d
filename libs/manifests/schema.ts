// Imported as `#manifests/schema`, apart from the rest: zod takes longer to load than a small cluster takes to analyse.
import { z } from 'zod';
import {
  type Inventory,
  INVENTORY_LISTS,
  itemKey,
  LIST_NAMES,
  type ListName,
  mapLists,
} from './inventory/inventory.ts';
import * as parts from './kinds/field-schemas.ts';
import type { ItemName } from './kinds/kind.ts';

/** Every agent sends these. A list that is added later is missing from the reports of older agents. */
const REQUIRED_LISTS = new Set(['namespaces', 'nodes', 'workloads', 'pods', 'services', 'endpointSlices']);

const lists = mapLists((name) => {
  const items = z.array(INVENTORY_LISTS[name].schema(parts));
  return REQUIRED_LISTS.has(name) ? items : items.default([]);
});

/** For an inventory that was cut down elsewhere. It checks everything that the engine relies on. */
export const inventorySchema = z.strictObject(lists).superRefine(
  (inventory, context) => {
    const [first] = inconsistencies(inventory);
    if (first) context.addIssue({ code: 'custom', ...first });
  },
  { when: ({ issues }) => issues.length === 0 },
) as z.ZodType as z.ZodType<Inventory>;

function* inconsistencies(
  inventory: Record<ListName, ItemName[]>,
): Generator<{ path: (string | number)[]; message: string }> {
  const namespaces = new Set(inventory.namespaces.map(({ name }) => name));
  for (const list of LIST_NAMES) {
    let previous = '';
    for (const [i, item] of inventory[list].entries()) {
      const key = itemKey(item);
      if (key <= previous) yield { path: [list, i], message: 'Must be sorted by namespace and name, without repeats' };
      if (item.namespace !== undefined && !namespaces.has(item.namespace)) {
        yield { path: [list, i, 'namespace'], message: 'Must be among the namespaces' };
      }
      previous = key;
    }
  }
}
