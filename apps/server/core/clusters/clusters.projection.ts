import type { RevisionCause } from '#contracts';
import type {
  AdoptedPolicy,
  ChangeContent,
  ClusterEvent,
  ClusterState,
  OperatorEdit,
  RevisionAssessed,
  StoredInventory,
} from '#domain';
import { clusters, flagsOf, footprintOf, handoverOf, onlyMovesPods } from '#domain';
import { Blobs, type Prisma, type Projection, type Recorded, type Rows, type Transaction } from '#event-store';
import { hashOf, homeOf, policyId } from '#manifests';
import { Projects } from '../../platform/index.ts';
import { BLOBS } from '../upcasters.ts';

const CAUSES: Readonly<Record<ClusterEvent['type'], RevisionCause>> = {
  ClusterCreated: 'created',
  ClusterDeleted: 'deleted',
  ClusterRestored: 'restored',
  SettingsUpdated: 'settings',
  GuaranteePut: 'guarantee',
  GuaranteeRemoved: 'guarantee',
  GuaranteeLapsed: 'guarantee',
  GuaranteeResumed: 'guarantee',
  GuaranteesRenamed: 'guarantee',
  InventoryReplaced: 'inventory',
  OperatorPoliciesModelled: 'inventory',
  PoliciesAdopted: 'adopted',
  PoliciesHeldBack: 'held-back',
  PoliciesMerged: 'merge',
};
export const REVISION_EVENTS = Object.keys(CAUSES);
const ROWS_AT_ONCE = 1000;

/** How a revision differs from the one before. */
type Step = Partial<Prisma.RevisionCreateInput>;

@Projects()
export class ClustersProjection implements Projection<ClusterEvent | RevisionAssessed> {
  readonly name = 'clusters';
  readonly version = 6;

  constructor(private readonly blobs: Blobs) {}

  async reset(tx: Transaction): Promise<void> {
    await tx.cluster.deleteMany();
    await tx.revision.deleteMany();
    await tx.configuration.deleteMany();
    await tx.policyVersion.deleteMany();
  }

  async apply(tx: Transaction, { event, actor, at }: Recorded<ClusterEvent | RevisionAssessed>): Promise<void> {
    const { cluster, revision: number } = event;
    if (event.type === 'RevisionAssessed') {
      const { assessment } = event;
      const { report, deferred } = assessment;
      const data = { assessing: false, report, deferred, flags: flagsOf(assessment) };
      await tx.revision.update({ where: { cluster_number: { cluster, number } }, data });
      return;
    }
    if (!Object.hasOwn(CAUSES, event.type)) return;

    const last = await tx.revision.findUnique({ where: { cluster_number: { cluster, number: number - 1 } } });
    const inherited = {
      inventory: last?.inventory ?? undefined,
      configuredAt: last?.configuredAt ?? number,
      policyCount: last?.policyCount ?? 0,
      shapedAt:
        last && onlyMovesPods(event, (last.inventory as StoredInventory | null) ?? undefined) ? last.shapedAt : number,
    };
    const own = { cluster, number, cause: CAUSES[event.type], actor, at, assessing: false, flags: [] };
    await tx.revision.create({ data: { ...inherited, ...own, ...(await this.step(tx, event, last)) } });
    await tx.cluster.upsert({
      where: { name: cluster },
      create: { name: cluster, revision: number, createdAt: at },
      update: { revision: number, ...lifeOf(event, at) },
    });
  }

  private async step(tx: Transaction, event: ClusterEvent, last: Rows.Revision | null): Promise<Step> {
    switch (event.type) {
      case 'ClusterCreated':
        // Nothing is inherited from a deleted cluster of the same name.
        await endVersions(tx, event);
        return { ...(await configure(tx, event, last)), inventory: undefined, policyCount: 0 };
      case 'ClusterDeleted':
      case 'ClusterRestored':
        return {};
      case 'GuaranteePut':
      case 'GuaranteeRemoved':
      case 'PoliciesHeldBack':
      case 'GuaranteeLapsed':
      case 'GuaranteeResumed':
      case 'GuaranteesRenamed':
        return configure(tx, event, last);
      case 'SettingsUpdated':
        return { ...(await configure(tx, event, last)), assessing: true };
      case 'InventoryReplaced':
        // A starting state changes nothing in the network: it only tells Tierline what is there.
        return { inventory: { ...event.inventory }, assessing: Boolean(last?.inventory) };
      case 'OperatorPoliciesModelled': {
        const { put, delete: deleted } = await this.blobs.get<OperatorEdit>(BLOBS.operatorEdit, event.content, tx);
        const ended = await endVersions(tx, event, [...put.map(({ policy }) => policyId(policy)), ...deleted]);
        await addVersions(tx, event, put);
        return {
          policyCount: (last?.policyCount ?? 0) - ended + put.length,
          assessing: true,
          others: event.edits as object | undefined,
        };
      }
      case 'PoliciesAdopted': {
        // An agent may have reported operators' policies before this. It reports them again after it.
        await endVersions(tx, event);
        const adopted = await this.blobs.get<AdoptedPolicy[]>(BLOBS.adoption, event.policies, tx);
        await addVersions(tx, event, adopted);
        return { inventory: { ...event.inventory }, policyCount: adopted.length, assessing: event.again ?? false };
      }
      case 'PoliciesMerged': {
        const { content, report, merge } = event;
        const merged = await this.blobs.get<ChangeContent>(BLOBS.change, content, tx);
        const { put, delete: deleted, before } = merged;
        const ended = await endVersions(tx, event, [...put.map(policyId), ...deleted]);
        const added = put.map((policy) => ({ policy, owner: handoverOf(merged, policyId(policy))?.to }));
        await addVersions(tx, event, added);
        const policyCount = (last?.policyCount ?? 0) - ended + added.length;
        return {
          content,
          report,
          policyCount,
          merge: { ...merge },
          footprint: { ...footprintOf([...before, ...put]) },
        };
      }
    }
  }
}

function lifeOf(event: ClusterEvent, at: Date): Partial<Rows.Cluster> {
  switch (event.type) {
    case 'ClusterCreated': {
      const { change: changesAfter, request: requestsAfter } = event.after ?? {};
      return {
        createdAt: at,
        deletedAt: null,
        hasMerged: false,
        changesAfter,
        requestsAfter,
        inventoryAt: event.revision,
      };
    }
    case 'InventoryReplaced':
    case 'PoliciesAdopted': {
      const { placement } = event.inventory;
      return placement ? { placement } : { inventoryAt: event.revision };
    }
    case 'ClusterDeleted':
      return { deletedAt: at };
    case 'ClusterRestored':
      return { deletedAt: null };
    case 'PoliciesMerged':
      return { hasMerged: true };
    default:
      return {};
  }
}

async function configure(tx: Transaction, event: ClusterEvent, last: Rows.Revision | null): Promise<Step> {
  const { cluster, revision } = event;
  const earlier =
    last &&
    (await tx.configuration.findUniqueOrThrow({
      where: { cluster_revision: { cluster, revision: last.configuredAt } },
    }));
  const state = clusters.evolve(earlier ? (JSON.parse(earlier.state) as ClusterState) : undefined, event);
  await tx.configuration.create({ data: { cluster, revision, state: JSON.stringify(state) } });
  return { configuredAt: revision };
}

/** Of the named policies, or else of all. Gives how many there were. */
async function endVersions(tx: Transaction, { cluster, revision }: ClusterEvent, policies?: string[]): Promise<number> {
  const where = { cluster, until: null, policy: policies && { in: policies } };
  return (await tx.policyVersion.updateMany({ where, data: { until: revision } })).count;
}

async function addVersions(tx: Transaction, event: ClusterEvent, policies: readonly AdoptedPolicy[]): Promise<void> {
  for (let start = 0; start < policies.length; start += ROWS_AT_ONCE) {
    await tx.policyVersion.createMany({
      data: policies.slice(start, start + ROWS_AT_ONCE).map(({ policy, owner }) => ({
        cluster: event.cluster,
        since: event.revision,
        policy: policyId(policy),
        kind: policy.kind,
        namespace: homeOf(policy) ?? null,
        managed: !owner,
        owner: owner && { ...owner },
        hash: hashOf(policy),
        manifest: JSON.stringify(policy),
      })),
    });
  }
}
