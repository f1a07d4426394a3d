import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Guarantee } from '#checks';
import type { NewRevision } from '#contracts';
import { putGuarantee, Refusal, removeGuarantee, requireWithinTenant, scopeOf, tenancy } from '#domain';
import { EventStore } from '#event-store';
import { CommandOf } from '../../api/index.ts';
import { decideOnCluster } from '../log.ts';

interface GuaranteeEdit {
  readonly cluster: string;
  readonly tenant?: string;
  readonly name: string;
  readonly guarantee?: Guarantee;
}

/** States a guarantee, or with none removes the one of that name. */
export class SetGuarantee extends CommandOf<GuaranteeEdit, NewRevision> {}

@CommandHandler(SetGuarantee)
export class SetGuaranteeHandler implements ICommandHandler<SetGuarantee> {
  constructor(private readonly store: EventStore) {}

  async execute({ context, cluster, tenant, name, guarantee }: SetGuarantee): Promise<NewRevision> {
    const scope = scopeOf(context.caller, cluster);
    const isOwn = !scope.everything && tenant !== undefined && scope.tenants.includes(tenant);
    if (context.caller.role !== 'admin' && !isOwn) {
      const happened = "Admins state a cluster's guarantees, and members those of their own tenant.";
      throw new Refusal('forbidden', 'not-entitled', happened, 'Name your tenant, or ask an admin.');
    }
    const { result } = await this.store.execute(context, async (work) => {
      if (guarantee && tenant) requireWithinTenant(guarantee, await work.load(tenancy, cluster), { cluster, tenant });
      return decideOnCluster(work, cluster, (state) =>
        guarantee ? putGuarantee(state, { tenant, guarantee }) : removeGuarantee(state, name, tenant),
      );
    });
    return result;
  }
}
