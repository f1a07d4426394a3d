import type { Namespace, NamespaceQuery } from '#contracts';
import { seesNamespace } from '#domain';
import { containing, defineRevisionTask, slice, type Sliced } from '../../core/analysis/revision-task.ts';
import type { WithTenants } from '../../core/analysis/check-results.ts';

type Query = Sliced<NamespaceQuery & WithTenants>;

export default defineRevisionTask(import.meta.url, ({ model, view }, query: Query): Namespace[] => {
  const matches = containing(query.search);
  const wanted = query.names?.split(',');
  const found = view.inventory.namespaces
    .filter(({ name }) => matches(name) && name === (query.namespace ?? name) && (wanted?.includes(name) ?? true))
    .filter(({ name }) => !query.own || seesNamespace(view.scope, name));
  return slice(found, query).map(({ name, labels }) => {
    if (!seesNamespace(view.scope, name)) return { name };
    const tenant = query.tenants.find(({ namespaces }) => namespaces.includes(name))?.name;
    return { name, tenant, labels, workloads: model.topology.inNamespace(name).size };
  });
});
