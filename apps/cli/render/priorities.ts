import type { PriorityMap, Renumbering, Slot } from '#checks';
import { proofBy } from '#engine';
import { runsOf } from '#wording';
import { counted, table } from '../terminal/text.ts';
import { potentialLines } from './potential.ts';

export function priorityMapLines({ used, proposed, free, band, minimumGap, highest }: PriorityMap): string[] {
  const outside = (priority: number): string => (priority < band.from || priority > band.to ? 'outside the band' : '');
  const rows = [
    ...used.map(({ priority, policy }) => ({
      at: priority,
      cells: [priority, 'used', policy, outside(priority)],
    })),
    ...proposed.map(({ priority, policy, change, clashes }) => {
      const note =
        clashes.length > 0 ? `clashes with ${clashes.map((other) => other.policy).join(', ')}` : outside(priority);
      return { at: priority, cells: [priority, change ? `change ${change}` : 'proposed', policy, note] };
    }),
    ...runsOf(free).map(([first, last]) => ({
      at: first,
      cells: [first === last ? first : `${first}-${last}`, 'free'],
    })),
  ];
  return [
    ...table(
      rows.sort((a, b) => a.at - b.at).map(({ cells }) => cells),
      ['PRIORITY', 'STATE', 'POLICY'],
    ),
    '',
    `${counted(used.length, 'policy', 'policies')} in 0 to ${highest}, lowest first. The minimum gap is ${minimumGap}, and the preferred band ${band.from} to ${band.to}.`,
  ];
}

export function slotLines({ priority, renumbering }: Slot): string[] {
  if (!renumbering) return [`Use priority ${priority}.`];
  return [`No value is free there. After these moves, use priority ${priority}.`, '', ...renumberingLines(renumbering)];
}

export function renumberingLines(renumbering: Renumbering): string[] {
  const { moves } = renumbering;
  if (moves.length === 0) return ['No policy needs to move.'];
  const rows = moves.map(({ policy, from, to }) => [policy, from, to]);
  return [...table(rows, ['POLICY', 'FROM', 'TO']), '', ...proofLines(renumbering)];
}

export function isHarmful({ impactIsEmpty, potential }: Renumbering): boolean {
  return !impactIsEmpty || proofBy(potential) === 'refuted';
}

function proofLines(renumbering: Renumbering): string[] {
  const { potential } = renumbering;
  if (isHarmful(renumbering)) {
    return ['These moves would open or close connections. Do not apply them.', ...potentialLines(potential)];
  }
  return [
    proofBy(potential) === 'proved'
      ? 'The order stays, and nothing opens or closes for any pod.'
      : "The order stays, and no connection of today's workloads changes. There are too many rules to prove it for any pod.",
    '-o yaml writes the moved policies, to submit as one change.',
  ];
}
