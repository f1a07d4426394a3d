import type { StoredInventory } from '#domain';
import { countsOf, defaultProfile, shapeOf } from '#engine';
import { differenceOf, type Inventory, type InventoryDifference, sizeOfDifference } from '#manifests';

/** What an inventory's hash names: all of it, or how it differs from the one with the hash `base`. */
export type InventoryBlob = Inventory | { readonly base: string; readonly difference: InventoryDifference };

export interface InventoryToStore {
  readonly blob: InventoryBlob;
  readonly summary: Omit<StoredInventory, 'hash'>;
}

/** Bounds the blobs that are fetched to read one inventory. */
const MAX_DIFFERENCES = 256;
/** Below this, a chain costs next to nothing to read, even if it has outgrown a small inventory. */
const FREE_ITEMS = 5000;
/** Every cluster has these. Files that were written by hand, or that hold part of a cluster, do not declare them all. */
const BUILT_IN_NAMESPACES = ['default', 'kube-public', 'kube-system'];

/** Begins the name that stands for the hash of an inventory which is kept beside the log. */
export const PLACEMENT_PREFIX = 'placement-';

export function isPlacement(hash: string): boolean {
  return hash.startsWith(PLACEMENT_PREFIX);
}

export function summaryOfInventory(inventory: Inventory): Omit<StoredInventory, 'hash'> {
  const isListed = (name: string): boolean => inventory.namespaces.some((it) => it.name === name && !it.implied);
  return {
    shape: shapeOf(inventory),
    defaultProfile: defaultProfile(inventory),
    counts: countsOf(inventory),
    ...(BUILT_IN_NAMESPACES.every(isListed) && { listsAllNamespaces: true }),
  };
}

/** The difference from what is stored, or the whole once the chain has grown long or heavy. */
export function nextInventory(
  stored: StoredInventory | undefined,
  before: Inventory,
  after: Inventory,
): InventoryToStore {
  const difference = differenceOf(before, after);
  const size = sizeOfDifference(difference);
  const summary = summaryOfInventory(after);
  const chain = { differences: (stored?.chain?.differences ?? 0) + 1, items: (stored?.chain?.items ?? 0) + size };
  const isShort = chain.differences <= MAX_DIFFERENCES && chain.items <= FREE_ITEMS + after.pods.length;
  return stored && isShort
    ? { blob: { base: stored.hash, difference }, summary: { ...summary, chain } }
    : { blob: after, summary };
}
