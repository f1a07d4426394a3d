import type { Guarantee } from '#checks';
import type { Profile } from '#engine';
import type { Policy, PolicyOwner } from '#manifests';
import type { ClusterSettings } from './settings.ts';

export interface StatedGuarantee {
  /** The tenant that states it for its own workloads; absent when it is the whole cluster's. */
  readonly tenant?: string;
  readonly guarantee: Guarantee;
}

/** Why a guarantee is no longer in force. */
export interface Lapse {
  readonly cause: 'tenant-deleted' | 'namespace-released' | 'namespace-gone';
  /** The namespaces that it names, and that its tenant or the cluster has lost. */
  readonly namespaces: readonly string[];
}

export interface LapsedGuarantee extends StatedGuarantee, Lapse {
  readonly revision: number;
}

/** A point in the numbering of changes and access requests, which all clusters share. */
export interface SerialNumbers {
  readonly change: number;
  readonly request: number;
}

/** An inventory's hash, and what can be said of it without fetching it. */
export interface StoredInventory {
  readonly hash: string;
  /** Equal for inventories that differ only in where their pods run. Absent from those that version 0.1.0 stored. */
  readonly shape?: string;
  readonly defaultProfile: Profile;
  readonly counts: Readonly<Record<'namespaces' | 'workloads' | 'pods' | 'nodes', number>>;
  /** It was listed from a running cluster, so a namespace that it lacks did not exist. Version 0.1.0 did not say. */
  readonly listsAllNamespaces?: true;
  /** The name of the placement that it puts on record, which was kept beside the log. */
  readonly placement?: string;
  /** Given if it is stored as differences from an earlier one: how many, and how many items they hold. */
  readonly chain?: { readonly differences: number; readonly items: number };
}

/** One of the starting state's policies. The list of them is stored under its hash. */
export interface AdoptedPolicy {
  readonly policy: Policy;
  /** Given if it is not Tierline's. It is then modelled, but never edited or exported. */
  readonly owner?: PolicyOwner;
}

/** How others' policies have moved in the live cluster. It is stored under its hash. */
export interface OperatorEdit {
  readonly put: readonly AdoptedPolicy[];
  readonly delete: readonly string[];
}

/** An `OperatorEdit` in brief, for lists and the audit trail. */
export interface OthersEdits {
  readonly total: number;
  /** The first few. */
  readonly policies: readonly {
    readonly policy: string;
    readonly owner: PolicyOwner;
    readonly action: 'create' | 'update' | 'delete';
  }[];
}

/** Who stood behind a merge. */
export interface Merge {
  readonly change: number;
  readonly title: string;
  readonly authors: readonly string[];
  readonly approvers: readonly string[];
  readonly emergencyBy?: string;
  /** The grant that it ended, whose approvers stand behind it. */
  readonly ends?: number;
}

/** Every event of a cluster makes its next revision. Bulky content is named by its hash. */
export type ClusterEvent = { readonly cluster: string; readonly revision: number } & Unnumbered;

export type Unnumbered =
  /** With `after`, it takes the name of a deleted cluster, whose changes and requests have the numbers up to those. */
  | { readonly type: 'ClusterCreated'; readonly settings: ClusterSettings; readonly after?: SerialNumbers }
  | { readonly type: 'ClusterDeleted'; readonly last: SerialNumbers }
  | { readonly type: 'ClusterRestored'; readonly settings: ClusterSettings }
  | { readonly type: 'SettingsUpdated'; readonly settings: ClusterSettings }
  | ({ readonly type: 'GuaranteePut' } & StatedGuarantee)
  | { readonly type: 'GuaranteeRemoved'; readonly tenant?: string; readonly name: string }
  | ({ readonly type: 'GuaranteeLapsed' } & StatedGuarantee & Lapse)
  | ({ readonly type: 'GuaranteeResumed' } & StatedGuarantee)
  | { readonly type: 'GuaranteesRenamed'; readonly from: string; readonly tenant: string }
  | { readonly type: 'InventoryReplaced'; readonly inventory: StoredInventory }
  /** With `again`, it replaces an earlier starting state. */
  | {
      readonly type: 'PoliciesAdopted';
      readonly inventory: StoredInventory;
      readonly policies: string;
      readonly again?: true;
    }
  /** Version 0.1.0 left out `edits`. */
  | { readonly type: 'OperatorPoliciesModelled'; readonly content: string; readonly edits?: OthersEdits }
  | { readonly type: 'PoliciesHeldBack'; readonly namespaces: readonly string[] }
  | {
      readonly type: 'PoliciesMerged';
      readonly content: string;
      readonly report?: string;
      readonly merge: Merge;
      readonly handsOver?: true;
      /** The keeping policies that it wrote. */
      readonly keeping?: readonly string[];
    };

/**
 * Holds no policies, so that it stays small however many there are. No decision needs them: an evaluation reads them
 * at one revision, and a merge is refused unless that basis is still current.
 */
export interface ClusterState {
  readonly name: string;
  readonly revision: number;
  /** The last revision that did more than move pods. */
  readonly shapedAt: number;
  readonly settings: ClusterSettings;
  /** Those in force. */
  readonly guarantees: readonly StatedGuarantee[];
  readonly lapsed: readonly LapsedGuarantee[];
  /** Absent until the first import. */
  readonly inventory?: string;
  readonly shape?: string;
  /** The hash of the policies that it started from. */
  readonly adopted?: string;
  readonly hasMerged: boolean;
  /** The last revision that took a policy over or handed one back. */
  readonly handedOverAt?: number;
  /** The absent namespaces whose policies the export leaves out. */
  readonly heldBack?: readonly string[];
  /** Given while it is deleted. */
  readonly deleted?: SerialNumbers;
}

export const clusters = {
  name: 'cluster',
  initial: undefined as ClusterState | undefined,
  evolve(cluster: ClusterState | undefined, event: ClusterEvent): ClusterState | undefined {
    const { revision } = event;
    const shapedAt = cluster && onlyMovesPods(event, cluster) ? cluster.shapedAt : revision;
    if (event.type !== 'ClusterCreated')
      return cluster && { ...cluster, ...changedBy(event, cluster), revision, shapedAt };
    return {
      name: event.cluster,
      revision,
      shapedAt,
      settings: event.settings,
      guarantees: [],
      lapsed: [],
      hasMerged: false,
    };
  },
};

export function onlyMovesPods(event: ClusterEvent, before: { readonly shape?: string } | undefined): boolean {
  return event.type === 'InventoryReplaced' && before?.shape !== undefined && event.inventory.shape === before.shape;
}

function changedBy(event: ClusterEvent, cluster: ClusterState): Partial<ClusterState> {
  switch (event.type) {
    case 'ClusterCreated':
    case 'SettingsUpdated':
      return { settings: event.settings };
    case 'ClusterDeleted':
      return { deleted: event.last };
    case 'ClusterRestored':
      return { deleted: undefined };
    case 'GuaranteePut':
    case 'GuaranteeResumed': {
      const { tenant, guarantee } = event;
      const { guarantees, lapsed } = withoutGuarantee(cluster, tenant, guarantee.name);
      return { guarantees: [...guarantees, { ...(tenant && { tenant }), guarantee }], lapsed };
    }
    case 'GuaranteeLapsed': {
      const { tenant, guarantee, cause, namespaces, revision } = event;
      const { guarantees, lapsed } = withoutGuarantee(cluster, tenant, guarantee.name);
      return { guarantees, lapsed: [...lapsed, { ...(tenant && { tenant }), guarantee, cause, namespaces, revision }] };
    }
    case 'GuaranteesRenamed':
      return withTenantRenamed(cluster, event.from, event.tenant);
    case 'GuaranteeRemoved':
      return withoutGuarantee(cluster, event.tenant, event.name);
    case 'InventoryReplaced':
      return { inventory: event.inventory.hash, shape: event.inventory.shape };
    case 'PoliciesAdopted':
      return { inventory: event.inventory.hash, shape: event.inventory.shape, adopted: event.policies };
    case 'OperatorPoliciesModelled':
      return {};
    case 'PoliciesHeldBack':
      return { heldBack: event.namespaces };
    case 'PoliciesMerged':
      return { hasMerged: true, ...(event.handsOver && { handedOverAt: event.revision }) };
  }
}

function withoutGuarantee(
  { guarantees, lapsed }: ClusterState,
  tenant: string | undefined,
  name: string,
): Pick<ClusterState, 'guarantees' | 'lapsed'> {
  const isOther = (stated: StatedGuarantee): boolean => !isNamed(stated, tenant, name);
  return { guarantees: guarantees.filter(isOther), lapsed: lapsed.filter(isOther) };
}

/** Those of a deleted tenant keep its name, unless that would give two guarantees the same. */
function withTenantRenamed(
  cluster: ClusterState,
  from: string,
  tenant: string,
): Pick<ClusterState, 'guarantees' | 'lapsed'> {
  const moving = guaranteesOfTenant(cluster, from);
  const renamed = <Stated extends StatedGuarantee>(stated: Stated): Stated[] => {
    if (moving.includes(stated)) return [{ ...stated, tenant }];
    return moving.some(({ guarantee }) => isNamed(stated, tenant, guarantee.name)) ? [] : [stated];
  };
  return { guarantees: cluster.guarantees.flatMap(renamed), lapsed: cluster.lapsed.flatMap(renamed) };
}

/** In force or lapsed, but not those of an earlier tenant of that name. */
export function guaranteesOfTenant({ guarantees, lapsed }: ClusterState, tenant: string): StatedGuarantee[] {
  return [...guarantees, ...lapsed.filter(({ cause }) => cause !== 'tenant-deleted')].filter(
    (it) => it.tenant === tenant,
  );
}

/** Gives the events the cluster's next revisions, in order. */
export function numbered({ name, revision }: ClusterState, events: readonly Unnumbered[]): ClusterEvent[] {
  return events.map((event, index) => ({ ...event, cluster: name, revision: revision + index + 1 }));
}

/** Each tenant has names of its own, so that it can neither replace nor detect another's guarantee. */
export function isNamed(stated: StatedGuarantee, tenant: string | undefined, name: string): boolean {
  return stated.tenant === tenant && stated.guarantee.name === name;
}
