import { differenceOf, type InventoryDifference, itemKey, type Pod } from '#manifests';
import type { Models } from '../../core/analysis/pool/models.ts';

/** A revision that brought another inventory, or a placement. */
export interface InventoryUpdate {
  readonly hash: string;
  readonly at: Date;
}

/** The pods that gave up an address in the course of some updates, each ended when that was first noticed. */
export async function formerPodsIn(updates: readonly InventoryUpdate[], models: Models): Promise<Pod[]> {
  if (updates.length < 2) return [];
  const pods = new Map((await models.inventory(updates[0]!.hash)).pods.map((pod) => [itemKey(pod), pod]));
  const former: Pod[] = [];
  for (const [i, { hash, at }] of updates.slice(1).entries()) {
    const end = (key: string, next?: Pod): void => {
      const pod = pods.get(key);
      if (!pod || pod.addresses.length === 0 || (next && holdsTheSame(pod, next))) return;
      former.push({ ...pod, ended: pod.ended ?? at.toISOString() });
    };
    const difference = await differenceTo(hash, updates[i]!.hash, models);
    for (const key of difference.pods?.delete ?? []) {
      end(key);
      pods.delete(key);
    }
    for (const pod of (difference.pods?.put ?? []) as Pod[]) {
      end(itemKey(pod), pod);
      pods.set(itemKey(pod), pod);
    }
  }
  return former;
}

/** A StatefulSet's pod comes back under its old name. */
function holdsTheSame(pod: Pod, next: Pod): boolean {
  return pod.started === next.started && pod.addresses.join() === next.addresses.join();
}

/** An agent's updates are stored as differences, so thousands of them cost no more than what they changed. */
async function differenceTo(hash: string, base: string, models: Models): Promise<InventoryDifference> {
  const blob = await models.inventoryBlob(hash);
  if ('base' in blob && blob.base === base) return blob.difference;
  return differenceOf(await models.inventory(base), await models.inventory(hash));
}
