import type { MatrixPage, MatrixQuery } from '#contracts';
import { Bitset, byNamespace, connectionOf, type Connections, type Cursor, groupOf } from '#engine';
import { defineRevisionTask } from '../../core/analysis/revision-task.ts';
import { filtered } from './connections.ts';

type Part = Pick<MatrixPage, 'items'> & { readonly next?: Cursor };

export default defineRevisionTask(import.meta.url, ({ view }, query: MatrixQuery & { start?: Cursor }): Part => {
  const connections = filtered(view, query);
  if (query.by === 'namespace') return rolledUp(connections, query.limit, query.start);
  const { links, next } = connections.page(query.limit, query.start);
  return { items: links.map(connectionOf), next };
});

/** A section is a destination namespace, known by its first endpoint, so that a page never redoes those before it. */
function rolledUp(connections: Connections, limit: number, start: Cursor = { section: 0, skip: 0 }): Part {
  const rest = connections.topology.endpoints.filter(({ index }) => index >= start.section);
  const items: MatrixPage['items'] = [];
  let [group, position] = [rest[0] && groupOf(rest[0]), 0];
  let skip = start.skip;
  for (const row of byNamespace(connections.filter({ to: Bitset.of(rest.map(({ index }) => index)) }))) {
    if (row.to !== group) [group, position, skip] = [row.to, 0, 0];
    if (items.length === limit) {
      return { items, next: { section: rest.find((endpoint) => groupOf(endpoint) === row.to)!.index, skip: position } };
    }
    if (position++ >= skip) items.push(row);
  }
  return { items };
}
