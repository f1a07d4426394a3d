import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { NewCluster } from '#contracts';
import { clusters, createCluster, endTenancy, revokeToken, tenancy, tenantRules, users } from '#domain';
import { Database, EventStore, type Receipt, type Work } from '#event-store';
import { Projector } from '../../../platform/index.ts';
import { CommandOf } from '../../api/index.ts';

export class CreateCluster extends CommandOf<NewCluster, Receipt> {}

@CommandHandler(CreateCluster)
export class CreateClusterHandler implements ICommandHandler<CreateCluster> {
  constructor(
    private readonly store: EventStore,
    private readonly db: Database,
    private readonly projector: Projector,
  ) {}

  execute({ context, name, ...settings }: CreateCluster): Promise<Receipt> {
    return this.store.execute(context, async (work) => {
      if ((await work.load(clusters, name))?.deleted) await this.endAccess(work, name);
      await work.decide(clusters, name, (existing) => createCluster(existing, name, settings));
    });
  }

  /** A deleted cluster keeps its tenants and agents in case it is restored. They have no claim on its successor. */
  private async endAccess(work: Work, cluster: string): Promise<void> {
    const ended = endTenancy(cluster, await work.load(tenancy, cluster), await work.load(tenantRules, cluster));
    work.append(tenancy, cluster, ended.tenancy);
    work.append(tenantRules, cluster, ended.rules);
    await this.projector.caughtUp();
    for (const { id, user } of await this.db.token.findMany({ where: { cluster, revoked: false } })) {
      await work.decide(users, user, (state) => revokeToken(state, user, id));
    }
  }
}
