import { type IQueryHandler, QueryHandler } from '@nestjs/cqrs';
import { z } from 'zod';
import type { Page, Promotion, PromotionQuery } from '#contracts';
import { type Actor, scopeOf, unknownCluster } from '#domain';
import { Database, type Rows } from '#event-store';
import { QueryOf, readCursor, toPage } from '../../../core/api/index.ts';
import { travellerIn } from '../promotions.projection.ts';
import { Survey } from '../survey.ts';
import { clustersSeenBy } from './clusters.ts';
import { promotionView } from './view.ts';

/** Newest first. */
export class ListPromotions extends QueryOf<{ caller: Actor; query: PromotionQuery }, Page<Promotion>> {}

@QueryHandler(ListPromotions)
export class ListPromotionsHandler implements IQueryHandler<ListPromotions> {
  constructor(
    private readonly db: Database,
    private readonly survey: Survey,
  ) {}

  async execute({ caller, query }: ListPromotions): Promise<Page<Promotion>> {
    const seen = await clustersSeenBy(this.db, caller);
    if (query.cluster !== undefined && !seen.includes(query.cluster)) throw unknownCluster(query.cluster);
    const clusters = query.cluster === undefined ? seen : [query.cluster];

    // The query cannot tell all that a view hides, and a short page or a cursor must not tell of what it does.
    const found: { id: number; view: Promotion }[] = [];
    let before = readCursor(query, z.int32());
    while (found.length <= query.limit) {
      const rows = await this.candidates(caller, clusters, query, before);
      for (const promotion of await this.survey.of(rows.map(travellerIn), caller)) {
        const view = promotionView(caller, promotion);
        if (view && (query.status ?? view.status) === view.status) found.push({ id: promotion.id, view });
      }
      if (rows.length <= query.limit) break;
      before = rows.at(-1)!.id;
    }
    const page = toPage(found, query, ({ id }) => id);
    return { ...page, items: page.items.map(({ view }) => view) };
  }

  /** Those with a change that the caller is party to, and that matches. */
  private candidates(
    caller: Actor,
    clusters: readonly string[],
    { status, search = '', limit }: PromotionQuery,
    before = 2 ** 31 - 1,
  ): Promise<Rows.Promotion[]> {
    const scopes = clusters.map((cluster) => ({ cluster, scope: scopeOf(caller, cluster) }));
    const whole = scopes.flatMap(({ cluster, scope }) => (scope.everything ? cluster : []));
    const own = scopes.flatMap(({ cluster, scope }) =>
      scope.everything ? [] : [...scope.namespaces].map((namespace) => `${cluster}/${namespace}`),
    );
    const text = search.toLowerCase();
    return this.db.lookUp<Rows.Promotion>`
      SELECT * FROM promotions
      WHERE id < ${before} AND ${status ?? ''} IN ('', status) AND EXISTS (
        SELECT FROM changes LEFT JOIN unnest(namespaces) AS namespace ON true
        WHERE changes.id = ANY(promotions.changes) AND (cluster = ANY(${whole}) OR cluster || '/' || namespace = ANY(${own}))
          AND (strpos(lower(title), ${text}) > 0 OR strpos(namespace, ${text}) > 0 OR changes.id::text = ltrim(${text}, '#')))
      ORDER BY id DESC LIMIT ${limit + 1}`;
  }
}
