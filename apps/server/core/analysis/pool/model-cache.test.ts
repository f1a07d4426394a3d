import { expect, it } from 'vitest';
import { ModelCache } from './model-cache.ts';

const MB = 1e6;
const cacheOf = (allowance) => Object.assign(new ModelCache(), { allowance });
const inventory = { pods: { length: 5000 } } as never;

/** About 10 MB. */
function compile(cache, cluster, revision) {
  const hash = `${cluster}@${revision}`;
  cache.inventories.set(hash, inventory);
  cache.set(hash, { cluster, policyCount: 850, inventory: { hash, counts: { workloads: 1000, pods: 5000 } } });
}

it('keeps the last model of each of 100 clusters that report in turn, in little more than they take', () => {
  const cache = cacheOf(1100 * MB);
  for (let cluster = 0; cluster < 100; cluster++) compile(cache, String(cluster), 1);
  for (let revision = 2; revision <= 3; revision++) {
    for (let cluster = 0; cluster < 100; cluster++) {
      expect(cache.get(`${cluster}@${revision - 1}`)).toBeDefined();
      compile(cache, String(cluster), revision);
    }
  }
  expect([...cache.values()].length).toBeLessThan(110);
});

it('keeps both sides of a comparison that is over the allowance, and nothing else', () => {
  const cache = cacheOf(MB);
  for (const revision of [1, 2, 3]) compile(cache, 'a', revision);
  expect([...cache.values()].map((model) => model.inventory!.hash)).toEqual(['a@2', 'a@3']);
  expect(cache.inventories.get('a@1')).toBeUndefined();
});

it("does not fill up with one cluster's past", () => {
  const cache = cacheOf(1000 * MB);
  for (let revision = 1; revision <= 50; revision++) compile(cache, 'a', revision);
  expect([...cache.values()]).toHaveLength(6);
  expect(cache.inventories.get('a@44')).toBeUndefined();
});

it('bounds the inventories of a thread that compiles nothing', () => {
  const cache = cacheOf(25 * MB);
  const hashes = Array.from({ length: 30 }, (_, index) => String(index));
  for (const hash of hashes) cache.inventories.set(hash, inventory);
  expect(hashes.filter((hash) => cache.inventories.get(hash))).toEqual(hashes.slice(-10));
});
