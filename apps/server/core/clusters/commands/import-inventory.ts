import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { InventoryImport, InventoryImported } from '#contracts';
import type { AdoptedPolicy, ClusterEvent, ClusterState } from '#domain';
import { adoptPolicies, clusters, Refusal, replaceInventory, tenancy, without } from '#domain';
import { defaultProfile } from '#engine';
import { type BlobKind, Blobs, EventStore, type Work } from '#event-store';
import { EMPTY_INVENTORY, type Inventory, policyId } from '#manifests';
import { Analysis } from '../../analysis/analysis.ts';
import { CommandOf } from '../../api/index.ts';
import { summaryOfInventory } from '../../revisions/inventories.ts';
import { Revisions } from '../../revisions/revisions.ts';
import { loadCluster } from '../log.ts';
import { NamespaceOwners } from '../ownership/namespace-owners.ts';
import { lapsedView } from '../queries/lapsed-guarantees.ts';
import { BLOBS } from '../../upcasters.ts';
import adoptTask from './adopt.task.ts';
import inventoryNamesTask, { type InventoryNames, namesIn } from './inventory-names.task.ts';

export class ImportInventory extends CommandOf<{ cluster: string; request: InventoryImport }, InventoryImported> {}

@CommandHandler(ImportInventory)
export class ImportInventoryHandler implements ICommandHandler<ImportInventory> {
  constructor(
    private readonly store: EventStore,
    private readonly revisions: Revisions,
    private readonly blobs: Blobs,
    private readonly analysis: Analysis,
    private readonly owners: NamespaceOwners,
  ) {}

  /** A dry run takes every step but storing, so it cannot say anything other than the import would. */
  async execute(command: ImportInventory): Promise<InventoryImported> {
    const { context, cluster, request } = command;
    const keep = (kind: BlobKind, value: unknown, earlier?: string): Promise<string> =>
      request.dryRun ? this.blobs.hashOf(kind, value, earlier) : this.blobs.put(kind, value, earlier);

    const held = await loadCluster(this.store, cluster);
    const former =
      request.adopt && held.adopted ? await this.blobs.get<AdoptedPolicy[]>(BLOBS.adoption, held.adopted) : [];
    const adopted = request.adopt && (await this.readAdopted(command, held, request.adopt, former));
    const policies = adopted && (await keep(BLOBS.adoption, adopted, held.adopted));
    const inventory = {
      hash: await keep(BLOBS.inventory, request.inventory),
      ...summaryOfInventory(request.inventory),
    };
    if (held.inventory !== undefined && held.inventory !== inventory.hash) requireSubstance(cluster, request.inventory);
    const after = namesIn(request.inventory);

    const decide = async (work: Work): Promise<InventoryImported> => {
      const start = await loadCluster(work, cluster);
      const before = start.inventory === inventory.hash ? after : await this.namesHeld(start, context.actor);
      const labelling = { namespaces: request.inventory.namespaces, defaultProfile: inventory.defaultProfile };
      const settled = await this.owners.follow(work, cluster, labelling);
      const state = await loadCluster(work, cluster);
      const update = { inventory, namespaces: { before: before.namespaces, after: after.namespaces } };
      const events = policies ? adoptPolicies(state, update, policies) : replaceInventory(state, update);
      work.append(clusters, cluster, events);
      const revision = request.dryRun ? start.revision : state.revision + events.length;
      const outcome = { revision, changed: events.length > 0 };
      // An agent's token may write the inventory, but not read it.
      if (context.caller.role !== 'admin') return outcome;
      const removed = {
        namespaces: without(before.namespaces, after.namespaces),
        workloads: without(before.workloads, after.workloads),
        nodes: without(before.nodes, after.nodes),
        policies: adopted ? without(idsOf(former), idsOf(adopted)).sort() : [],
      };
      const gone = inventory.listsAllNamespaces && !adopted ? removed.namespaces : [];
      const heldBack = await this.revisions.exportedIn({ cluster: state.name, revision: start.revision }, gone);
      const othersPolicies = adopted?.flatMap(({ policy, owner }) =>
        owner ? { policy: policyId(policy), owner } : [],
      );
      const lapsedGuarantees = [...settled.guarantees, ...events].flatMap(lapsedBy);
      return {
        ...outcome,
        ...(Object.values(removed).some((names) => names.length > 0) && { removed }),
        ...(heldBack.length > 0 && { heldBack }),
        ...(othersPolicies && othersPolicies.length > 0 && { othersPolicies }),
        ...(lapsedGuarantees.length > 0 && { lapsedGuarantees }),
        ...(settled.moves.length > 0 && { moves: settled.moves }),
        ...(settled.conflicts.length > 0 && { conflicts: settled.conflicts }),
      };
    };
    return request.dryRun ? this.store.rehearse(decide) : (await this.store.execute(context, decide)).result;
  }

  private async namesHeld({ inventory: hash }: ClusterState, turn: string): Promise<InventoryNames> {
    return hash ? this.analysis.run(inventoryNamesTask, { hash }, { lane: 'heavy', turn }) : namesIn(EMPTY_INVENTORY);
  }

  private async readAdopted(
    { context, cluster, request: { inventory, claims } }: ImportInventory,
    { settings }: ClusterState,
    manifests: readonly unknown[],
    former: readonly AdoptedPolicy[],
  ): Promise<AdoptedPolicy[]> {
    if (context.caller.role !== 'admin') {
      throw new Refusal('forbidden', 'not-entitled', 'Only an admin may adopt policies.', 'Import without adopting.');
    }
    const input = {
      manifests,
      claims,
      managed: new Set(idsOf(former.filter(({ owner }) => !owner))),
      namespaces: inventory.namespaces,
      profile: settings.profile ?? defaultProfile(inventory),
      settings,
      tenants: await this.store.load(tenancy, cluster),
    };
    return this.analysis.run(adoptTask, input, { lane: 'heavy', turn: context.actor });
  }
}

function idsOf(policies: readonly AdoptedPolicy[]): string[] {
  return policies.map(({ policy }) => policyId(policy));
}

function lapsedBy(event: ClusterEvent): NonNullable<InventoryImported['lapsedGuarantees']> {
  return event.type === 'GuaranteeLapsed' ? [lapsedView(event)] : [];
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
