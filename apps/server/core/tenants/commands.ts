import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { NewTenant, Tenant, TenantRuleOutcome } from '#contracts';
import type { TenantEdit, TenantRef, TenantRule } from '#domain';
import {
  createTenant,
  deleteTenant,
  editTenant,
  existingTenant,
  putTenantRule,
  removeTenantRule,
  tenancy,
  tenantRules,
  unknownUser,
  users,
  without,
} from '#domain';
import { EventStore, type Work } from '#event-store';
import { CommandOf } from '../api/index.ts';
import { NamespaceOwners } from '../clusters/ownership/namespace-owners.ts';
import { tenantView } from './views.ts';

export class CreateTenant extends CommandOf<{ cluster: string; tenant: NewTenant }, Tenant> {}

@CommandHandler(CreateTenant)
export class CreateTenantHandler implements ICommandHandler<CreateTenant> {
  constructor(
    private readonly store: EventStore,
    private readonly owners: NamespaceOwners,
  ) {}

  async execute({ context, cluster, tenant }: CreateTenant): Promise<Tenant> {
    const { name, namespaces = [], selector, patterns, groups } = tenant;
    const [ref, rest] = [
      { cluster, tenant: name },
      { selector, addPatterns: patterns, addGroups: groups },
    ];
    const { result } = await this.store.execute(context, async (work) => {
      const { tenants } = await this.owners.edit(work, cluster, async () => {
        await work.decide(tenancy, cluster, (state) => createTenant(state, ref, namespaces));
        await work.decide(tenancy, cluster, (state) => editTenant(state, ref, rest));
      });
      return tenantView(cluster, existingTenant(tenants, ref));
    });
    return result;
  }
}

export class EditTenant extends CommandOf<{ ref: TenantRef; edit: TenantEdit }, Tenant> {}

@CommandHandler(EditTenant)
export class EditTenantHandler implements ICommandHandler<EditTenant> {
  constructor(
    private readonly store: EventStore,
    private readonly owners: NamespaceOwners,
  ) {}

  async execute({ context, ref, edit }: EditTenant): Promise<Tenant> {
    const { cluster, tenant: name } = ref;
    const { result } = await this.store.execute(context, async (work) => {
      for (const user of edit.addMembers ?? []) {
        if (!(await work.load(users, user)).exists) throw unknownUser(user);
      }
      const { tenants } = await this.owners.edit(work, cluster, () =>
        work.decide(tenancy, cluster, (state) => editTenant(state, ref, edit)),
      );
      // A rule's tenant whose value has vanished goes with the last thing that was stated of it.
      return tenantView(cluster, tenants.find((it) => it.name === name) ?? { name, namespaces: [], members: [] });
    });
    return result;
  }
}

export class DeleteTenant extends CommandOf<{ ref: TenantRef }> {}

@CommandHandler(DeleteTenant)
export class DeleteTenantHandler implements ICommandHandler<DeleteTenant> {
  constructor(
    private readonly store: EventStore,
    private readonly owners: NamespaceOwners,
  ) {}

  async execute({ context, ref }: DeleteTenant): Promise<void> {
    await this.store.execute(context, async (work) => {
      await this.owners.edit(work, ref.cluster, () =>
        work.decide(tenancy, ref.cluster, (tenants) => deleteTenant(tenants, ref)),
      );
    });
  }
}

/** States a tenant rule, or with none removes the one of that name. */
export class SetTenantRule extends CommandOf<
  { cluster: string; name: string; rule?: Omit<TenantRule, 'name'>; dryRun?: boolean },
  TenantRuleOutcome
> {}

@CommandHandler(SetTenantRule)
export class SetTenantRuleHandler implements ICommandHandler<SetTenantRule> {
  constructor(
    private readonly store: EventStore,
    private readonly owners: NamespaceOwners,
  ) {}

  async execute({ context, cluster, name, rule, dryRun }: SetTenantRule): Promise<TenantRuleOutcome> {
    const decide = async (work: Work): Promise<TenantRuleOutcome> => {
      const before = (await work.load(tenancy, cluster)).map((tenant) => tenant.name);
      const { tenants, moves, conflicts } = await this.owners.edit(work, cluster, () =>
        work.decide(tenantRules, cluster, (state) =>
          rule ? putTenantRule(state, cluster, { name, ...rule }) : removeTenantRule(state, cluster, name),
        ),
      );
      const after = tenants.map((tenant) => tenant.name);
      return { created: without(after, before), deleted: without(before, after), moves, conflicts };
    };
    return dryRun ? this.store.rehearse(decide) : (await this.store.execute(context, decide)).result;
  }
}
