import { isDeepStrictEqual } from 'node:util';
import { Refusal, unknownCluster } from '../refusal.ts';
import { followNamespaces, type NamespaceNames } from './lapses.ts';
import type { SettingsPatch } from './settings.ts';
import { DEFAULT_SETTINGS, patched } from './settings.ts';
import type {
  ClusterEvent,
  ClusterState,
  OthersEdits,
  SerialNumbers,
  StatedGuarantee,
  StoredInventory,
} from './state.ts';
import { guaranteesOfTenant, isNamed, numbered } from './state.ts';

/** For the cluster, and again for each tenant. Every change is proved against all of them. */
const MAX_GUARANTEES = 100;

export interface NewInventory {
  readonly inventory: StoredInventory;
  readonly namespaces: NamespaceNames;
}

/** Under a deleted cluster's name it starts empty, but numbers its revisions on, so that no number has two meanings. */
export function createCluster(existing: ClusterState | undefined, name: string, patch: SettingsPatch): ClusterEvent[] {
  if (existing && !existing.deleted) {
    const remedy = 'Choose another name, or change its settings with `tierline cluster set`.';
    throw new Refusal('conflict', 'cluster-exists', `There is already a cluster named ${name}.`, remedy);
  }
  const [revision, settings] = [(existing?.revision ?? 0) + 1, patched(DEFAULT_SETTINGS, patch)];
  return [{ type: 'ClusterCreated', cluster: name, revision, settings, after: existing?.deleted }];
}

export function deleteCluster(cluster: ClusterState, last: SerialNumbers): ClusterEvent[] {
  return numbered(cluster, [{ type: 'ClusterDeleted', last }]);
}

export function restoreCluster(cluster: ClusterState | undefined, name: string): ClusterEvent[] {
  if (!cluster) throw unknownCluster(name);
  if (!cluster.deleted) {
    const remedy = 'A deleted cluster can be restored only until its name is used again.';
    throw new Refusal('conflict', 'not-deleted', `Cluster ${name} is not deleted.`, remedy);
  }
  return numbered(cluster, [{ type: 'ClusterRestored', settings: cluster.settings }]);
}

export function updateSettings(cluster: ClusterState, patch: SettingsPatch): ClusterEvent[] {
  const settings = patched(cluster.settings, patch);
  return isDeepStrictEqual(settings, cluster.settings)
    ? []
    : numbered(cluster, [{ type: 'SettingsUpdated', settings }]);
}

export function putGuarantee(cluster: ClusterState, { tenant, guarantee }: StatedGuarantee): ClusterEvent[] {
  const existing = cluster.guarantees.find((stated) => isNamed(stated, tenant, guarantee.name));
  if (isDeepStrictEqual(existing?.guarantee, guarantee)) return [];
  // Those that have lapsed count, since they can come back.
  const others = allGuarantees(cluster).filter((it) => it.tenant === tenant && it.guarantee.name !== guarantee.name);
  if (others.length >= MAX_GUARANTEES) {
    const happened = `${tenant ? `Tenant ${tenant}` : 'The cluster'} already has ${MAX_GUARANTEES} guarantees, the limit.`;
    throw new Refusal('conflict', 'too-many-guarantees', happened, 'Remove one, or join two with a wider selector.');
  }
  return numbered(cluster, [{ type: 'GuaranteePut', tenant, guarantee }]);
}

export function removeGuarantee(cluster: ClusterState, name: string, tenant?: string): ClusterEvent[] {
  if (!allGuarantees(cluster).some((stated) => isNamed(stated, tenant, name))) {
    throw new Refusal('not-found', 'unknown-guarantee', `There is no guarantee named ${name}.`, 'Check the name.');
  }
  return numbered(cluster, [{ type: 'GuaranteeRemoved', tenant, name }]);
}

export function renameGuarantees(cluster: ClusterState, from: string, tenant: string): ClusterEvent[] {
  const moves = from !== tenant && guaranteesOfTenant(cluster, from).length > 0;
  return numbered(cluster, moves ? [{ type: 'GuaranteesRenamed', from, tenant }] : []);
}

/** The guarantees move first, so that the inventory's revision is assessed with those that it brings back. */
export function replaceInventory(cluster: ClusterState, { inventory, namespaces }: NewInventory): ClusterEvent[] {
  if (inventory.hash === cluster.inventory) return [];
  return numbered(cluster, [...followNamespaces(cluster, namespaces), { type: 'InventoryReplaced', inventory }]);
}

/** Puts where the pods now run on record, unless the inventory that they moved in has been replaced. */
export function recordPlacement(cluster: ClusterState, movedIn: string, inventory: StoredInventory): ClusterEvent[] {
  return cluster.inventory === movedIn ? numbered(cluster, [{ type: 'InventoryReplaced', inventory }]) : [];
}

/** Others' policies are facts of the cluster, like its inventory: nobody reviews them, and they are never exported. */
export function modelOperatorPolicies(cluster: ClusterState, content: string, edits: OthersEdits): ClusterEvent[] {
  return numbered(cluster, [{ type: 'OperatorPoliciesModelled', content, edits }]);
}

/** Policies enter unreviewed only as the starting state, which can be replaced until a change has merged on top of it. */
export function adoptPolicies(cluster: ClusterState, update: NewInventory, policies: string): ClusterEvent[] {
  if (cluster.hasMerged) {
    throw new Refusal(
      'conflict',
      'already-started',
      `A change has merged in cluster ${cluster.name}, and adopting now would undo it or skip a review. Nothing was imported.`,
      'Import without --adopt, and bring the policies in with `tierline change submit`.',
    );
  }
  if (policies === cluster.adopted) return replaceInventory(cluster, update);
  const again = cluster.adopted !== undefined || undefined;
  return numbered(cluster, [
    ...followNamespaces(cluster, update.namespaces),
    { type: 'PoliciesAdopted', inventory: update.inventory, policies, again },
  ]);
}

function allGuarantees({ guarantees, lapsed }: ClusterState): StatedGuarantee[] {
  return [...guarantees, ...lapsed];
}
