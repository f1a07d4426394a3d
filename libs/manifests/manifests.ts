import type { Inventory } from './inventory.ts';
import type { Policy } from './policy.ts';

export interface SourceFile {
  readonly name: string;
  readonly content: string | Uint8Array;
}

export interface Place {
  readonly file: string;
  readonly line: number;
}

/** A way into an object, such as `['spec', 'ingress', 0, 'ports']`. */
export type FieldPath = readonly (string | number)[];

export interface Diagnostic {
  readonly file: string;
  readonly line?: number;
  /** Written out, as in `spec.ingress[0].ports`. */
  readonly field?: string;
  readonly message: string;
  readonly remedy: string;
}

/** Something that the API server would refuse in a policy, or that it accepts but cannot mean. */
export interface PolicyDiagnostic extends Diagnostic {
  readonly policy: string;
  /** The policy still has one meaning, and is among the `policies` in that meaning. */
  readonly tolerated: boolean;
}

export interface Manifests {
  readonly inventory: Inventory;
  /** Sorted by id. */
  readonly policies: readonly Policy[];
  readonly faults: readonly PolicyDiagnostic[];
  /** What was not modelled, so that an answer may be incomplete. */
  readonly warnings: readonly Diagnostic[];
  /** Where a policy, or the nearest written part of one of its fields, stands in the input. */
  locate(policy: string, path?: FieldPath): Place | undefined;
}
