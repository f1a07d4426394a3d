import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { z } from 'zod';
import type { Grant, GrantDetails, GrantQuery, Page } from '#contracts';
import { type Actor, type GrantEvent, grants, type GrantState, scopeOf, seesNamespace, SYSTEM_USER } from '#domain';
import { Database, EventStore, type Prisma, type Recorded } from '#event-store';
import { isAsked } from '../../../core/access/involvement.ts';
import type { Asker } from '../../../core/analysis/revision-queries.ts';
import { containing } from '../../../core/analysis/revision-task.ts';
import { QueryOf, readCursor, toPage } from '../../../core/api/index.ts';
import { grantIn, unknownGrant } from '../../../core/grants/log.ts';
import { Revisions } from '../../../core/revisions/revisions.ts';
import { Endings } from '../endings.ts';
import { requireVisible } from '../visibility.ts';
import { GrantViews } from './views.ts';

export class GetGrant extends QueryOf<{ caller: Actor; id: number }, GrantDetails> {}

@QueryHandler(GetGrant)
export class GetGrantHandler implements IQueryHandler<GetGrant> {
  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly revisions: Revisions,
    private readonly views: GrantViews,
    private readonly endings: Endings,
  ) {}

  async execute({ caller, id }: GetGrant): Promise<GrantDetails> {
    const row = await this.db.grant.findUnique({ where: { id } });
    if (!row) throw unknownGrant(id);
    const grant = requireVisible(caller, grantIn(row));
    const { cluster } = grant;
    const { deletedAt, requestsAfter } = await this.revisions.onRecord(cluster);
    const isOver = grant.ended ?? deletedAt ?? id <= requestsAfter;
    return {
      ...(await this.views.of({ caller, cluster }, [row]))[0]!,
      ending: isOver ? undefined : await this.endings.preview(grant, scopeOf(caller, cluster)),
      history: (await this.store.readStream<GrantEvent>(grants, String(id))).map(stepOf),
    };
  }
}

function stepOf({ event, actor, at }: Recorded<GrantEvent>): GrantDetails['history'][number] {
  const when = { by: actor, at: at.toISOString() };
  switch (event.type) {
    case 'GrantMade': {
      const { approvers, grantedAt, until, change, comment: text } = event;
      return { kind: 'granted', by: approvers.join(', ') || actor, at: grantedAt, until, change, text };
    }
    case 'GrantCarried':
      return { kind: 'carried', ...when, change: event.carriedBy };
    case 'GrantInherited':
      return { kind: 'inherited', ...when, by: SYSTEM_USER };
    case 'GrantExtensionAsked':
      return { kind: 'extension-asked', ...when, until: event.until, text: event.text };
    case 'GrantExtensionApproved':
      return { kind: 'extension-approved', ...when, text: event.text };
    case 'GrantExtensionClosed':
      return { kind: `extension-${event.outcome}`, ...when, text: event.text };
    case 'GrantExtended':
      return { kind: 'extended', ...when, until: event.until };
    case 'GrantEndingSoon':
      return { kind: 'reminded', ...when, until: event.until };
    case 'GrantEndFailed':
      return { kind: 'end-failed', ...when };
    case 'GrantEnded':
      return { kind: event.cause, ...when, by: event.by, change: event.removedBy, text: event.text };
  }
}

/** Newest first. */
export class ListGrants extends QueryOf<Asker & { query: GrantQuery }, Page<Grant>> {}

@QueryHandler(ListGrants)
export class ListGrantsHandler implements IQueryHandler<ListGrants> {
  constructor(
    private readonly db: Database,
    private readonly revisions: Revisions,
    private readonly views: GrantViews,
  ) {}

  async execute({ caller, cluster, query }: ListGrants): Promise<Page<Grant>> {
    const { requestsAfter } = await this.revisions.existing(cluster);
    const { ended, soon, tenant, namespace, search } = query;
    const scope = scopeOf(caller, cluster);
    const owner =
      tenant === undefined
        ? undefined
        : await this.db.tenant.findUnique({ where: { cluster_name: { cluster, name: tenant } } });
    const filters = [
      owner === null ? [] : owner?.namespaces.filter((it) => seesNamespace(scope, it)),
      namespace === undefined ? undefined : [namespace],
    ];
    const rows = await this.db.grant.findMany({
      where: {
        cluster,
        id: { gt: requestsAfter, lt: readCursor(query, z.int32()) },
        ...(ended !== undefined && { endedAt: ended ? { not: null } : null }),
        pressing: soon,
        AND: [
          await this.involving(caller, cluster),
          ...filters.flatMap((hasSome) => (hasSome ? { namespaces: { hasSome } } : [])),
        ],
      },
      orderBy: { id: 'desc' },
      // What is searched is inside each grant's state, beside much that a tenant may not know.
      take: search ? undefined : query.limit + 1,
    });
    const page = toPage(search ? rows.filter((row) => mentions(grantIn(row), search)) : rows, query, ({ id }) => id);
    return { ...page, items: await this.views.of({ caller, cluster }, page.items) };
  }

  /** Their own grants, and those whose extension waits for them. A grant is pressing while an extension waits. */
  private async involving(caller: Actor, cluster: string): Promise<Prisma.GrantWhereInput> {
    const scope = scopeOf(caller, cluster);
    if (scope.everything) return {};
    const pressing = (await this.db.grant.findMany({ where: { cluster, pressing: true } })).map(grantIn);
    const asking = pressing.filter(({ extension }) => isAsked(caller, cluster, extension?.ruled ?? []));
    return { OR: [{ namespaces: { hasSome: [...scope.namespaces] } }, { id: { in: asking.map(({ id }) => id) } }] };
  }
}

function mentions({ title, flow, holder, approvers }: GrantState, search: string): boolean {
  return [title, flow?.from, flow?.to, holder, ...approvers].some((text = '') => containing(search)(text));
}
