import type { Potential, PotentialEntry } from '#contracts';
import { canonicalJson } from '#manifests';

/** The entries that only the first has. */
export function potentialWithout(potential: Potential, other: Potential): Potential {
  const half = (side: 'opened' | 'closed'): PotentialEntry[] => {
    const known = new Set(other[side].map(flowsOf));
    return potential[side].filter((entry) => !known.has(flowsOf(entry)));
  };
  return { opened: half('opened'), closed: half('closed') };
}

/** Without the rules that decide them, whose numbers move when one is added. */
function flowsOf({ direction, from, to, ports, portNames, except, uncertain, unproved }: PotentialEntry): string {
  const parts = except.map(({ when, outcome, where }) => [when, outcome, where]);
  return canonicalJson([direction, from, to, ports, portNames, parts, uncertain, unproved]);
}
