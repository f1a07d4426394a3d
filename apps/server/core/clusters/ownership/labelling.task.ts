import { isDeepStrictEqual } from 'node:util';
import type { Labelling } from '#domain';
import { defaultProfile } from '#engine';
import type { Inventory } from '#manifests';
import { defineTask } from '../../analysis/task.ts';

export function labellingOf(inventory: Inventory): Labelling {
  return { namespaces: inventory.namespaces, defaultProfile: defaultProfile(inventory) };
}

/** That of `after`, unless it is as it was. */
export function relabelling(before: Inventory, after: Inventory): Labelling | undefined {
  const labelling = labellingOf(after);
  return isDeepStrictEqual(labelling, labellingOf(before)) ? undefined : labelling;
}

export default defineTask(import.meta.url, async ({ hash }: { hash: string }, models): Promise<Labelling> =>
  labellingOf(await models.inventory(hash)),
);
