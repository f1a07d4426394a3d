import type { CatalogueQuery, Service } from '#contracts';
import { containing, defineRevisionTask, slice, type Sliced } from '../../core/analysis/revision-task.ts';

export default defineRevisionTask(import.meta.url, ({ view }, query: Sliced<CatalogueQuery>): Service[] => {
  const matches = containing(query.search);
  const found = view.inventory.services.filter(
    ({ namespace, name }) => namespace === (query.namespace ?? namespace) && matches(`${namespace}/${name}`),
  );
  return slice(found, query).map(({ namespace, name, ports }) => ({ id: `service:${namespace}/${name}`, ports }));
});
