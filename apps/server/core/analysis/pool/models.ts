import { stateOfModel, type State } from '#analysis';
import type { TrafficBasis } from '#domain';
import { compile, type Edit, type Impact, type Model } from '#engine';
import {
  EMPTY_INVENTORY,
  type Inventory,
  type InventoryDifference,
  type Policy,
  policyId,
  withDifferences,
} from '#manifests';
import { NO_TRAFFIC, type TrafficSummary } from '#traffic';
import type { LivePolicy, LiveRef, LiveState } from '../../live/live-state.ts';
import type { InventoryBlob } from '../../revisions/inventories.ts';
import type { RevisionFacts, RevisionRef } from '../../revisions/revisions.ts';
import type { SeenTraffic, TrafficRef } from '../../traffic/stored.ts';
import { splitCriteriaAt, proposeAt } from '../checking.ts';
import type { ModelCache } from './model-cache.ts';
import type { Ask } from './protocol.ts';

export interface Compiled extends RevisionFacts {
  readonly model: Model;
  readonly state: State;
}

/** A revision with the live policies in place of the merged ones. */
export interface LiveModel extends LiveState {
  /** The revision's own where no policy differs. */
  readonly compiled: Compiled;
  /** From the merged policies to the live ones; absent where none differs. */
  readonly impact?: Impact;
}

export type ThreadCache = ModelCache<Compiled, LiveModel & { readonly position: number }>;

/** Gives a task the compiled model of any revision. */
export class Models {
  constructor(
    private readonly cache: ThreadCache,
    private readonly ask: Ask,
  ) {}

  async at({ cluster, revision, placement }: RevisionRef): Promise<Compiled> {
    const key = keyOf({ cluster, revision, placement });
    const cached = this.cache.get(key);
    if (cached) return cached;

    const facts = await this.ask('facts', { cluster, revision, placement });
    const nearest = [...this.cache.values()]
      .filter((held) => held.cluster === cluster)
      .sort((a, b) => Math.abs(a.revision - revision) - Math.abs(b.revision - revision));
    const sibling = nearest.find((held) => differOnlyInPolicies(held, facts));
    const model = await (sibling ? this.derive(sibling, facts) : this.compile(facts, nearest[0]));
    const compiled = { ...facts, model, state: stateOfModel(model) };
    // Nobody asks again where the pods ran a minute ago.
    for (const held of nearest) if (held.placement && held.placement < (placement ?? 0)) this.cache.drop(keyOf(held));
    this.cache.set(key, compiled);
    return compiled;
  }

  async live(merged: Compiled, ref: LiveRef): Promise<LiveModel> {
    const cached = this.cache.live.get(merged);
    if (cached?.position === ref.position) return cached;

    const state = await this.ask('live', ref);
    const live = { ...state, ...withPolicies(merged, state.differences), position: ref.position };
    this.cache.live.set(merged, live);
    return live;
  }

  /** That version of a cluster's traffic, or a later one. */
  async traffic(ref: TrafficRef | undefined): Promise<SeenTraffic | undefined> {
    if (!ref) return undefined;
    const key = `${ref.cluster} ${ref.era}`;
    const cached = this.cache.traffic.get(key);
    if (cached && cached.version >= ref.version) return cached;

    const { version, summary, evidence } = await this.ask('traffic', ref);
    const basis = evidence === null ? undefined : (JSON.parse(evidence) as TrafficBasis);
    const traffic = { version, summary: JSON.parse(summary) as TrafficSummary, basis };
    this.cache.traffic.set(key, traffic);
    return traffic;
  }

  async upload(id: number): Promise<TrafficSummary> {
    const text = await this.ask('upload', id);
    return text === undefined ? NO_TRAFFIC : (JSON.parse(text) as TrafficSummary);
  }

  async inventory(hash: string): Promise<Inventory> {
    const differences: InventoryDifference[] = [];
    let [base, blob] = [hash, await this.inventoryBlob(hash)];
    for (; 'base' in blob; blob = await this.inventoryBlob((base = blob.base))) differences.unshift(blob.difference);
    const inventory = withDifferences(blob, differences);
    this.cache.inventories.set(hash, inventory, base);
    return inventory;
  }

  async haveSamePolicies(one: RevisionRef, { cluster, revision }: RevisionRef): Promise<boolean> {
    const { put, delete: deleted } = await this.ask('difference', { cluster, revision }, one.revision);
    return put.length + deleted.length === 0;
  }

  async inventoryBlob(hash: string): Promise<InventoryBlob> {
    return this.cache.inventories.get(hash) ?? (JSON.parse(await this.ask('inventory', hash)) as InventoryBlob);
  }

  private async derive(from: Compiled, facts: RevisionFacts): Promise<Model> {
    const { after } = proposeAt(from.model, facts, await this.editFrom(from, facts));
    return after.fittedTo(splitCriteriaAt(after, facts));
  }

  private async compile(facts: RevisionFacts, neighbour: Compiled | undefined): Promise<Model> {
    const { inventory, profile, settings } = facts;
    const state = {
      inventory: inventory ? await this.inventory(inventory.hash) : EMPTY_INVENTORY,
      policies: await this.policies(facts, neighbour),
      profile,
      podCidrs: settings.podCidrs,
    };
    return compile(state, splitCriteriaAt(state, facts));
  }

  /** A neighbour's are not fetched again, and what has been worked out from each stays known. */
  private async policies({ cluster, revision }: RevisionRef, neighbour: Compiled | undefined): Promise<Policy[]> {
    if (!neighbour) return (await this.ask('manifests', { cluster, revision })).map(parsePolicy);
    const { put, delete: deleted } = await this.editFrom(neighbour, { cluster, revision });
    const gone = new Set([...deleted, ...put.map(policyId)]);
    return [...neighbour.model.policies.flatMap(({ id, manifest }) => (gone.has(id) ? [] : manifest)), ...put];
  }

  private async editFrom(from: RevisionRef, { cluster, revision }: RevisionRef): Promise<Required<Edit>> {
    const { put, delete: deleted } = await this.ask('difference', { cluster, revision }, from.revision);
    return { put: put.map(parsePolicy), delete: deleted };
  }
}

export function editOf(policies: readonly LivePolicy[]): Edit {
  return {
    put: policies.flatMap(({ manifest }) => (manifest === null ? [] : parsePolicy(manifest))),
    delete: policies.flatMap(({ policy, manifest }) => (manifest === null ? policy : [])),
  };
}

export function withPolicies(from: Compiled, policies: readonly LivePolicy[]): Pick<LiveModel, 'compiled' | 'impact'> {
  if (policies.length === 0) return { compiled: from };
  const impact = proposeAt(from.model, from, editOf(policies));
  const model = impact.after.fittedTo(splitCriteriaAt(impact.after, from));
  return { compiled: { ...from, model, state: stateOfModel(model) }, impact };
}

export function differOnlyInPolicies(one: RevisionFacts, other: RevisionFacts): boolean {
  return (
    one.cluster === other.cluster &&
    one.inventory?.hash === other.inventory?.hash &&
    one.profile === other.profile &&
    one.settings.podCidrs?.join() === other.settings.podCidrs?.join()
  );
}

function keyOf({ cluster, revision, placement = 0 }: RevisionRef): string {
  return `${cluster}@${revision}.${placement}`;
}

function parsePolicy(manifest: string): Policy {
  return JSON.parse(manifest) as Policy;
}
