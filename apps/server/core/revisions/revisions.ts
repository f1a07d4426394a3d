import { Injectable, Module } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { ClusterSettings, ClusterState, LapsedGuarantee, StatedGuarantee, StoredInventory } from '#domain';
import { deletedCluster, Refusal, unknownCluster } from '#domain';
import type { Profile } from '#engine';
import { defaultProfile } from '#engine';
import { Database, type Prisma, type Rows } from '#event-store';
import { EMPTY_INVENTORY, type PolicyOwner } from '#manifests';
import { Placements } from './placements.ts';

export interface RevisionRef {
  readonly cluster: string;
  readonly revision: number;
  /** The serial of a `Placement`, to take the pods where they have moved since. */
  readonly placement?: number;
}

/** All of a revision but its bulk: the inventory is named by its hash, and the policies are asked for apart. */
export interface RevisionFacts extends RevisionRef {
  /** The last revision up to this one that did more than move pods. */
  readonly shapedAt: number;
  readonly settings: ClusterSettings;
  readonly guarantees: readonly StatedGuarantee[];
  readonly lapsed: readonly LapsedGuarantee[];
  readonly profile: Profile;
  readonly inventory?: StoredInventory;
  readonly policyCount: number;
  /** The absent namespaces whose policies the export leaves out. */
  readonly heldBack: readonly string[];
  readonly at: Date;
}

/** Reads any revision of any cluster. It does not ask who wants to know. */
@Injectable()
export class Revisions {
  // A revision never changes, so nothing here goes stale.
  private readonly known = new LRUCache<string, RevisionFacts>({ max: 200 });

  constructor(
    private readonly db: Database,
    private readonly placements: Placements,
  ) {}

  /** The cluster of that name, even if it is deleted. */
  async onRecord(cluster: string): Promise<Rows.Cluster> {
    const [row] = await this.db.lookUp<Rows.Cluster>`SELECT * FROM clusters WHERE name = ${cluster}`;
    if (!row) throw unknownCluster(cluster);
    return row;
  }

  async existing(cluster: string): Promise<Rows.Cluster> {
    const row = await this.onRecord(cluster);
    if (row.deletedAt) throw deletedCluster(cluster);
    return row;
  }

  /** The given revision if it exists, or else a refusal; by default, the last. A deleted cluster has only a past. */
  async resolve(cluster: string, revision?: number): Promise<RevisionRef> {
    const row = await (revision === undefined ? this.existing(cluster) : this.onRecord(cluster));
    if (revision !== undefined && revision > row.revision) {
      const happened = `Cluster ${cluster} has no revision ${revision}.`;
      throw new Refusal('not-found', 'unknown-revision', happened, `Its revisions run from 1 to ${row.revision}.`);
    }
    return { cluster, revision: revision ?? row.revision };
  }

  /** The last revision at that time, or the first if there was none yet. */
  async asOf(cluster: string, time: Date): Promise<RevisionRef> {
    const { _max: last } = await this.db.revision.aggregate({
      where: { cluster, at: { lte: time } },
      _max: { number: true },
    });
    return { cluster, revision: last.number ?? 1 };
  }

  /** The same revision with its pods where they run now, if it is the last. An earlier one stays as it was. */
  async placed({ cluster, revision }: RevisionRef): Promise<RevisionRef> {
    const pending = await this.placements.pending(cluster);
    const isLast = pending && revision >= (await this.onRecord(cluster)).revision;
    return { cluster, revision, ...(isLast && { placement: pending.serial }) };
  }

  /** The same revision with its pods where they ran at that time, for as long as that is kept. */
  async placedAt({ cluster, revision }: RevisionRef, time: Date): Promise<RevisionRef> {
    const [row] = await this.db.lookUp<{ serial: number; name: string }>`
      SELECT serial, name FROM placements
      WHERE cluster = ${cluster} AND at <= ${time} AND revision <= ${revision} AND revision >= (
        SELECT max(number) FROM revisions WHERE cluster = ${cluster} AND number <= ${revision}
          AND cause IN ('created', 'inventory', 'adopted') AND others IS NULL AND inventory->>'placement' IS NULL)
      ORDER BY serial DESC LIMIT 1`;
    const { inventory } = await this.recordedFacts({ cluster, revision });
    return { cluster, revision, ...(row && row.name !== inventory?.placement && { placement: row.serial }) };
  }

  async facts(at: RevisionRef): Promise<RevisionFacts> {
    const facts = await this.recordedFacts(at);
    if (!at.placement) return facts;
    const [row] = await this.db.lookUp<{ inventory: StoredInventory }>`
      SELECT inventory FROM placements WHERE cluster = ${at.cluster} AND serial = ${at.placement}`;
    const fits = row && row.inventory.shape === facts.inventory?.shape;
    return fits ? { ...facts, placement: at.placement, inventory: row.inventory } : facts;
  }

  private async recordedFacts({ cluster, revision }: RevisionRef): Promise<RevisionFacts> {
    const key = `${cluster}@${revision}`;
    const known = this.known.get(key);
    if (known) return known;

    const [row] = await this.db.lookUp<
      Pick<Rows.Revision, 'inventory' | 'shapedAt' | 'policyCount' | 'at'> & { state: string }
    >`
      SELECT inventory, shaped_at, policy_count, at, state
      FROM revisions JOIN configurations ON configurations.cluster = revisions.cluster AND revision = configured_at
      WHERE revisions.cluster = ${cluster} AND number = ${revision}`;
    if (!row) throw new Error(`The read tables have no revision ${revision} of ${cluster}.`);
    const { settings, guarantees, lapsed, heldBack = [] } = JSON.parse(row.state) as ClusterState;
    const inventory = (row.inventory as StoredInventory | null) ?? undefined;
    const profile = settings.profile ?? inventory?.defaultProfile ?? defaultProfile(EMPTY_INVENTORY);
    const { shapedAt, policyCount, at } = row;
    const facts = {
      cluster,
      revision,
      shapedAt,
      settings,
      guarantees,
      lapsed,
      profile,
      inventory,
      policyCount,
      heldBack,
      at,
    };
    this.known.set(key, facts);
    return facts;
  }

  /** Those of the named policies that the revision has, by id. */
  async policies({ cluster, revision }: RevisionRef, ids: readonly string[]): Promise<Map<string, Rows.PolicyVersion>> {
    const rows = await this.db.lookUp<Rows.PolicyVersion>`
      SELECT * FROM policy_versions
      WHERE cluster = ${cluster} AND policy = ANY(${ids}) AND since <= ${revision} AND (until IS NULL OR until > ${revision})`;
    return new Map(rows.map((row) => [row.policy, row]));
  }

  /** Every policy of the revision, as JSON texts. */
  async manifests(at: RevisionRef, where: Prisma.PolicyVersionWhereInput = {}): Promise<string[]> {
    const rows = await this.db.policyVersion.findMany({
      where: { ...partOf(at), ...where },
      select: { manifest: true },
    });
    return rows.map(({ manifest }) => manifest);
  }

  /** The ids of the policies that the revision's export leaves out, in order. */
  async heldBack(at: RevisionRef): Promise<string[]> {
    const { heldBack } = await this.facts(at);
    return heldBack.length === 0 ? [] : (await this.exportedIn(at, heldBack)).sort();
  }

  /** The ids of the managed policies that the revision has in these namespaces. */
  async exportedIn(at: RevisionRef, namespaces: readonly string[]): Promise<string[]> {
    const rows = await this.db.policyVersion.findMany({
      where: { ...partOf(at), managed: true, namespace: { in: [...namespaces] } },
      select: { policy: true },
      orderBy: { policy: 'asc' },
    });
    return rows.map(({ policy }) => policy);
  }

  /** What turns the policies of revision `from` into those of `to`, which may be the earlier one. */
  async difference(to: RevisionRef, from: number): Promise<{ put: string[]; delete: string[] }> {
    const between = { gt: Math.min(from, to.revision), lte: Math.max(from, to.revision) };
    const rows = await this.db.policyVersion.findMany({
      where: { cluster: to.cluster, OR: [{ since: between }, { until: between }] },
    });
    const liveAt = (revision: number): Rows.PolicyVersion[] =>
      rows.filter(({ since, until }) => since <= revision && (until === null || until > revision));
    const put = liveAt(to.revision);
    const kept = new Set(put.map(({ policy }) => policy));
    return {
      put: put.map(({ manifest }) => manifest),
      delete: liveAt(from).flatMap(({ policy }) => (kept.has(policy) ? [] : policy)),
    };
  }
}

/** Nothing for a policy of Tierline's. */
export function ownerOfVersion({ owner }: Pick<Rows.PolicyVersion, 'owner'>): PolicyOwner | undefined {
  return (owner as PolicyOwner | null) ?? undefined;
}

/** The condition for a policy version to be part of a revision. */
export function partOf({ cluster, revision }: RevisionRef): Prisma.PolicyVersionWhereInput {
  return { cluster, since: { lte: revision }, OR: [{ until: null }, { until: { gt: revision } }] };
}

@Module({ providers: [Revisions, Placements], exports: [Revisions, Placements] })
export class RevisionsModule {}
