import fc from 'fast-check';
import { expect, it } from 'vitest';
import { buildInventory, differenceOf, withDifferences } from '#manifests';
import { nextInventory } from './inventories.ts';

function inventoryOf(pods: (readonly [namespace: string, name: string, app?: string])[]) {
  const entries = pods.map(([namespace, name, app = 'web']) => ({
    id: `${namespace}/${name}`,
    list: 'pods' as const,
    value: { namespace, name, labels: { app }, ports: [], addresses: [] },
  }));
  return buildInventory(new Map(entries.map((entry) => [entry.id, entry])).values());
}

it('rebuilds any inventory from the differences that led to it', () => {
  const name = fc.constantFrom('a', 'a-b', 'a.b', 'ab', 'b');
  const inventory = fc.array(fc.tuple(name, name, name)).map(inventoryOf);
  fc.assert(
    fc.property(fc.array(inventory, { minLength: 2 }), (all) => {
      const differences = all.slice(1).map((after, i) => differenceOf(all[i]!, after));
      expect(withDifferences(all[0]!, differences)).toEqual(all.at(-1));
    }),
    { seed: 1 },
  );
});

it('stores a difference, or the whole once the chain is long', () => {
  const [before, after] = [inventoryOf([['a', 'x']]), inventoryOf([['a', 'y']])];
  const stored = { hash: 'h', ...nextInventory(undefined, inventoryOf([]), before).summary };
  expect(nextInventory(stored, before, after)).toMatchObject({
    blob: { base: 'h', difference: { pods: { put: after.pods, delete: ['a x '] } } },
    summary: { chain: { differences: 1, items: 2 } },
  });
  const restarted = nextInventory({ ...stored, chain: { differences: 256, items: 512 } }, before, after);
  expect(restarted.blob).toBe(after);
  expect(restarted.summary.chain).toBeUndefined();
});
