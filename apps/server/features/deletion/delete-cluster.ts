import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { ClusterDeleted } from '#contracts';
import {
  accessRequests,
  breaches,
  closeAccessRequest,
  deleteCluster,
  OPEN_STATUSES,
  recordBreaches,
  Refusal,
  requireInNoOrder,
  withdrawChange,
} from '#domain';
import { Database, EventStore } from '#event-store';
import { CommandOf } from '../../core/api/index.ts';
import { decideOnCluster, loadCluster } from '../../core/clusters/log.ts';
import { loadOrders } from '../../core/promotions/orders.ts';
import { Projector } from '../../platform/index.ts';
import { decideOnChange } from '../changes/log.ts';

export class DeleteCluster extends CommandOf<{ cluster: string; confirm: string }, ClusterDeleted> {}

/** Deletes a cluster and ends all that is open in it, in one transaction. */
@CommandHandler(DeleteCluster)
export class DeleteClusterHandler implements ICommandHandler<DeleteCluster> {
  constructor(
    private readonly store: EventStore,
    private readonly db: Database,
    private readonly projector: Projector,
  ) {}

  async execute({ context, cluster, confirm }: DeleteCluster): Promise<ClusterDeleted> {
    if (confirm !== cluster) {
      const happened = `The name to confirm is ${cluster}, not ${confirm}. Nothing was deleted.`;
      throw new Refusal('invalid', 'not-confirmed', happened, "Repeat the cluster's name.");
    }
    const word = { actor: context.caller, text: `Cluster ${cluster} was deleted.` };
    const { result } = await this.store.execute(context, async (work) => {
      await loadCluster(work, cluster);
      requireInNoOrder(await loadOrders(work), cluster);
      // Using up a number of each kind makes this race with every submission: the loser starts again and sees the other.
      const last = { change: await work.next('change'), request: await work.next('access-request') };
      await this.projector.caughtUp();
      const { withdrawnChanges, closedRequests } = await this.openIn(cluster);

      for (const id of withdrawnChanges) {
        await decideOnChange(work, id, (change) => (change.outcome ? [] : withdrawChange(change, word)));
      }
      for (const id of closedRequests) {
        await work.decide(accessRequests, String(id), (request) =>
          request && !request.outcome
            ? closeAccessRequest(request, { ...word, outcome: 'declined', allowed: false })
            : [],
        );
      }
      await work.decide(breaches, cluster, (standing) => recordBreaches(standing, cluster, []));
      await decideOnCluster(work, cluster, (state) => deleteCluster(state, last));
      return { cluster, withdrawnChanges, closedRequests };
    });
    return result;
  }

  private async openIn(cluster: string): Promise<Omit<ClusterDeleted, 'cluster'>> {
    const ids = { select: { id: true }, orderBy: { id: 'asc' } } as const;
    const changes = await this.db.change.findMany({ where: { cluster, status: { in: [...OPEN_STATUSES] } }, ...ids });
    const requests = await this.db.accessRequest.findMany({ where: { cluster, change: null, outcome: null }, ...ids });
    return { withdrawnChanges: changes.map(({ id }) => id), closedRequests: requests.map(({ id }) => id) };
  }
}
