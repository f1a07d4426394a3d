import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { ClusterEvent, ClusterState, ExplainedConflict, Labelling, NamespaceMove, Tenant } from '#domain';
import {
  clusters,
  explainConflict,
  followTenants,
  movesBetween,
  readsLabels,
  regrouped,
  settleOwnership,
  tenancy,
  tenantRules,
} from '#domain';
import { Database, type Work } from '#event-store';
import { EMPTY_INVENTORY } from '#manifests';
import { Projector } from '../../../platform/index.ts';
import { Analysis } from '../../analysis/analysis.ts';
import { loadCluster } from '../log.ts';
import { admitGroupMembers } from './group-members.ts';
import labellingTask, { labellingOf } from './labelling.task.ts';

export interface Settled {
  readonly tenants: readonly Tenant[];
  readonly moves: NamespaceMove[];
  /** The new ones. */
  readonly conflicts: ExplainedConflict[];
  /** How the tenants' guarantees followed. */
  readonly guarantees: readonly ClusterEvent[];
}

/**
 * Keeps a cluster's tenants in step with its inventory, settings and tenant rules. All is appended to the work that
 * moved one of those, so no merge can see a namespace with its new label and its old owner.
 */
@Injectable()
export class NamespaceOwners {
  /** By the inventory's shape, which outlasts the pods' restarts that make a command start again. */
  private readonly labellings = new LRUCache<string, Labelling>({ max: 8 });

  constructor(
    private readonly db: Database,
    private readonly projector: Projector,
    private readonly analysis: Analysis,
  ) {}

  /** Has `edit` append to the tenants or their rules, and settles what follows from that. */
  async edit(work: Work, cluster: string, edit: () => Promise<unknown>): Promise<Settled> {
    await alignGuarantees(work, cluster);
    const before = await work.load(tenancy, cluster);
    await edit();
    return this.settle(work, cluster, before);
  }

  /** Due after the settings have changed, and before an inventory, whose `labelling` is then given, is put in place. */
  async follow(work: Work, cluster: string, labelling?: Labelling): Promise<Settled> {
    const tenants = await work.load(tenancy, cluster);
    return readsLabels(tenants, await work.load(tenantRules, cluster))
      ? this.settle(work, cluster, tenants, labelling)
      : { tenants, moves: [], conflicts: [], guarantees: [] };
  }

  private async settle(work: Work, cluster: string, before: readonly Tenant[], given?: Labelling): Promise<Settled> {
    const state = await loadCluster(work, cluster);
    const [stated, rules] = [await work.load(tenancy, cluster), await work.load(tenantRules, cluster)];
    const labelling = given ?? (await this.labellingIn(readsLabels(stated, rules) ? state : {}, cluster));
    const settlement = settleOwnership(state, stated, rules, labelling);
    work.append(tenancy, cluster, settlement.tenancy);
    work.append(tenantRules, cluster, settlement.rules);
    const changed = regrouped(before, await work.load(tenancy, cluster));
    await admitGroupMembers({ work, db: this.db, projector: this.projector }, cluster, changed);

    const tenants = await work.load(tenancy, cluster);
    return {
      tenants,
      moves: movesBetween(before, tenants),
      conflicts: settlement.rules.flatMap((event) =>
        event.type === 'TenantConflictsChanged' ? event.found.map(explainConflict) : [],
      ),
      guarantees: await alignGuarantees(work, cluster),
    };
  }

  private async labellingIn(
    { inventory: hash, shape }: Pick<ClusterState, 'inventory' | 'shape'>,
    turn: string,
  ): Promise<Labelling> {
    if (hash === undefined) return labellingOf(EMPTY_INVENTORY);
    const key = shape ?? hash;
    const labelling =
      this.labellings.get(key) ?? (await this.analysis.run(labellingTask, { hash }, { lane: 'light', turn }));
    this.labellings.set(key, labelling);
    return labelling;
  }
}

/**
 * Has the guarantees follow the tenants as they are. It is also due before an edit: version 0.1.0 left a deleted
 * tenant's guarantees behind, and the next to take its name must not find them.
 */
export async function alignGuarantees(work: Work, cluster: string): Promise<ClusterEvent[]> {
  const events = followTenants(await loadCluster(work, cluster), await work.load(tenancy, cluster));
  work.append(clusters, cluster, events);
  return events;
}
