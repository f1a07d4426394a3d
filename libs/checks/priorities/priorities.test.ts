import fc from 'fast-check';
import { loadAll } from 'js-yaml';
import { expect, it } from 'vitest';
import { NoSuchSlot, priorityMap, renumber, suggestSlot } from '../index.ts';
import { anp, BANK, from, modelOf, reviewAll } from '../testing/cluster.ts';

const policiesAt = (...priorities) =>
  priorities.map((priority, i) => anp(`p${i}`, priority, { ingress: [from(i % 2 ? 'Allow' : 'Deny', BANK)] }));
const at = (...priorities) => modelOf(policiesAt(...priorities));

it('keeps the gap around what is used or proposed, and tells two changes that want one slot', () => {
  const proposals = [1, 2].map((change) => ({ policy: `AdminNetworkPolicy/new-${change}`, priority: 8, change }));
  const { free, proposed } = priorityMap(at(2), {}, proposals);
  expect(free.slice(0, 5)).toEqual([0, 4, 5, 6, 10]);
  expect(proposed).toMatchObject([{ clashes: [{ change: 2 }] }, { clashes: [{ change: 1 }] }]);
});

it('sees no clash with a place that the same change leaves', () => {
  const swap = [
    { policy: 'AdminNetworkPolicy/p0', priority: 50, change: 1 },
    { policy: 'AdminNetworkPolicy/p1', priority: 40, change: 1 },
  ];
  expect(priorityMap(at(40, 50), {}, swap).proposed).toMatchObject([{ clashes: [] }, { clashes: [] }]);
});

it('suggests the middle of the gap, inside the band if it can', () => {
  expect(suggestSlot(at(40, 50), { after: 'p0' })).toEqual({ priority: 45 });
  expect(suggestSlot(at(40, 50), { before: 'AdminNetworkPolicy/p0' })).toEqual({ priority: 34 });
  expect(suggestSlot(at(10), { before: 'p0' })).toEqual({ priority: 4 });
});

it('moves only what must move to make room', () => {
  expect(suggestSlot(at(40, 42, 44, 60), { before: 'p1' })).toMatchObject({
    priority: 42,
    renumbering: {
      moves: [
        { from: 42, to: 44 },
        { from: 44, to: 46 },
      ],
      impactIsEmpty: true,
    },
  });
});

it('leaves a policy above 99 alone, since moving it into range would install it', () => {
  expect(renumber(at(40, 41, 600))).toMatchObject({ moves: [{ from: 41 }], potential: { opened: [], closed: [] } });
});

it('proves that a tie which moves as one changes nothing', () => {
  const { moves, potential } = renumber(at(40, 41, 41));
  expect(moves).toHaveLength(2);
  expect(potential).toEqual({ opened: [], closed: [] });
});

it('says when the policy is unknown, or nothing fits', () => {
  expect(() => suggestSlot(at(40), { after: 'p9' })).toThrow('Did you mean p0?');
  expect(() => suggestSlot(at(0, 50), { after: 'p0' }, { minimumGap: 50 })).toThrow(NoSuchSlot);
  expect(renumber(at(0, 1, 2), { minimumGap: 50 })).toBeUndefined();
});

it('always finds a slot in the right place that passes the checks', () => {
  const crowded = fc.uniqueArray(fc.constantFrom(0, 1, 2, 3, 4, 95, 96, 97, 98, 99), { minLength: 1 });
  fc.assert(
    fc.property(crowded, fc.constantFrom('before', 'after'), (priorities, side) => {
      const old = policiesAt(...priorities);
      const { priority, renumbering } = suggestSlot(modelOf(old), { [side]: 'p0' });
      const moved = loadAll(renumbering?.manifests ?? '');
      const now = [
        ...old.map((policy) => moved.find(({ metadata }) => metadata.name === policy.metadata.name) ?? policy),
        anp('new', priority),
      ];
      const order = (list) =>
        list.toSorted((a, b) => a.spec.priority - b.spec.priority).map(({ metadata }) => metadata.name);
      const wanted = side === 'before' ? ['new', 'p0'] : ['p0', 'new'];
      expect(order(now)).toEqual(order(old).flatMap((name) => (name === 'p0' ? wanted : name)));
      expect(renumbering?.impactIsEmpty).not.toBe(false);
      expect([renumbering?.potential.opened ?? [], renumbering?.potential.closed ?? []]).toEqual([[], []]);
      expect(reviewAll(old, now).filter(({ severity }) => severity === 'error')).toEqual([]);
    }),
    { seed: 1, numRuns: 40 },
  );
});
