import { connectionsOf } from '#analysis';
import type { PeerPage, PeerQuery } from '#contracts';
import { byNamespace, NODES, OUTSIDE } from '#engine';
import { byName } from '#wording';
import { defineLiveTask } from '../../core/analysis/live-task.ts';
import { containing, slice, type Sliced } from '../../core/analysis/revision-task.ts';

export default defineLiveTask(import.meta.url, ({ state, view, live }, query: Sliced<PeerQuery>): PeerPage => {
  const { endpoint, direction, search } = query;
  const [own, other] = direction === 'ingress' ? (['to', 'from'] as const) : (['from', 'to'] as const);
  const filter = { [own]: [endpoint] };
  const all = [...byNamespace(connectionsOf(state, filter, view))];
  const first = [OUTSIDE, endpoint.split('/', 1)[0], NODES].toReversed();
  const matches = containing(search);
  const found = all
    .filter((it) => matches(it[other]))
    .sort((a, b) => first.indexOf(b[other]) - first.indexOf(a[other]) || byName(a[other], b[other]));
  const namespaces = all.filter((it) => it[other] !== OUTSIDE && it[other] !== NODES);
  const workloads = namespaces.reduce((sum, { pairs }) => sum + pairs, 0);
  return live.caveated({ items: slice(found, query), total: { namespaces: namespaces.length, workloads } }, filter);
});
