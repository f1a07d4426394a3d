import type { PriorityMap, Renumbering, Slot } from '#checks';
import { runsOf } from '#wording';
import { counted, table } from '../terminal/text.ts';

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

export function renumberingLines({ moves, impactIsEmpty }: Renumbering): string[] {
  if (moves.length === 0) return ['No policy needs to move.'];
  const rows = moves.map(({ policy, from, to }) => [policy, from, to]);
  return [
    ...table(rows, ['POLICY', 'FROM', 'TO']),
    '',
    impactIsEmpty
      ? 'The order stays, and no connection opens or closes. -o yaml writes the moved policies, to submit as one change.'
      : 'These moves would open or close connections. Do not apply them.',
  ];
}
