import type { CatalogueQuery, Service } from '#contracts';
import { containing, defineReading, slice, type Sliced } from '../reading/define.ts';

export default defineReading(import.meta.url, ({ model, view }, query: Sliced<CatalogueQuery>): Service[] => {
  const matches = containing(query.search);
  const found = model.inventory.services.filter((service) => {
    const { namespace, name } = service;
    return (
      namespace === (query.namespace ?? namespace) && matches(`${namespace}/${name}`) && view.knowsService(service)
    );
  });
  return slice(found, query).map(({ namespace, name, ports }) => ({ id: `service:${namespace}/${name}`, ports }));
});
