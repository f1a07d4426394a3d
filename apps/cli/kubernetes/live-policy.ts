import { isDeepStrictEqual } from 'node:util';
import type { LiveObject, ZoneStatus } from '#contracts';
import { LAST_APPLIED, specManagers } from '#manifests';
import type { KubeObject } from './api.ts';

interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason?: string;
  readonly message?: string;
  readonly observedGeneration?: number;
}

export interface LivePolicy {
  readonly uid: string | undefined;
  readonly generation: number | undefined;
  readonly manifest: LiveObject['manifest'];
  /** By zone. */
  readonly conditions: ReadonlyMap<string, Condition>;
  /** When it was last edited, and the conditions that it had then. */
  readonly edit: { readonly at: number; readonly conditions: ReadonlyMap<string, Condition> };
}

export interface NodeZone {
  readonly name: string;
  readonly isDown: boolean;
}

const ZONE_PREFIX = 'Ready-In-Zone-';
const FIREWALL_APPLIED = 'EgressFirewall Rules applied';
const MAX_MESSAGE = 1000;

export function readLivePolicy(object: KubeObject, previous: LivePolicy | undefined, now = Date.now()): LivePolicy {
  const { uid, generation } = object.metadata;
  const read = { uid, generation, manifest: manifestOf(object), conditions: conditionsOf(object) };
  if (!previous || previous.uid !== uid) {
    const conditions = generation === 1 ? new Map<string, Condition>() : read.conditions;
    return { ...read, edit: { at: Math.min(now, lastWritten(object) ?? now), conditions } };
  }
  // The generation alone would miss an edit of the logging annotation, which can fail a policy too.
  const isSame = previous.generation === generation && isDeepStrictEqual(previous.manifest, read.manifest);
  return { ...read, edit: isSame ? previous.edit : { at: now, conditions: read.conditions } };
}

/**
 * OVN-Kubernetes sets no `observedGeneration`, and does not write a condition again if it would say the same. So one
 * that predates the last edit may be about the old policy, or may be the only answer that will ever come. It counts
 * once the zone has had time to contradict it: when the edit was made before `settledBefore`. A zone that is down
 * could not have contradicted it.
 */
export function zoneStatusOf(policy: LivePolicy, nodes: readonly NodeZone[], settledBefore: number): ZoneStatus {
  const { conditions, generation, edit } = policy;
  // If the nodes are known, the condition of a node that has been removed is ignored.
  const zones = [...new Set(nodes.length > 0 ? nodes.map(({ name }) => name) : conditions.keys())].sort();
  const down = new Set(nodes.filter(({ isDown }) => isDown).map(({ name }) => name));
  const status: ZoneStatus = { total: zones.length, succeeded: 0, carriedOver: 0, waiting: [], failed: [] };
  for (const zone of zones) {
    const condition = conditions.get(zone);
    const observed = condition?.observedGeneration;
    const predates = !observed && isDeepStrictEqual(condition, edit.conditions.get(zone));
    const counts = observed ? observed === generation : !predates || edit.at < settledBefore;
    const hasSucceeded = condition?.status === 'True' && condition.reason === 'SetupSucceeded';
    if (counts && hasSucceeded && !(predates && down.has(zone))) {
      status.succeeded++;
      if (predates) status.carriedOver++;
    } else if (counts && condition?.status === 'False') {
      const message = condition.message || condition.reason || 'SetupFailed';
      status.failed.push({ zone, message: storable(message.slice(0, MAX_MESSAGE)) });
    } else {
      status.waiting.push(zone);
    }
  }
  return status;
}

/** Undefined for a Windows node, which runs no OVN controller. */
export function zoneOfNode(node: KubeObject): NodeZone | undefined {
  const { name, labels, annotations } = node.metadata;
  if (labels?.['kubernetes.io/os'] === 'windows') return undefined;
  return {
    name: annotations?.['k8s.ovn.org/zone-name'] || name,
    isDown: allConditionsOf(node).some(({ type, status }) => type === 'Ready' && status !== 'True'),
  };
}

function manifestOf({ apiVersion, kind, metadata, spec }: KubeObject): LiveObject['manifest'] {
  const { name, namespace, labels, annotations: { [LAST_APPLIED]: _copy, ...annotations } = {} } = metadata;
  // Of these two, only what tells the policy's owner.
  const ownerReferences = metadata.ownerReferences?.map((it) => ({
    kind: it.kind,
    name: it.name,
    controller: it.controller,
  }));
  const managedFields = specManagers(metadata.managedFields).map((manager) => ({
    manager,
    fieldsV1: { 'f:spec': {} },
  }));
  const kept = { name, namespace, labels, annotations, ownerReferences, managedFields };
  const json = JSON.stringify({ apiVersion, kind, metadata: kept, spec });
  return JSON.parse(json, (_key, value: unknown) =>
    typeof value === 'string' ? storable(value) : value,
  ) as LiveObject['manifest'];
}

function allConditionsOf({ status }: KubeObject): readonly Condition[] {
  return ((status ?? {}) as { conditions?: readonly Condition[] | null }).conditions ?? [];
}

function conditionsOf(object: KubeObject): Map<string, Condition> {
  if (object.kind === 'EgressFirewall') return conditionsOfFirewall(object);
  const ofZones = allConditionsOf(object).filter(({ type }) => type.startsWith(ZONE_PREFIX));
  return new Map(ofZones.map((condition) => [condition.type.slice(ZONE_PREFIX.length), condition]));
}

/** A firewall has no conditions, but a message of the form `zone: text` from each zone. */
function conditionsOfFirewall({ status }: KubeObject): Map<string, Condition> {
  const messages = ((status ?? {}) as { messages?: readonly string[] | null }).messages ?? [];
  return new Map(
    messages.map((text) => {
      const [zone = '', ...rest] = text.split(': ');
      const message = rest.join(': ');
      const outcome =
        message === FIREWALL_APPLIED ? { status: 'True', reason: 'SetupSucceeded' } : { status: 'False', message };
      return [zone, { type: ZONE_PREFIX + zone, ...outcome }];
    }),
  );
}

function lastWritten({ metadata: { managedFields = [] } }: KubeObject): number | undefined {
  const times = managedFields.flatMap(({ time, subresource }) => (time && !subresource ? Date.parse(time) : []));
  return times.length > 0 ? Math.max(...times) : undefined;
}

/** The server refuses what its database cannot hold, and one tenant's annotation must not silence the agent. */
export function storable(text: string): string {
  return text.replace(/[\0\p{Surrogate}]/gu, '\uFFFD');
}
