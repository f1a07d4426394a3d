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
  differenceOf,
  EMPTY_INVENTORY,
  formatPath,
  hashOf,
  InputError,
  policyId,
  readObjects,
  sizeOfDifference,
  touchedPart,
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
  /** The last inventory on record, and its placement if pods have moved since. */
  readonly stored: StoredInventory | undefined;
  readonly placed: StoredInventory | undefined;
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
  /** Given if its shape has changed. */
  readonly inventory?: InventoryToStore & { readonly namespaces: NamespaceNames };
  /** Given if only pods have moved. */
  readonly placement?: InventoryToStore;
  /** Given if the namespaces have changed. */
  readonly labelling?: Labelling;
  readonly policies: readonly ReadPolicy[];
}

const MAX_FAULTS = 5;

export default defineTask(import.meta.url, async (input: Input, models): Promise<ReadReport> => {
  const { report, stored, placed, settings, tenants } = input;
  const recorded = stored ? await models.inventory(stored.hash) : EMPTY_INVENTORY;
  const before = placed ? await models.inventory(placed.hash) : recorded;
  const after = reportedInventory(report, before);
  const profile = settings.profile ?? defaultProfile(after);
  const operators = operatorNamespaces(namespacesIn(report, after), profile, settings, tenants);
  const read = report.policies.map((object) => readLive(object, operators, settings));
  const policies = [...new Map(read.map((it) => [it.policy, it])).values()];
  if (after === before) return { policies };

  const next = nextInventory(placed ?? stored, before, after);
  if (next.summary.shape === stored?.shape) return { policies, placement: next };
  const names = ({ namespaces }: Inventory): string[] => namespaces.map(({ name }) => name);
  const namespaces = { before: names(before), after: names(after) };
  const inventory = { ...(placed ? nextInventory(stored, recorded, after) : next), namespaces };
  return { policies, inventory, labelling: relabelling(before, after) };
});

/** It shares all that it can with `before`, and is that if nothing differs. */
function reportedInventory(report: AgentReport, before: Inventory): Inventory {
  const difference = report.kind === 'whole' ? differenceOf(before, report.inventory) : (report.inventory ?? {});
  const after = withDifferences(before, [difference]);
  if (sizeOfDifference(differenceOf(before, after)) === 0) return before;
  if (report.kind === 'whole') return after;
  const [issue] = inventorySchema.safeParse(touchedPart(after, difference)).error?.issues ?? [];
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
