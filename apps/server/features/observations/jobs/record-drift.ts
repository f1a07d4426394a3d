import type { DriftBegan, DriftEnded, DriftKind } from '#domain';
import { drifts, recordDrift, tenancy } from '#domain';
import { Database, EventStore, type Rows } from '#event-store';
import { afterTheFact, Analysis } from '../../../core/analysis/analysis.ts';
import { AnalysisFailed } from '../../../core/analysis/task.ts';
import { Revisions } from '../../../core/revisions/revisions.ts';
import { Job, type JobHandler, Log, type OwedJob, SYSTEM } from '../../../platform/index.ts';
import driftEffectsTask, { type DriftEffects } from './drift-effects.task.ts';

const UNKNOWN: DriftEffects = { effects: new Map(), breaks: [] };

/** Puts each episode of drift in the log, with what it opened and closed, in the order in which they happened. */
@Job()
export class RecordDrift implements JobHandler<{ cluster: string }> {
  readonly name = 'drift';
  readonly wakeOn = ['PoliciesObserved', 'PoliciesMerged', 'PoliciesAdopted', 'PoliciesHeldBack'];

  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly revisions: Revisions,
    private readonly analysis: Analysis,
    private readonly log: Log,
  ) {}

  async owed(): Promise<OwedJob<{ cluster: string }>[]> {
    const rows = await this.db.lookUp<{ cluster: string }>`
      SELECT cluster FROM watches WHERE EXISTS (
        SELECT FROM drift_episodes
        WHERE drift_episodes.cluster = watches.cluster AND ("from" > recorded OR until > recorded))`;
    return rows.map(({ cluster }) => ({ id: cluster, data: { cluster } }));
  }

  clusterOf({ cluster }: { cluster: string }): string {
    return cluster;
  }

  async run({ cluster }: { cluster: string }): Promise<void> {
    for (let seen; (seen = await this.next(cluster)) !== undefined;) await this.record(cluster, seen);
  }

  private async next(cluster: string): Promise<number | undefined> {
    const recorded = await this.store.load(drifts, cluster);
    const [row] = await this.db.lookUp<{ seen: number | null }>`
      SELECT least(
        (SELECT min("from") FROM drift_episodes WHERE cluster = ${cluster} AND "from" > ${recorded}),
        (SELECT min(until) FROM drift_episodes WHERE cluster = ${cluster} AND until > ${recorded})) AS seen`;
    return row?.seen ?? undefined;
  }

  private async record(cluster: string, seen: number): Promise<void> {
    const episodes = await this.db.driftEpisode.findMany({
      where: { cluster, from: { lte: seen }, OR: [{ until: null }, { until: { gte: seen } }] },
      orderBy: { policy: 'asc' },
    });
    const hasEnded = ({ until, outcome }: Rows.DriftEpisode): boolean => until === seen && outcome !== null;
    const beginning = episodes.filter(({ from }) => from === seen);
    const earlier = episodes.filter((episode) => episode.from < seen && !hasEnded(episode));
    const { effects, breaks } = await this.effectsOf(beginning, earlier);

    const began = beginning.map(({ policy, kind, beganAt, since }): DriftBegan => ({
      type: 'DriftBegan',
      policy,
      kind: kind as DriftKind,
      at: beganAt.toISOString(),
      since: since < beganAt ? since.toISOString() : undefined,
      effect: effects.get(policy),
    }));
    const ended = episodes.filter(hasEnded).map(({ policy, since, endedAt, outcome }): DriftEnded => ({
      type: 'DriftEnded',
      policy,
      since: since.toISOString(),
      at: endedAt!.toISOString(),
      outcome: outcome as DriftEnded['outcome'],
    }));
    const moment = { cluster, seen, at: (began[0] ?? ended[0])!.at, began, ended, breaks };
    await this.store.decide(SYSTEM, drifts, cluster, (recorded) => recordDrift(recorded, moment));
  }

  private async effectsOf(
    began: readonly Rows.DriftEpisode[],
    earlier: readonly Rows.DriftEpisode[],
  ): Promise<DriftEffects> {
    const [first] = began;
    if (!first) return UNKNOWN;
    const { cluster, revision, beganAt } = first;
    const input = {
      at: await this.revisions.placedAt({ cluster, revision }, beganAt),
      tenants: await this.store.load(tenancy, cluster),
      earlier: earlier.filter(isReadable),
      began: began.filter(isReadable),
    };
    try {
      return await this.analysis.run(driftEffectsTask, input, afterTheFact(cluster));
    } catch (error) {
      if (!(error instanceof AnalysisFailed)) throw error;
      this.log.error({ err: error, cluster }, 'The effect of drift could not be worked out');
      return UNKNOWN;
    }
  }
}

function isReadable({ kind, manifest }: Rows.DriftEpisode): boolean {
  return kind === 'missing' || manifest !== null;
}
