import { Database } from '#event-store';
import { Config, Job, type JobHandler, type OwedJob } from '../../platform/index.ts';
import { type Destination, Exporter } from './exporter.ts';
import { readTarget } from './exports.projection.ts';

@Job()
export class ExportJob implements JobHandler<Destination> {
  readonly name = 'export';
  readonly concurrency = 4;
  readonly wakeOn = [
    'ClusterCreated',
    'ClusterRestored',
    'SettingsUpdated',
    'PoliciesAdopted',
    'PoliciesMerged',
    'PoliciesHeldBack',
  ];
  /** When each target is next polled, and what it was owed then. Losing this only makes a poll come sooner. */
  private looks = new Map<string, { due: number; last: number }>();

  constructor(
    private readonly db: Database,
    private readonly exporter: Exporter,
    private readonly config: Config,
  ) {}

  /** One job for each target, which exports in order. It is also owed now and then, for merges and hand edits. */
  async owed(): Promise<OwedJob<Destination>[]> {
    const targets = await this.db.exportTarget.findMany({ where: { git: { not: null } } });
    const waiting = await this.db.export.groupBy({
      by: ['cluster'],
      where: { commit: null },
      _max: { revision: true },
    });
    const lastOwed = new Map(waiting.map(({ cluster, _max }) => [cluster, _max.revision!]));
    const now = Date.now();
    const earlier = this.looks;
    this.looks = new Map();

    return targets.flatMap((row) => {
      const { cluster } = row;
      const { git, state } = readTarget(row);
      const id = `${cluster}@${state.target}`;
      const last = lastOwed.get(cluster) ?? 0;
      const look = earlier.get(id);
      const isDue = !look || look.due <= now || look.last < last;
      this.looks.set(id, isDue ? { due: now + this.config.git.pollSeconds * 1000, last } : look);

      const { requested } = state;
      const awaitsPeople = requested && (requested.request.state === 'open' || requested.revision >= last);
      return isDue || (last > 0 && !awaitsPeople) ? { id, data: { cluster, target: state.target, git: git! } } : [];
    });
  }

  clusterOf({ cluster }: Destination): string {
    return cluster;
  }

  turnOf({ cluster }: Destination): string {
    return cluster;
  }

  run(destination: Destination): Promise<void> {
    return this.exporter.catchUp(destination);
  }
}
