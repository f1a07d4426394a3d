import type { CatalogueQuery, Service } from '#contracts';
import { containing, defineRevisionTask, slice, type Sliced } from '../../core/analysis/revision-task.ts';

export default defineRevisionTask(import.meta.url, ({ model, view }, query: Sliced<CatalogueQuery>): Service[] => {
  const matches = containing(query.search);
  const found = model.inventory.services.filter((service) => {
    const { namespace, name } = service;
    return (
      namespace === (query.namespace ?? namespace) && matches(`${namespace}/${name}`) && view.knowsService(service)
    );
  });
  return slice(found, query).map(({ namespace, name, ports }) => ({ id: `service:${namespace}/${name}`, ports }));
});
