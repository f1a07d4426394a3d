import type { CatalogueQuery, Endpoint } from '#contracts';
import { ascending, groupBy, matrixEndpoint } from '#engine';
import { containing, defineRevisionTask, slice, type Sliced } from '../../core/analysis/revision-task.ts';

export default defineRevisionTask(import.meta.url, ({ model, view }, query: Sliced<CatalogueQuery>): Endpoint[] => {
  const { workloads, nodes } = model.topology;
  const candidates = query.namespace
    ? workloads.filter((it) => it.namespace === query.namespace)
    : [...workloads, ...nodes];
  const byName = groupBy(
    candidates.filter(({ index }) => view.known.has(index)),
    (endpoint) => view.nameOf(endpoint),
  );
  // By the names that are shown: the model's order would tell which workloads are listed pod by pod.
  const isNode = (id: string): number => Number(byName.get(id)![0].type === 'node');
  const names = [...byName.keys()].sort((a, b) => isNode(a) - isNode(b) || ascending(a, b));
  return slice(names.filter(containing(query.search)), query).map((id) => {
    const [endpoint] = byName.get(id)!;
    if (!view.own.has(endpoint.index)) return { id, kind: endpoint.type === 'node' ? 'Node' : 'Workload', pods: [] };
    return {
      ...matrixEndpoint(endpoint),
      labels: endpoint.labels,
      ports: endpoint.type === 'node' ? [] : endpoint.ports,
    };
  });
});
