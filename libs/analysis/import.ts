import { InputError, type Inventory, type Manifests, type Policy } from '#manifests';
import { requireMeaning } from './state.ts';

export interface Import {
  readonly inventory: Inventory;
  readonly adopt?: Policy[];
}

/** What an import sends to the server, whether the command line or an upload brought the manifests from `source`. */
export function importOf(manifests: Manifests, source: string, adopt = false): Import {
  const { inventory, policies } = adopt ? requireMeaning(manifests) : manifests;
  if (inventory.namespaces.length === 0 && !(adopt && policies.length > 0)) {
    const message = 'The input has no namespaces or workloads, so nothing was imported.';
    throw new InputError([{ file: source, message, remedy: 'Give a dump of the cluster.' }]);
  }
  return { inventory, adopt: adopt ? [...policies] : undefined };
}
