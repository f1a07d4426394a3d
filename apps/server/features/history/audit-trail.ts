import { Injectable } from '@nestjs/common';
import type { AuditEntry, AuditFacets, AuditFilter } from '#contracts';
import { type Actor, Refusal, scopeOf, seesCluster, unknownCluster } from '#domain';
import { Database, type Prisma, type Rows } from '#event-store';
import { byName } from '#wording';
import { EVENT_TYPES } from './summaries.ts';

const ROWS_AT_ONCE = 500;

@Injectable()
export class AuditTrail {
  constructor(private readonly db: Database) {}

  /** The entries that the caller may read, newest first, from before a position. Stop reading once you have enough. */
  async entries(caller: Actor, filter: AuditFilter, before?: number): Promise<AsyncIterable<AuditEntry>> {
    return this.read(caller, await this.matching(caller, filter), before);
  }

  async facets(caller: Actor, filter: AuditFilter): Promise<AuditFacets> {
    const where = await this.matching(caller, filter);
    const groups = await this.db.auditEntry.groupBy({ by: ['actor', 'type', 'cluster', 'namespaces'], where });
    const own = groups.filter(({ cluster, namespaces }) =>
      isWhollyOwn(caller, { cluster, namespaces: namespaces ?? [] }),
    );
    const distinct = (field: 'actor' | 'type'): string[] => [...new Set(own.map((it) => it[field]))].sort(byName);
    return { actors: distinct('actor'), types: distinct('type') };
  }

  /** A mistyped cluster or type is refused, since an empty trail would say that nothing had happened. */
  private async matching(caller: Actor, filter: AuditFilter): Promise<Prisma.AuditEntryWhereInput> {
    const { cluster, actor, change, type, since, until } = filter;
    if (cluster !== undefined) {
      const exists = seesCluster(caller, cluster) && (await this.db.cluster.count({ where: { name: cluster } })) > 0;
      if (!exists) throw unknownCluster(cluster);
    }
    return {
      cluster,
      actor,
      change,
      type: type ? { in: type.split(',').map(knownType) } : undefined,
      at: { gte: since && new Date(since), lt: until && new Date(until) },
      ...concerning(caller),
    };
  }

  private async *read(caller: Actor, where: Prisma.AuditEntryWhereInput, before?: number): AsyncGenerator<AuditEntry> {
    for (let last = before; ;) {
      const rows = await this.db.auditEntry.findMany({
        where: { ...where, position: { lt: last } },
        orderBy: { position: 'desc' },
        take: ROWS_AT_ONCE,
      });
      yield* rows.filter((row) => isWhollyOwn(caller, row)).map(entryOf);
      if (rows.length < ROWS_AT_ONCE) return;
      last = rows.at(-1)!.position;
    }
  }
}

function knownType(text: string): string {
  const type = text.trim();
  if (EVENT_TYPES.includes(type)) return type;
  const remedy = `The types are ${EVENT_TYPES.join(', ')}.`;
  throw new Refusal('invalid', 'unknown-event-type', `There is no event type "${type}".`, remedy);
}

function concerning({ role, clusters, memberships }: Actor): Prisma.AuditEntryWhereInput {
  if (clusters) return { OR: clusters.map((cluster) => ({ cluster })) };
  if (role !== 'member') return {};
  return {
    OR: memberships.map(({ cluster, tenant, namespaces }) => ({
      cluster,
      OR: [{ tenant }, { namespaces: { hasSome: [...namespaces] } }],
    })),
  };
}

/** The title of a change that also edits another's policies may speak of those. */
function isWhollyOwn(caller: Actor, { cluster, namespaces }: Pick<Rows.AuditEntry, 'cluster' | 'namespaces'>): boolean {
  const scope = scopeOf(caller, cluster ?? '');
  return scope.everything || namespaces.every((namespace) => scope.namespaces.has(namespace));
}

function entryOf({ position, at, actor, type, cluster, change, revision, summary }: Rows.AuditEntry): AuditEntry {
  const about = { cluster: cluster ?? undefined, change: change ?? undefined, revision: revision ?? undefined };
  return { position, at: at.toISOString(), actor, type, ...about, summary };
}
