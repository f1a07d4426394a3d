import type { Diagnostic, FieldPath, PolicyDiagnostic } from '../diagnostics.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { Policy } from '../policy.ts';

export interface Place {
  readonly file: string;
  readonly line: number;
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
