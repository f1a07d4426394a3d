import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { InventoryImport, NewRevision } from '#contracts';
import { adoptPolicies, Refusal, replaceInventory, type StoredInventory, tenancy } from '#domain';
import { defaultProfile } from '#engine';
import { Blobs, EventStore } from '#event-store';
import type { Inventory } from '#manifests';
import { Analysis } from '../../analysis/analysis.ts';
import { CommandOf } from '../../api/index.ts';
import { summaryOfInventory } from '../../revisions/inventories.ts';
import { decideOnCluster, loadCluster } from '../log.ts';
import { BLOBS } from '../../upcasters.ts';
import adoptTask from './adopt.task.ts';

export class ImportInventory extends CommandOf<{ cluster: string; request: InventoryImport }, NewRevision> {}

@CommandHandler(ImportInventory)
export class ImportInventoryHandler implements ICommandHandler<ImportInventory> {
  constructor(
    private readonly store: EventStore,
    private readonly blobs: Blobs,
    private readonly analysis: Analysis,
  ) {}

  async execute(command: ImportInventory): Promise<NewRevision> {
    const { context, cluster, request } = command;
    const held = (await loadCluster(this.store, cluster)).inventory;
    const policies = request.adopt && (await this.storeAdopted(command, request.adopt));
    const inventory = await this.storeInventory(request.inventory);
    if (held !== undefined && held !== inventory.hash) requireSubstance(cluster, request.inventory);
    const { result } = await this.store.execute(context, (work) =>
      decideOnCluster(work, cluster, (state) =>
        policies ? adoptPolicies(state, inventory, policies) : replaceInventory(state, inventory),
      ),
    );
    return result;
  }

  private async storeInventory(inventory: Inventory): Promise<StoredInventory> {
    return { hash: await this.blobs.put(BLOBS.inventory, inventory), ...summaryOfInventory(inventory) };
  }

  private async storeAdopted(
    { context, cluster, request }: ImportInventory,
    manifests: readonly unknown[],
  ): Promise<string> {
    if (context.caller.role !== 'admin') {
      throw new Refusal('forbidden', 'not-entitled', 'Only an admin may adopt policies.', 'Import without adopting.');
    }
    const { settings, adopted } = await loadCluster(this.store, cluster);
    const { inventory } = request;
    const input = {
      manifests,
      namespaces: inventory.namespaces,
      profile: settings.profile ?? defaultProfile(inventory),
      settings,
      tenants: await this.store.load(tenancy, cluster),
    };
    const policies = await this.analysis.run(adoptTask, input, { lane: 'heavy', turn: context.actor });
    return this.blobs.put(BLOBS.adoption, policies, adopted);
  }
}

/** Files with only policies still yield namespaces. Imported as the inventory, they would make every impact empty. */
function requireSubstance(cluster: string, { namespaces, workloads, pods, nodes }: Inventory): void {
  if (workloads.length + pods.length + nodes.length > 0 || namespaces.some(({ implied }) => !implied)) return;
  throw new Refusal(
    'conflict',
    'empty-inventory',
    `The input has no namespaces, workloads or nodes, so it would empty the inventory of ${cluster}. Nothing was imported.`,
    'Give the whole cluster in one import. To bring in policies alone, use `tierline change submit`.',
  );
}
