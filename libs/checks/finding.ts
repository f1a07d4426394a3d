import type { Flow, Trace } from '#engine';

export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Wording {
  /** What will happen. */
  readonly message: string;
  readonly remedy: string;
  /** A flow that shows it, in a form that `trace` takes. */
  readonly example?: Flow;
  /** YAML that mends it. The remedy says where it goes. */
  readonly fix?: string;
}

/** Plain JSON. */
export interface Finding extends Wording {
  readonly rule: string;
  readonly severity: Severity;
  /** Absent where no policy is to blame, as for a namespace without a required label. */
  readonly policy?: string;
  readonly field?: string;
  readonly file?: string;
  readonly line?: number;
  /** Of the example, for a guarantee that is broken. */
  readonly trace?: Trace;
  /** A free value for `policy`, where its priority is at fault. */
  readonly suggestedPriority?: number;
  readonly waivable: boolean;
  /** Covers all that the finding affects, in terms of workloads. Restarted pods and moved lines leave it alone. */
  readonly fingerprint: string;
  /** A tenant may read the finding if all of these are its own. With none, it is for the platform team alone. */
  readonly namespaces: readonly string[];
  /** In the review of a change, what the same check found for that tenant. */
  readonly forTenants?: Wording;
}
