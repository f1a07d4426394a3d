import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Tenant } from '#contracts';
import type { TenantRef } from '#domain';
import {
  breaches,
  existingTenant,
  OPEN_STATUSES,
  renameApprover,
  renameBreaches,
  renameGuarantees,
  renameTenant,
  tenancy,
} from '#domain';
import { Database, EventStore } from '#event-store';
import { CommandOf } from '../../core/api/index.ts';
import { decideOnCluster, loadCluster } from '../../core/clusters/log.ts';
import { alignGuarantees, NamespaceOwners } from '../../core/clusters/ownership/namespace-owners.ts';
import { tenantView } from '../../core/tenants/views.ts';
import { Projector } from '../../platform/index.ts';
import { stateOf } from '../changes/changes.projection.ts';
import { decideOnChange } from '../changes/log.ts';

export class RenameTenant extends CommandOf<{ ref: TenantRef; name: string }, Tenant> {}

/** Renames a tenant in all that holds its name, in one transaction. Tokens and requests go by user and namespace. */
@CommandHandler(RenameTenant)
export class RenameTenantHandler implements ICommandHandler<RenameTenant> {
  constructor(
    private readonly store: EventStore,
    private readonly db: Database,
    private readonly projector: Projector,
    private readonly owners: NamespaceOwners,
  ) {}

  async execute({ context, ref, name }: RenameTenant): Promise<Tenant> {
    const { cluster, tenant: former } = ref;
    const { result } = await this.store.execute(context, async (work) => {
      await alignGuarantees(work, cluster);
      const { revision } = await loadCluster(work, cluster);
      await work.decide(tenancy, cluster, (state) => renameTenant(state, ref, name, revision));
      await decideOnCluster(work, cluster, (state) => renameGuarantees(state, former, name));
      await work.decide(breaches, cluster, (standing) => renameBreaches(standing, { cluster, from: former, to: name }));

      await this.projector.caughtUp();
      const open = await this.db.change.findMany({
        where: { cluster, status: { in: [...OPEN_STATUSES] } },
        select: { state: true },
      });
      // Only these are loaded, so that work on another tenant's changes cannot make this start again.
      for (const { id } of open.map(stateOf).filter((change) => renameApprover(change, former, name).length > 0)) {
        await decideOnChange(work, id, (change) => renameApprover(change, former, name));
      }
      // A rule may lead to the new name.
      await this.owners.follow(work, cluster);
      return tenantView(cluster, existingTenant(await work.load(tenancy, cluster), { cluster, tenant: name }));
    });
    return result;
  }
}
