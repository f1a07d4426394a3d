import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Caveated } from '#analysis';
import type { AtRevisionOrLive, Page, PageQuery } from '#contracts';
import { type Actor, Refusal, scopeOf, tenancy, type Tenant } from '#domain';
import { EventStore } from '#event-store';
import type { Viewer } from '../access/model-view.ts';
import type { LiveRef } from '../live/live-state.ts';
import { liveAt, LiveStates } from '../live/live-states.ts';
import { type RevisionRef, Revisions } from '../revisions/revisions.ts';
import { fromRequest, identityOf, readCursor, toPage } from '../api/index.ts';
import { Projector } from '../../platform/index.ts';
import { Analysis, type Lane, type Scheduling } from './analysis.ts';
import type { RevisionTask, Sliced } from './revision-task.ts';

/** Who asks, and about which cluster. */
export interface Asker {
  readonly caller: Actor;
  readonly cluster: string;
}

/** The `Asker` of a route under `/clusters/:cluster`. */
export const AskedBy = fromRequest((request): Asker => ({
  caller: identityOf(request).actor,
  cluster: (request.params as Pick<Asker, 'cluster'>).cluster,
}));

/** All members of a tenant share a turn, so that a large team gets no more than a small one. */
export function schedulingOf(lane: Lane, { caller, cluster }: Asker): Scheduling {
  const scope = scopeOf(caller, cluster);
  return { lane, cluster, turn: scope.everything ? `user ${caller.user}` : `${cluster}/${scope.tenants.join()}` };
}

export type Ownership = readonly Tenant[];

/** What a cursor keeps: a revision, its placement or 0, and for an answer about the live policies their position. */
export const Pin = z.object({ revision: z.int32().min(1), placement: z.int32().min(0), live: z.int32().optional() });
export type Pin = z.infer<typeof Pin>;

/** Puts a caller's question to an analysis thread. */
@Injectable()
export class RevisionQueries {
  private readonly heads = new LRUCache<string, Kept<RevisionRef>>({ max: 1000 });
  private readonly offers = new LRUCache<string, Kept<string>>({ max: 1000 });
  // An agent falls silent without an event, so these also age.
  private readonly liveRefs = new LRUCache<string, Kept<LiveRef | undefined>>({ max: 1000, ttl: 1000 });

  constructor(
    private readonly store: EventStore,
    private readonly revisions: Revisions,
    private readonly projector: Projector,
    private readonly analysis: Analysis,
    private readonly liveStates: LiveStates,
  ) {}

  async ask<Query extends AtRevisionOrLive, Answer>(
    lane: Lane,
    task: RevisionTask<Query, Answer>,
    asker: Asker,
    query: Query,
    pin?: Pin,
  ): Promise<Answer> {
    const { cluster } = asker;
    const at = pin
      ? { cluster, revision: pin.revision, placement: pin.placement || undefined }
      : await this.resolve(lane, cluster, query.revision);
    const viewer = await this.viewer(asker);
    const live = task.knowsLive && liveAt(at, await this.liveRef(lane, cluster), query.live);
    return this.analysis.run(task, { at, viewer, query, live }, schedulingOf(lane, asker));
  }

  /**
   * What a cursor keeps, so that no merge or restart between two pages mixes their answers. The live policies cannot be asked
   * about once they have moved on, so then the next page is refused.
   */
  async pin(cluster: string, query: AtRevisionOrLive, earlier?: Pin): Promise<Pin> {
    const at = await this.revisions.resolve(cluster, earlier?.revision ?? query.revision);
    const pin = { revision: at.revision, placement: (earlier ?? (await this.revisions.placed(at))).placement ?? 0 };
    const live = query.live && (await this.liveStates.ref(cluster));
    if (!live) return pin;
    if (live.position === (earlier?.live ?? live.position)) return { ...pin, live: live.position };
    throw new Refusal('conflict', 'live-moved', 'The live policies changed between two pages.', 'Ask again.');
  }

  async list<Query extends AtRevisionOrLive & PageQuery, Item>(
    lane: Lane,
    task: RevisionTask<Sliced<Query>, Item[] | Caveated<{ items: Item[] }>>,
    asker: Asker,
    query: Query,
  ): Promise<Caveated<Page<Item>>> {
    const [earlier, offset = 0] = readCursor(query, z.tuple([Pin, z.int32().min(0)])) ?? [];
    const pin = await this.pin(asker.cluster, query, earlier);
    const answer = await this.ask(lane, task, asker, { ...query, offset }, pin);
    const { items, ...rest } = Array.isArray(answer) ? { items: answer } : answer;
    return { ...toPage(items, query, () => [pin, offset + query.limit]), ...rest };
  }

  /** Uses today's tenants for every revision: a team that gives up a namespace gives up its history too. */
  private async ownership(cluster: string): Promise<Ownership> {
    return (await this.store.load(tenancy, cluster)).toSorted((a, b) => (a.name < b.name ? -1 : 1));
  }

  async withTenants<Query>({ cluster }: Asker, query: Query): Promise<Query & { tenants: Ownership }> {
    return { ...query, tenants: await this.ownership(cluster) };
  }

  /** A trace takes less time than a query, so the quick lane asks the database only after the read tables have moved. */
  private async resolve(lane: Lane, cluster: string, revision: number | undefined): Promise<RevisionRef> {
    const head = lane === 'quick' && (await this.kept(this.heads, cluster, () => this.revisions.resolve(cluster)));
    if (!head || (revision ?? 0) > head.revision)
      return this.revisions.placed(await this.revisions.resolve(cluster, revision));
    const at = { cluster, revision: revision ?? head.revision };
    // Only an agent moves pods without a revision.
    return (await this.liveRef(lane, cluster)) ? this.revisions.placed(at) : at;
  }

  private liveRef(lane: Lane, cluster: string): Promise<LiveRef | undefined> {
    const read = (): Promise<LiveRef | undefined> => this.liveStates.ref(cluster);
    return lane === 'quick' ? this.kept(this.liveRefs, cluster, read) : read();
  }

  private async viewer({ caller, cluster }: Asker): Promise<Viewer> {
    const scope = scopeOf(caller, cluster);
    if (scope.everything) return { scope, offered: '' };
    const list = async (): Promise<string> => (await this.ownership(cluster)).flatMap((it) => it.namespaces).join(' ');
    return { scope, offered: await this.kept(this.offers, cluster, list) };
  }

  private async kept<Value>(
    cache: LRUCache<string, Kept<Value>>,
    key: string,
    read: () => Promise<Value>,
  ): Promise<Value> {
    const position = this.projector.reached;
    const known = cache.get(key);
    if (known?.position === position) return known.value;
    const value = await read();
    cache.set(key, { position, value });
    return value;
  }
}

interface Kept<Value> {
  readonly position: number;
  readonly value: Value;
}
