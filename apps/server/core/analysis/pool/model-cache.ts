import { LRUCache } from 'lru-cache';
import type { Inventory } from '#manifests';
import { isPlacement } from '../../revisions/inventories.ts';
import type { SeenTraffic } from '../../traffic/stored.ts';

/** What the cache needs to know of a model. */
interface Sized {
  readonly cluster: string;
  readonly policyCount: number;
  readonly inventory?: { readonly hash: string; readonly counts: { workloads: number; pods: number } };
}

// Measured on the benchmark's clusters, with the rows that the checks leave in a model.
const BYTES = { model: 50_000, workload: 5500, policy: 1700, compiledPod: 150, listedPod: 500 };
const MODELS_OF_A_CLUSTER = 6;
/** The two sides of a comparison stay, however large the cluster is. */
const ALWAYS_KEPT = 2;
const MAX_SUMS = 400_000;

/** One thread's models and inventories, within an allowance of memory. */
export class ModelCache<Model extends Sized, Live = unknown> {
  /** In bytes. */
  allowance = 0;
  /** Each goes when the revision's model does. */
  readonly live = new WeakMap<Model, Live>();
  /** By cluster and era. */
  readonly traffic = new LRUCache<string, SeenTraffic>({
    maxSize: MAX_SUMS,
    sizeCalculation: ({ summary }) => 1 + summary.sums.length,
  });
  /** By hash. An agent's next inventory is stored as a difference from its last. */
  readonly inventories = {
    get: (hash: string): Inventory | undefined => this.listed.get(hash)?.inventory,
    set: (hash: string, inventory: Inventory, base = hash): void => {
      const root = this.listed.get(base)?.root ?? hash;
      // A cluster needs two: the last on record, and its last placement.
      if (isPlacement(base) === isPlacement(hash)) this.listed.delete(base);
      putLast(this.listed, hash, { inventory, root });
      this.trim();
    },
  };

  // Both begin with what was used longest ago.
  private readonly models = new Map<string, Model>();
  /** Those with the same root were made from one another, and share nearly all of their pods. */
  private readonly listed = new Map<string, { readonly inventory: Inventory; readonly root: string }>();

  get(key: string): Model | undefined {
    const model = this.models.get(key);
    if (model) putLast(this.models, key, model);
    return model;
  }

  set(key: string, model: Model): void {
    putLast(this.models, key, model);
    const ofCluster = [...this.models].filter(([, { cluster }]) => cluster === model.cluster);
    for (const [earlier] of ofCluster.slice(0, -MODELS_OF_A_CLUSTER)) this.drop(earlier);
    this.trim();
  }

  values(): Iterable<Model> {
    return this.models.values();
  }

  /**
   * A cluster's last model goes last. By age alone, clusters that report in turn would each push out the model that
   * the next one needs, to keep revisions that nobody asks about again.
   */
  private trim(): void {
    const models = [...this.models];
    const held = new Set(models.map(([, { inventory }]) => inventory?.hash));
    for (const hash of [...this.listed.keys()].filter((it) => !held.has(it)).slice(0, -ALWAYS_KEPT)) {
      if (this.fits()) return;
      this.listed.delete(hash);
    }
    const latest = new Set(new Map(models.map(([key, { cluster }]) => [cluster, key])).values());
    const keys = models.slice(0, -ALWAYS_KEPT).map(([key]) => key);
    for (const key of [...keys.filter((it) => !latest.has(it)), ...keys.filter((it) => latest.has(it))]) {
      if (this.fits()) return;
      this.drop(key);
    }
  }

  drop(key: string): void {
    const hash = this.models.get(key)?.inventory?.hash;
    this.models.delete(key);
    if (hash && ![...this.models.values()].some(({ inventory }) => inventory?.hash === hash)) this.listed.delete(hash);
  }

  private fits(): boolean {
    const byRoot = new Map(Array.from(this.listed.values(), ({ root, inventory }) => [root, inventory]));
    let bytes = 0;
    for (const { pods } of byRoot.values()) bytes += pods.length * BYTES.listedPod;
    for (const { policyCount, inventory } of this.models.values()) {
      const { workloads = 0, pods = 0 } = inventory?.counts ?? {};
      bytes += BYTES.model + policyCount * BYTES.policy + workloads * BYTES.workload + pods * BYTES.compiledPod;
    }
    return bytes <= this.allowance;
  }
}

function putLast<Value>(map: Map<string, Value>, key: string, value: Value): void {
  map.delete(key);
  map.set(key, value);
}
