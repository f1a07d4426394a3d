import { Injectable } from '@nestjs/common';
import { DRIFT_KINDS } from '#domain';
import { Database, type Rows } from '#event-store';
import { Metrics } from '../../platform/index.ts';
import { DRIFTED } from '../enforcement/rows.ts';

/** Only for clusters whose agent has reported: of the others nothing is known, which is not the same as zero. */
@Injectable()
export class ObservationGauges {
  constructor(
    private readonly db: Database,
    metrics: Metrics,
  ) {
    metrics.gauge('tierline_drifted_policies', 'Policies that have drifted', ['cluster', 'kind'], () => this.drift());
    metrics.gauge('tierline_agent_stale', '1 if the picture of the live cluster is stale', ['cluster'], async () =>
      (await this.contacts()).map(({ cluster, staleAt }) => ({
        labels: { cluster },
        value: staleAt && staleAt > new Date() ? 0 : 1,
      })),
    );
  }

  private contacts(): Promise<Rows.AgentContact[]> {
    return this.db.agentContact.findMany({ where: { seenAt: { not: null } } });
  }

  private async drift(): Promise<{ labels: { cluster: string; kind: string }; value: number }[]> {
    const counts = await this.db.livePolicy.groupBy({ by: ['cluster', 'agreement'], where: DRIFTED, _count: true });
    return (await this.contacts()).flatMap(({ cluster }) =>
      DRIFT_KINDS.map((kind) => ({
        labels: { cluster, kind },
        value: counts.find((count) => count.cluster === cluster && count.agreement === kind)?._count ?? 0,
      })),
    );
  }
}
