import fc from 'fast-check';
import { expect, it } from 'vitest';
import { differenceOf, withDifferences } from '#manifests';
import { compare, compile, keepsExisting } from '../internal.ts';
import { modelOf, np, pod } from '../testing/manifests.ts';
import { inventory, RUNS, state } from '../testing/random-cluster.ts';

const web = pod('shop/web', '10.128.0.5', { labels: 'app: web' });
const db = pod('shop/db', '10.128.0.6', { labels: 'app: db' });
const policy = np('shop/p', 'podSelector: {}, ingress: [{from: [{podSelector: {matchLabels: {app: web}}}]}]');
const keeps = (...pods) => keepsExisting(modelOf([web, db, policy]), modelOf([...pods, policy]));

it('is proved when a workload comes or goes, or gets a label that nothing reads', () => {
  expect(keeps(web, db, pod('shop/api', '10.128.0.7', { labels: 'app: web' }))).toBe(true);
  expect(keeps(db)).toBe(true);
  expect(keeps(web, pod('shop/db', '10.128.0.9', { labels: 'app: db, version: two' }))).toBe(true);
});

it('is not when a label moves a workload into a rule', () => {
  expect(keeps(web, pod('shop/db', '10.128.0.6', { labels: 'app: web' }))).toBe(false);
});

it('is never proved where a comparison finds a connection that opens or closes', () => {
  const outcomes = new Set();
  fc.assert(
    fc.property(state, inventory, fc.array(fc.nat(), { minLength: 5, maxLength: 5 }), (before, other, picks) => {
      // Single items of another inventory, as an agent would report them.
      const steps = Object.entries(differenceOf(before.inventory, other)).flatMap(([list, items]) => [
        ...items.put.map((item) => ({ [list]: { put: [item], delete: [] } })),
        ...(list === 'namespaces' ? [] : items.delete.map((key) => ({ [list]: { put: [], delete: [key] } }))),
      ]);
      const model = compile(before);
      for (const pick of picks) {
        const after = { ...before, inventory: withDifferences(before.inventory, [steps[pick % steps.length] ?? {}]) };
        const isKept = keepsExisting(model, compile(after));
        outcomes.add(isKept);
        if (!isKept) continue;
        expect(compare(before, after).opensBetweenExisting('all')).toBe(false);
        expect(compare(after, before).opensBetweenExisting('all')).toBe(false);
      }
    }),
    RUNS,
  );
  expect(outcomes.size).toBe(2);
});
