import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compile, Counterparts, decidedLinks, firstPort, matrixOf, trace } from '../internal.ts';
import { unitePorts } from '../sets/ports.ts';
import { RUNS, state } from '../testing/random-cluster.ts';

it('cuts each connection into parts that make up all of it, and whose rules are those of a trace', () => {
  let compared = 0;
  fc.assert(
    fc.property(state, (cluster) => {
      const model = compile(cluster);
      // Compiled anew, so that its endpoints are found by name.
      const again = new Counterparts(compile(cluster));
      for (const link of matrixOf(model)) {
        const parts = decidedLinks(model, link);
        for (const end of link.from.length > 1 ? link.from : link.to) {
          const own = parts.filter(({ from, to }) => from.includes(end) || to.includes(end));
          const portsOf = (some) => unitePorts(some.map(({ ports }) => ports)).key;
          expect([portsOf(own), portsOf(own.filter(({ verdict }) => verdict === 'allow'))]).toEqual([
            link.access.possible.key,
            link.access.allowed.key,
          ]);
        }
        for (const part of parts.filter(({ hosted }) => !hosted)) {
          const { from, to, ports, verdict, decisions } = part;
          expect(again.openPorts(part).covers(ports)).toBe(true);
          if (from[0].type !== 'workload' || to[0].type !== 'workload' || verdict !== 'allow') continue;
          const traced = trace(model, { from: from[0].id, to: to[0].id, ...firstPort(ports)! });
          for (const { direction, policy, rule } of [traced.egress, traced.ingress])
            expect(decisions.map((it) => [it.direction, it.policy, it.rule].join())).toContain(
              [direction, policy, rule].join(),
            );
          compared++;
        }
      }
    }),
    { ...RUNS, numRuns: RUNS.numRuns / 2 },
  );
  expect(compared).toBeGreaterThan(200);
});
