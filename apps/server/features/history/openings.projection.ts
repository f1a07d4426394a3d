import type { Impact } from '#contracts';
import type { ClusterEvent, RevisionAssessed } from '#domain';
import { Blobs, type Projection, type Recorded, type Transaction } from '#event-store';
import type { Report } from '../../core/analysis/reports.ts';
import { BLOBS } from '../../core/upcasters.ts';
import { Projects } from '../../platform/index.ts';
import { ANYWHERE } from './dating.ts';

type Ends = Record<'sources' | 'destinations', string[]>;

const NOWHERE: Ends = { sources: [], destinations: [] };
const MOST_NAMED = 100;

@Projects()
export class OpeningsProjection implements Projection<ClusterEvent | RevisionAssessed> {
  readonly name = 'openings';
  readonly version = 2;

  constructor(private readonly blobs: Blobs) {}

  async reset(tx: Transaction): Promise<void> {
    await tx.opening.deleteMany();
  }

  async apply(tx: Transaction, { event }: Recorded<ClusterEvent | RevisionAssessed>): Promise<void> {
    if (event.type !== 'PoliciesMerged' && event.type !== 'RevisionAssessed') return;
    const { report, arrivals } = event.type === 'PoliciesMerged' ? { report: event.report } : event.assessment;
    if (!report && !arrivals) return;
    const ends = report ? await this.endsIn(tx, report) : NOWHERE;
    const { cluster, revision } = event;
    await tx.opening.create({ data: { cluster, revision, ...ends, arrivals: [...(arrivals ?? [])] } });
  }

  private async endsIn(tx: Transaction, report: string): Promise<Ends> {
    const { hash, total } = (await this.blobs.get<Report>(BLOBS.report, report, tx)).impact;
    return total.opened === 0 ? NOWHERE : endsOf((await this.blobs.get<Impact>(BLOBS.impact, hash, tx)).byNamespace);
  }
}

function endsOf({ opened, truncated, byDestination }: Impact['byNamespace']): Ends {
  // Version 0.1.0 kept nothing of the rows that it cut.
  if (truncated && !byDestination) return { sources: [ANYWHERE], destinations: [ANYWHERE] };
  const whole = byDestination?.opened;
  return {
    sources: named(whole?.from ?? opened.map(({ from }) => from)),
    destinations: named((whole?.to ?? opened).map(({ to }) => to)),
  };
}

function named(groups: readonly string[]): string[] {
  const distinct = [...new Set(groups)];
  return distinct.length > MOST_NAMED ? [ANYWHERE] : distinct;
}
