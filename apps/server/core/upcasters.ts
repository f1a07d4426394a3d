import { type AdoptedPolicy, type ChangeContent, type ClusterSettings, SOME_OPERATOR } from '#domain';
import type { BlobKind, Upcasters } from '#event-store';
import { EMPTY_INVENTORY, type Policy } from '#manifests';

interface Flagged {
  readonly policy: Policy;
  readonly managed: boolean;
}

/**
 * Stored events are never rewritten. To change an event's shape, append a step here that turns the old fields into the
 * new ones.
 */
export const UPCASTERS: Upcasters = {
  AccessRequested: [withKeepingInChange],
  ClusterCreated: [withOptionalDigest, withReviewedExpiry],
  SettingsUpdated: [withOptionalDigest, withReviewedExpiry],
  WebhookCreated: [withStandardFormat],
  ChangeEvaluated: [withUnknownTenants],
};

/** Blobs are never rewritten either, and take steps in the same way. The names are stored. */
export const BLOBS = {
  /** A step gets either a whole inventory or a `{ base, difference }`. */
  inventory: { name: 'inventory', upcasters: [withEveryList] },
  adoption: { name: 'adoption', upcasters: [withoutHashes, withOwners] },
  operatorEdit: { name: 'operator-edit', upcasters: [ofPut(withoutHashes), ofPut(withOwners)] },
  observation: { name: 'observation', upcasters: [] },
  change: { name: 'change', upcasters: [withReadableFiles] },
  report: { name: 'report', upcasters: [] },
  impact: { name: 'impact', upcasters: [] },
  credential: { name: 'credential', upcasters: [] },
  webhookAddress: { name: 'webhook-address', upcasters: [] },
} satisfies Record<string, BlobKind>;

export const STORED_FORMATS = { upcasters: UPCASTERS, blobKinds: Object.values(BLOBS) };

/** Version 1 had no `requireDigest`. */
function withOptionalDigest(v1: Record<string, unknown>): Record<string, unknown> {
  const settings = v1.settings as ClusterSettings;
  return { ...v1, settings: { ...settings, review: { ...settings.review, requireDigest: false } } };
}

/** Version 2 had no `autoExpire`, and always had the revert of an expired change reviewed. */
function withReviewedExpiry(v2: Record<string, unknown>): Record<string, unknown> {
  const settings = v2.settings as ClusterSettings;
  return { ...v2, settings: { ...settings, review: { ...settings.review, autoExpire: false } } };
}

/** Version 1 had no other format. */
function withStandardFormat(v1: Record<string, unknown>): Record<string, unknown> {
  return { ...v1, format: 'standard' };
}

/** Version 1 wrote a workload's keeping policies into the request's change. */
function withKeepingInChange(v1: Record<string, unknown>): Record<string, unknown> {
  return { ...v1, holdsKeeping: true };
}

/** Version 1 did not say which tenants it had read, so its basis is never current. */
function withUnknownTenants(v1: Record<string, unknown>): Record<string, unknown> {
  return { ...v1, evaluation: { ...(v1.evaluation as object), tenants: '', readsPlacement: true } };
}

/** Gives a whole inventory the lists that were added since. A difference leaves out any list that it does not touch. */
function withEveryList(older: object): object {
  return 'base' in older ? older : { ...EMPTY_INVENTORY, ...older };
}

/** Version 1 held a hash of each policy's YAML. */
function withoutHashes(policies: readonly Flagged[]): Flagged[] {
  return policies.map(({ policy, managed }) => ({ policy, managed }));
}

/** Version 2 knew one other owner: the operators of the system namespaces. */
function withOwners(policies: readonly Flagged[]): AdoptedPolicy[] {
  return policies.map(({ policy, managed }) => ({ policy, ...(!managed && { owner: SOME_OPERATOR }) }));
}

function ofPut(step: (policies: readonly Flagged[]) => unknown): (older: { put: Flagged[] }) => unknown {
  return (older) => ({ ...older, put: step(older.put) });
}

/** Each evaluation reads the files again. Version 1 took lines that end in CR alone, and marks inside a document. */
function withReadableFiles(v1: ChangeContent): ChangeContent {
  const files = v1.files.map((file) => {
    const text = file.content.includes('\n') ? file.content : file.content.replaceAll('\r', '\n');
    return { ...file, content: text.replaceAll(/(?<=\n)\uFEFF+/g, '') };
  });
  return { ...v1, files };
}
