// The map of namespaces and the map of workloads, in the one form that the grid draws.
import { portPhrases } from '#wording';
import type { Schemas } from '../../api/client.ts';
import { counted, number } from '../../ui/words.tsx';

/** Rows and columns in a window. The server works out only these, however large the cluster is. */
export const WINDOW = 30;

export interface Cell {
  verdict: Schemas['HeatCell']['verdict'];
  tier: Schemas['HeatCell']['tier'];
  /** How much of it is open, from 0 to 1, where that can be counted. */
  share?: number;
  words: string;
}

export interface Sheet {
  from: Schemas['Axis'];
  to: Schemas['Axis'];
  cells: (Cell | null)[][];
}

export interface Ends {
  from: string;
  to: string;
}

/** Numbered as on the command line. Initials would mislead: A and D read as Allow and Deny. */
export const TIERS = {
  admin: { sign: '1', title: 'Admin', words: 'the admin tier' },
  network: { sign: '2', title: 'Network', words: 'the network tier' },
  baseline: { sign: '3', title: 'Baseline', words: 'the baseline tier' },
  default: { sign: '–', title: 'Default allow', words: 'the default' },
} as const;

const UNCOUNTED = { all: 'All open', some: 'Partly open', none: 'Closed', uncertain: 'Partly uncertain' };

function heatCell({ verdict, tier, pairs, allowed = 0, uncertain }: Schemas['HeatCell']): Cell {
  const by = `mostly decided by ${TIERS[tier].words}`;
  if (pairs === undefined) return { verdict, tier, words: `${UNCOUNTED[verdict]}, ${by}` };
  const doubt = uncertain ? `, ${number(uncertain)} uncertain` : '';
  const words = `${number(allowed)} of ${counted(pairs, 'pair')} open${doubt}, ${by}`;
  return { verdict, tier, share: allowed / pairs, words };
}

function pairCell({ verdict, tier, ports, uncertain = {} }: Schemas['PairCell'], onePort: boolean): Cell {
  const by = `by ${TIERS[tier].words}`;
  if (verdict === 'deny') return { verdict: 'none', tier, words: `Denied ${by}` };
  const [open, doubtful] = [portPhrases(ports).join(' and '), portPhrases(uncertain).join(' and ')];
  if (verdict === 'uncertain') return { verdict, tier, words: `Uncertain on ${doubtful}, ${by}` };
  const words = `Allowed on ${open}, ${by}${doubtful && `; uncertain on ${doubtful}`}`;
  return { verdict: onePort || open === 'all ports' ? 'all' : 'some', tier, words };
}

export function sheetOfNamespaces({ from, to, cells }: Schemas['HeatMap']): Sheet {
  return { from, to, cells: cells.map((row) => row.map((cell) => cell && heatCell(cell))) };
}

export function sheetOfPairs({ from, to, cells }: Schemas['PairGrid'], onePort: boolean): Sheet {
  return { from, to, cells: cells.map((row) => row.map((cell) => cell && pairCell(cell, onePort))) };
}
