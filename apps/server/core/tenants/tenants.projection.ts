import { type Tenant, tenancy, TENANCY_EVENTS, type TenancyEvent } from '#domain';
import { groupBy } from '#engine';
import { type BatchProjection, type Recorded, type Transaction, writeRows } from '#event-store';
import { Projects } from '../../platform/index.ts';

/** Who owns and belongs to what, for the look-ups across clusters. One rule can write to hundreds of rows at once. */
@Projects()
export class TenantsProjection implements BatchProjection<TenancyEvent> {
  readonly name = 'tenants';
  readonly version = 2;

  async reset(tx: Transaction): Promise<void> {
    await tx.tenant.deleteMany();
  }

  async applyAll(tx: Transaction, batch: readonly Recorded<TenancyEvent>[]): Promise<void> {
    const all = batch.map(({ event }) => event).filter(({ type }) => TENANCY_EVENTS.includes(type));
    for (const [cluster, events] of groupBy(all, (event) => event.cluster)) {
      const names = events.flatMap((it) => (it.type === 'TenantRenamed' ? [it.former.name, it.tenant] : it.tenant));
      const where = { cluster, name: { in: [...new Set(names)] } };
      const before = (await tx.tenant.findMany({ where })).map(({ name, namespaces, members, listed }) => ({
        name,
        namespaces,
        members,
        ...(listed.join() !== namespaces.join() && { listed }),
      }));
      const after = events.reduce<readonly Tenant[]>((tenants, event) => tenancy.evolve(tenants, event), before);
      await tx.tenant.deleteMany({ where });
      const rows = after.map(({ name, namespaces, members, listed = namespaces }) => ({
        cluster,
        name,
        namespaces,
        members,
        listed,
      }));
      await writeRows(tx, 'tenants', rows);
    }
  }
}
