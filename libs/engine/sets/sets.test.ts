import fc from 'fast-check';
import { expect, it } from 'vitest';
import { cidrSet, cidrsOf } from './addresses.ts';
import { Bitset } from './bitset.ts';
import { Intervals } from './intervals.ts';
import { PortBuffer } from './port-buffer.ts';

const SEED = { seed: 1 };
const scattered = fc.uniqueArray(fc.oneof(fc.nat(70), fc.nat(400)), { maxLength: 40 });
const inARow = fc.tuple(fc.nat(6), fc.nat(6)).map(([first, length]) => Array.from({ length }, (_, i) => first + i));
const members = fc.oneof(scattered, inARow);
const sorted = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);

const KINDS = {
  Bitset: { of: (numbers) => Bitset.of(numbers), list: (set) => set.toArray() },
  Intervals: {
    of: (numbers) => Intervals.of(numbers.map((n) => [n, n + 1])),
    list: (set) => Array.from({ length: 402 }, (_, n) => n).filter((n) => set.has(n)),
  },
};

it.each(Object.entries(KINDS))('%s behaves as a plain set does', (_, { of, list }) => {
  fc.assert(
    fc.property(members, members, (a, b) => {
      const both = a.filter((n) => b.includes(n));
      const rest = a.filter((n) => !b.includes(n));
      expect([of(a).and(of(b)), of(a).or(of(b)), of(a).minus(of(b))].map(list)).toEqual(
        [both, [...a, ...b], rest].map(sorted),
      );
      expect([of(a).intersects(of(b)), of(b).covers(of(a))]).toEqual([both.length > 0, rest.length === 0]);
      expect(of(a).minus(of(b)).key).toBe(of(rest).key);
    }),
    { ...SEED, numRuns: 1000 },
  );
});

it('takes a set of addresses apart into the fewest CIDRs', () => {
  const set = cidrSet(['10.0.0.0/8', '::/0']).minus(cidrSet(['10.64.0.0/10']));
  expect(cidrsOf(set)).toEqual(['10.0.0.0/10', '10.128.0.0/9', '::/0']);
});

it('edits a buffer of ports as it would make new sets', () => {
  const ports = fc.array(fc.tuple(fc.nat(30), fc.nat(30)), { maxLength: 3 }).map((runs) => Intervals.of(runs));
  const steps = fc.array(fc.tuple(fc.constantFrom('add', 'remove', 'read'), ports), { maxLength: 30, size: 'max' });
  fc.assert(
    fc.property(ports, steps, (start, all) => {
      const buffer = new PortBuffer(start);
      const read = [[start, [...start.bounds]]];
      let expected = start;
      for (const [step, set] of all) {
        expect(buffer.and(set).bounds).toEqual(expected.and(set).bounds);
        if (step === 'read') read.push([buffer.ports, expected.bounds]);
        else buffer[step](set);
        expected = { add: expected.or(set), remove: expected.minus(set), read: expected }[step];
      }
      for (const [set, bounds] of [...read, [buffer.ports, expected.bounds]]) expect(set.bounds).toEqual(bounds);
    }),
    SEED,
  );
});
