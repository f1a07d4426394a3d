import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { ABSENT, holdBack, type NamespaceEvidence, type StoredInventory } from '#domain';
import { Database, EventStore } from '#event-store';
import { parsePolicyId } from '#manifests';
import { Analysis } from '../../core/analysis/analysis.ts';
import { decideOnCluster } from '../../core/clusters/log.ts';
import { Contacts } from '../../core/live/contacts.ts';
import { partOf, type RevisionFacts, Revisions } from '../../core/revisions/revisions.ts';
import { Projector, SYSTEM } from '../../platform/index.ts';
import namespacesTask from './namespaces.task.ts';

/** Keeps the policies of namespaces that do not exist out of the export, where they would fail the whole apply. */
@Injectable()
export class AbsentNamespaces {
  private readonly listed = new LRUCache<string, ReadonlySet<string>>({ max: 100 });

  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly projector: Projector,
    private readonly revisions: Revisions,
    private readonly analysis: Analysis,
    private readonly contacts: Contacts,
  ) {}

  /** Makes a revision if there are others to hold back than before. */
  async review(cluster: string): Promise<void> {
    const head = await this.revisions.facts(await this.revisions.resolve(cluster));
    if (!head.inventory?.listsAllNamespaces && head.heldBack.length === 0) return;
    const evidence = await this.evidence(head, head.inventory!);
    if (evidence.unlisted.length + head.heldBack.length === 0) return;
    // A revision that has come meanwhile gets a review of its own.
    const { position } = await this.store.execute(SYSTEM, (work) =>
      decideOnCluster(work, cluster, (state) => (state.shapedAt === head.shapedAt ? holdBack(state, evidence) : [])),
    );
    await this.projector.caughtUp(position);
  }

  private async evidence(head: RevisionFacts, inventory: StoredInventory): Promise<NamespaceEvidence> {
    const { cluster, revision } = head;
    const listed = await this.namespacesOf(cluster, inventory);
    const used = await this.db.policyVersion.groupBy({ by: ['namespace'], where: { ...partOf(head), managed: true } });
    const names = used.flatMap(({ namespace }) => (namespace === null || listed.has(namespace) ? [] : namespace));
    const inUnlisted = { cluster, namespace: { in: names } };
    const firsts = await this.db.policyVersion.groupBy({ by: ['namespace'], where: inUnlisted, _min: { since: true } });

    const listing = await this.db.revision.findFirstOrThrow({
      where: { cluster, number: { lte: revision }, cause: { in: ['inventory', 'adopted'] } },
      orderBy: { number: 'desc' },
      select: { number: true, at: true },
    });
    const agent = await this.contacts.status(cluster, { everything: true });
    const isCurrent = agent.state === 'live';
    // What an agent saw before a later import counts no more.
    const agentCounts = isCurrent || (agent.seenAt !== undefined && new Date(agent.seenAt) >= listing.at);
    const inNames = [
      { namespace: { in: names } },
      { policy: { in: names.map((it) => `EgressFirewall/${it}/default`) } },
    ];
    const where = { cluster, OR: inNames, live: { not: ABSENT } };
    const seen = agentCounts ? await this.db.livePolicy.findMany({ where, select: { policy: true } }) : [];
    const inhabited = new Set(seen.map(({ policy }) => parsePolicyId(policy)?.namespace));
    return {
      unlisted: firsts.map(({ namespace, _min }) => ({
        name: namespace!,
        since: _min.since!,
        hasLivePolicy: inhabited.has(namespace!),
      })),
      listsAllNamespaces: inventory.listsAllNamespaces === true,
      listedAt: listing.number,
      isCurrent,
    };
  }

  private async namespacesOf(cluster: string, { hash, shape = hash }: StoredInventory): Promise<ReadonlySet<string>> {
    const names =
      this.listed.get(shape) ??
      new Set(await this.analysis.run(namespacesTask, hash, { lane: 'sync', turn: `export/${cluster}` }));
    this.listed.set(shape, names);
    return names;
  }
}
