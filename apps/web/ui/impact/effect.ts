import type { Schemas } from '../../api/client.ts';
import { counted, number } from '../words.tsx';

/** An impact in a phrase, to follow "It". The totals leave out replicas, so two zeros alone could be untrue. */
export function effectOf({ total, replicas }: Schemas['Impact']): string {
  const between = (['opened', 'closed'] as const)
    .filter((side) => replicas?.total[side])
    .map(
      (side) =>
        `; it ${side === 'opened' ? 'opens' : 'closes'} ports between the replicas of ${counted(replicas!.total[side], 'workload')}`,
    );
  return `opens ${counted(total.opened, 'connection')} and closes ${number(total.closed)}${between.join('')}`;
}
