import { createHash } from 'node:crypto';
import type { AgentReport, LiveObject } from '#contracts';
import {
  type ClusterSettings,
  type Labelling,
  type NamespaceNames,
  type ObservedPolicy,
  ownerAmong,
  Refusal,
  rivalAmong,
  type StoredInventory,
  type Tenant,
} from '#domain';
import { defaultProfile } from '#engine';
import type { Inventory, Namespace, Policy, PolicyOwner } from '#manifests';
import {
  claimsOn,
  EMPTY_INVENTORY,
  formatPath,
  hashOf,
  InputError,
  policyId,
  readObjects,
  withDifferences,
} from '#manifests';
import { inventorySchema } from '#manifests/schema';
import { defineTask } from '../../../core/analysis/task.ts';
import { type InventoryToStore, nextInventory } from '../../../core/revisions/inventories.ts';
import { operatorNamespaces, withOperator } from '../../../core/clusters/operators.ts';
import { relabelling } from '../../../core/clusters/ownership/labelling.task.ts';
import { driftHash } from '../drift-hash.ts';

interface Input {
  readonly report: AgentReport;
  readonly stored: StoredInventory | undefined;
  readonly settings: ClusterSettings;
  readonly tenants: readonly Tenant[];
}

export interface ReadPolicy extends Omit<ObservedPolicy, 'isOperators' | 'rival'> {
  readonly hash: string | undefined;
  /** Whose it is, unless it is Tierline's. */
  readonly owner: PolicyOwner | undefined;
  /** Who lays claim to it, if it is. */
  readonly rival: PolicyOwner | undefined;
}

interface ReadReport {
  /** Absent if the inventory is as it was. */
  readonly inventory: (InventoryToStore & { readonly namespaces: NamespaceNames }) | undefined;
  /** Absent if the namespaces are as they were, so that a pod's restart costs the tenants nothing. */
  readonly labelling: Labelling | undefined;
  readonly policies: readonly ReadPolicy[];
}

const MAX_FAULTS = 5;

export default defineTask(import.meta.url, async (input: Input, models): Promise<ReadReport> => {
  const { report, stored, settings, tenants } = input;
  const before = stored ? await models.inventory(stored.hash) : EMPTY_INVENTORY;
  const after = reportedInventory(report, before);
  const profile = settings.profile ?? defaultProfile(after);
  const operators = operatorNamespaces(namespacesIn(report, after), profile, settings, tenants);
  const policies = report.policies.map((object) => readLive(object, operators, settings));
  const next = after === before ? undefined : nextInventory(stored, before, after);
  const names = ({ namespaces }: Inventory): string[] => namespaces.map(({ name }) => name);
  return {
    inventory: next && { ...next, namespaces: { before: names(before), after: names(after) } },
    labelling: next && relabelling(before, after),
    policies: [...new Map(policies.map((read) => [read.policy, read])).values()],
  };
});

function reportedInventory(report: AgentReport, before: Inventory): Inventory {
  if (report.kind === 'whole') return report.inventory;
  if (!report.inventory) return before;
  const after = withDifferences(before, [report.inventory]);
  const [issue] = inventorySchema.safeParse(after).error?.issues ?? [];
  if (!issue) return after;
  const happened = `The difference makes no valid inventory. ${formatPath(issue.path as string[])}: ${issue.message}.`;
  throw new Refusal('invalid', 'invalid-difference', happened, 'Send a whole report.');
}

/** Policies are reported sooner than the inventory, so a new namespace may be known only by its name so far. */
function namespacesIn({ policies }: AgentReport, { namespaces }: Inventory): Namespace[] {
  const names = new Set(policies.flatMap(({ manifest }) => manifest.metadata.namespace ?? []));
  return [...namespaces, ...Array.from(names, (name) => ({ name, labels: {} }))];
}

function readLive(
  { manifest, zones }: LiveObject,
  operators: ReadonlySet<string>,
  settings: ClusterSettings,
): ReadPolicy {
  const { policy, faults } = validated(manifest);
  const hash = policy && hashOf(policy);
  const unreadable = (): string => createHash('sha256').update(JSON.stringify(manifest)).digest('hex');
  const named = policy ?? (manifest as unknown as Policy);
  const claims = claimsOn(named, manifest.metadata);
  return {
    policy: policyId(named),
    form: policy ? driftHash(policy, hash) : unreadable(),
    manifest: policy,
    hash,
    faults: faults.slice(0, MAX_FAULTS).map(({ field, message }) => (field ? `${field}: ${message}` : message)),
    zones,
    owner: ownerAmong(withOperator(claims, named, operators), settings),
    rival: rivalAmong(claims, settings),
  };
}

/** One at a time, so that nothing in one policy can keep the others from being read. */
function validated(manifest: object): { policy?: Policy; faults: InputError['problems'] } {
  try {
    const { policies, faults } = readObjects([manifest], 'live', { policiesOnly: true });
    return { policy: policies[0], faults };
  } catch (error) {
    if (error instanceof InputError) return { faults: error.problems };
    throw error;
  }
}
