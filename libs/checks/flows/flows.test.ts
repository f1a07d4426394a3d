import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Bitset, portRange, unitePorts } from '#engine/internal';
import { digestOfFlows } from './digest.ts';
import { Flows } from './flows.ts';
import { modelOf } from '../testing/cluster.ts';

const indexes = fc.subarray([0, 1, 2, 3]).map((members) => Bitset.of(members));
const ports = fc.subarray([1, 2, 3]).map((numbers) => unitePorts(numbers.map((port) => portRange('TCP', port))));
const flows = fc
  .array(fc.record({ sources: indexes, destinations: indexes, ports }), { maxLength: 4 })
  .map((blocks) => new Flows(blocks));

const atomsOf = ({ blocks }) =>
  blocks.flatMap((block) =>
    [...block.sources].flatMap((source) =>
      [...block.destinations].flatMap((destination) =>
        [1, 2, 3].filter((port) => block.ports.has(port)).map((port) => [source, destination, port]),
      ),
    ),
  );
const listing = (set) => [...new Set<string>(atomsOf(set).map(String))].sort();

it('subtracts as a set of single flows does', () => {
  fc.assert(
    fc.property(flows, flows, (a, b) => {
      expect(listing(a.minus(b))).toEqual(listing(a).filter((flow) => !listing(b).includes(flow)));
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('has one digest for a set however it is cut, and another for any other set', () => {
  const { topology } = modelOf([]);
  fc.assert(
    fc.property(flows, flows, (a, b) => {
      const singly = new Flows(
        atomsOf(a).map(([source, destination, port]) => ({
          sources: Bitset.of([source]),
          destinations: Bitset.of([destination]),
          ports: portRange('TCP', port),
        })),
      );
      expect(digestOfFlows(topology, singly)).toBe(digestOfFlows(topology, a));
      expect(digestOfFlows(topology, Flows.union([a, b])) === digestOfFlows(topology, a)).toBe(b.minus(a).isEmpty);
    }),
    { seed: 1, numRuns: 300 },
  );
});
