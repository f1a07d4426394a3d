import { Injectable } from '@nestjs/common';
import type { AuditEntry, AuditFilter } from '#contracts';
import { type Actor, Refusal, scopeOf, seesCluster, unknownCluster } from '#domain';
import { Database, type Prisma, type Rows } from '#event-store';
import { EVENT_TYPES } from './summaries.ts';

const ROWS_AT_ONCE = 500;

@Injectable()
export class AuditTrail {
  constructor(private readonly db: Database) {}

  /**
   * The entries that the caller may read, newest first, from before a position. Stop reading once you have enough.
   * A mistyped cluster or type is refused, since an empty trail would say that nothing had happened.
   */
  async entries(caller: Actor, filter: AuditFilter, before?: number): Promise<AsyncIterable<AuditEntry>> {
    const { cluster, actor, change, type, since, until } = filter;
    if (cluster !== undefined) {
      const exists = seesCluster(caller, cluster) && (await this.db.cluster.count({ where: { name: cluster } })) > 0;
      if (!exists) throw unknownCluster(cluster);
    }
    const where: Prisma.AuditEntryWhereInput = {
      cluster,
      actor,
      change,
      type: type ? { in: type.split(',').map(knownType) } : undefined,
      at: { gte: since && new Date(since), lt: until && new Date(until) },
      ...concerning(caller),
    };
    return this.read(caller, where, before);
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

function concerning({ role, memberships }: Actor): Prisma.AuditEntryWhereInput {
  if (role !== 'member') return {};
  return {
    OR: memberships.map(({ cluster, tenant, namespaces }) => ({
      cluster,
      OR: [{ tenant }, { namespaces: { hasSome: [...namespaces] } }],
    })),
  };
}

/** The title of a change that also edits another's policies may speak of those. */
function isWhollyOwn(caller: Actor, { cluster, namespaces }: Rows.AuditEntry): boolean {
  const scope = scopeOf(caller, cluster ?? '');
  return scope.everything || namespaces.every((namespace) => scope.namespaces.has(namespace));
}

function entryOf({ position, at, actor, type, cluster, change, revision, summary }: Rows.AuditEntry): AuditEntry {
  const about = { cluster: cluster ?? undefined, change: change ?? undefined, revision: revision ?? undefined };
  return { position, at: at.toISOString(), actor, type, ...about, summary };
}
