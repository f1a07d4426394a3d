import type { Namespace } from '#manifests';
import type { CheckInput } from './check.ts';
import { isSystemNamespace } from './settings.ts';

export function tenantNamespacesOf({ model, settings, tenantNamespaces }: CheckInput): Namespace[] {
  const owned = tenantNamespaces && new Set(tenantNamespaces);
  return model.inventory.namespaces.filter((namespace) =>
    owned ? owned.has(namespace.name) : !isSystemNamespace(namespace, model.profile, settings),
  );
}
