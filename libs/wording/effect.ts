// A whole impact in a phrase, for lists and summaries. Its totals leave out replicas and the pods that do not exist
// yet, so two zeros alone could be untrue.
import type { Half, ImpactSummary, PotentialListing } from '#engine';
import { counted } from './text.ts';

type Counts = Readonly<Record<Half, number>>;

const HALVES = ['opened', 'closed'] as const;
const VERBS = { opened: 'open', closed: 'close' } as const;

/** To follow "It". */
export function effectOf({ total, replicas, potential }: ImpactSummary & { potential?: PotentialListing }): string {
  const more = furtherEffect(potential && countBeyondToday(potential));
  return [
    `opens ${counted(total.opened, 'connection')} and closes ${total.closed.toLocaleString('en')}`,
    more ? ` today, and ${more}` : '',
    ...HALVES.filter((half) => replicas?.total[half]).map(
      (half) => `; it ${VERBS[half]}s ports between the replicas of ${counted(replicas!.total[half], 'workload')}`,
    ),
  ].join('');
}

/** How many entries today's connections do not show in full. */
export function countBeyondToday({ opened, closed }: PotentialListing): Counts {
  return { opened: opened.filter(({ shown }) => !shown).length, closed: closed.filter(({ shown }) => !shown).length };
}

/** Such as "can open more". Nothing if today's connections tell the whole of it. */
export function furtherEffect(beyondToday: Counts | undefined): string | undefined {
  const verbs = HALVES.filter((half) => beyondToday?.[half]).map((half) => VERBS[half]);
  return verbs.length > 0 ? `can ${verbs.join(' and ')} more` : undefined;
}
