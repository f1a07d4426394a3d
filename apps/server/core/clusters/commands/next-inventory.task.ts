import type { StoredInventory } from '#domain';
import { defineTask } from '../../analysis/task.ts';
import { type InventoryToStore, nextInventory } from '../../revisions/inventories.ts';

interface Input {
  readonly stored: StoredInventory;
  readonly next: string;
}

export default defineTask(import.meta.url, async ({ stored, next }: Input, models): Promise<InventoryToStore> =>
  nextInventory(stored, await models.inventory(stored.hash), await models.inventory(next)),
);
