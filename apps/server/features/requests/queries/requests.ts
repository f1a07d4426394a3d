import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { z } from 'zod';
import type { AccessRequest, AccessRequestQuery, Page } from '#contracts';
import { type Actor, scopeOf, seesNamespace } from '#domain';
import { Database } from '#event-store';
import type { Asker } from '../../../core/analysis/revision-queries.ts';
import { Revisions } from '../../../core/revisions/revisions.ts';
import { holding, QueryOf, readCursor, toPage } from '../../../core/api/index.ts';
import { requireVisible } from '../visibility.ts';
import { RequestViews } from './views.ts';

export class GetRequest extends QueryOf<{ caller: Actor; id: number }, AccessRequest> {}

@QueryHandler(GetRequest)
export class GetRequestHandler implements IQueryHandler<GetRequest> {
  constructor(
    private readonly db: Database,
    private readonly views: RequestViews,
  ) {}

  async execute({ caller, id }: GetRequest): Promise<AccessRequest> {
    const row = requireVisible(caller, id, await this.db.accessRequest.findUnique({ where: { id } }));
    return (await this.views.of({ caller, cluster: row.cluster }, [row]))[0]!;
  }
}

/** Newest first. */
export class ListRequests extends QueryOf<Asker & { query: AccessRequestQuery }, Page<AccessRequest>> {}

@QueryHandler(ListRequests)
export class ListRequestsHandler implements IQueryHandler<ListRequests> {
  constructor(
    private readonly db: Database,
    private readonly revisions: Revisions,
    private readonly views: RequestViews,
  ) {}

  async execute({ caller, cluster, query }: ListRequests): Promise<Page<AccessRequest>> {
    const { requestsAfter } = await this.revisions.existing(cluster);
    const scope = scopeOf(caller, cluster);
    const text = query.search && holding(query.search);
    const tenant =
      query.tenant && (await this.db.tenant.findUnique({ where: { cluster_name: { cluster, name: query.tenant } } }));
    const ofTenant = tenant ? tenant.namespaces.filter((it) => seesNamespace(scope, it)) : [];
    const rows = await this.db.accessRequest.findMany({
      where: {
        cluster,
        id: { gt: requestsAfter, lt: readCursor(query, z.int32()) },
        namespaces: scope.everything ? undefined : { hasSome: [...scope.namespaces] },
        AND: query.tenant ? { namespaces: { hasSome: ofTenant } } : undefined,
        OR: text ? [{ from: text }, { to: text }, { requester: text }, { reason: text }] : undefined,
      },
      orderBy: { id: 'desc' },
      take: query.limit + 1,
    });
    const page = toPage(rows, query, ({ id }) => id);
    return { ...page, items: await this.views.of({ caller, cluster }, page.items) };
  }
}
