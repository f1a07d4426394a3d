import type { Policy } from '#manifests';
import type { Signer } from '../actor.ts';

export interface PolicyEdit {
  readonly policy: string;
  readonly action: 'create' | 'update' | 'delete';
  /** The hash of the policy that the author meant to replace, for the audit trail; absent for a new one. */
  readonly base?: string;
  /** The priority that an ANP asks for, unless it has it already. */
  readonly priority?: number;
}

/** The bulk of a proposal, stored under its hash. */
export interface ChangeContent {
  /** As submitted, so that findings have their lines. */
  readonly files: readonly { readonly name: string; readonly content: string }[];
  /** A policy too faulty to have a meaning is only in the files. */
  readonly put: readonly Policy[];
  readonly delete: readonly string[];
  /** What it replaces or deletes, as the author saw it. */
  readonly before: readonly Policy[];
  /** Policies in the files that the cluster already has in that form. They are no part of the change. */
  readonly unchanged: readonly string[];
}

/** What an author asks for. Revising replaces it as a whole. */
export interface Proposal {
  readonly title: string;
  readonly description: string;
  /** The hash of its `ChangeContent`. */
  readonly content: string;
  readonly edits: readonly PolicyEdit[];
  readonly expiresAt?: string;
}

/** Approvals that a change must collect. An admin or reviewer counts towards every kind. */
export type ApprovalRequirement =
  | { readonly kind: 'platform'; readonly count: number }
  /** With `later`, it opens the outside only for workloads that are not deployed yet. */
  | { readonly kind: 'outside'; readonly count: number; readonly later?: true }
  | { readonly kind: 'tenant'; readonly tenant: string; readonly count: number };

/** The roles in which someone reviews a change. */
export interface ReviewerRoles {
  /** An admin or reviewer. */
  readonly platform: boolean;
  readonly tenants: readonly string[];
}

/** An error finding, as far as the workflow cares. */
export interface Blocker {
  readonly fingerprint: string;
  readonly waivable: boolean;
}

/** One version of a change, held against one revision of its cluster. */
export interface Evaluation {
  readonly version: number;
  readonly revision: number;
  readonly engine: number;
  /** The hash of the impact and findings; absent after a failure. */
  readonly report?: string;
  /** Covers the content, the impact and the findings. Approvals are bound to it. */
  readonly digest: string;
  readonly blockers: readonly Blocker[];
  /** The policies that someone else has edited since the change was proposed. */
  readonly conflicts: readonly string[];
  readonly needs: readonly ApprovalRequirement[];
  /** The namespaces that lose connections. Their tenants are shown the change. */
  readonly closesIn: readonly string[];
  /** Why there is no impact to show. Such a change cannot merge. */
  readonly failure?: string;
}

export interface Approval {
  readonly by: Signer;
  /** The roles in which they approved. Stored events fix the name. */
  readonly standing: ReviewerRoles;
  /** The approver issued an author's token, or an author issued theirs. */
  readonly related: boolean;
}

export interface Waiver {
  readonly fingerprint: string;
  readonly by: string;
  readonly reason: string;
}

export interface Remark {
  readonly by: string;
  readonly text: string;
}

export interface ChangeSubmitted {
  readonly type: 'ChangeSubmitted';
  readonly change: number;
  readonly cluster: string;
  readonly author: Signer;
  readonly proposal: Proposal;
  readonly reverts?: number;
}

export type ChangeEvent =
  | ChangeSubmitted
  /** `cosmetic`: it would do just what it did before, so it answers no request for changes. */
  | { readonly type: 'ChangeRevised'; readonly author: Signer; readonly proposal: Proposal; readonly cosmetic?: true }
  | { readonly type: 'ChangeEvaluated'; readonly evaluation: Evaluation }
  /** The revisions up to this one cannot affect the change, so its evaluation was carried over. */
  | { readonly type: 'EvaluationConfirmed'; readonly revision: number }
  | { readonly type: 'NeedsChanged'; readonly needs: readonly ApprovalRequirement[] }
  | ({ readonly type: 'ChangeCommented' } & Remark)
  | ({ readonly type: 'ChangesRequested' } & Remark)
  /** Those who asked for changes have lost the role or membership that let them. */
  | { readonly type: 'ObjectionsLapsed'; readonly users: readonly string[] }
  | { readonly type: 'ChangeApproved'; readonly approval: Approval; readonly digest: string; readonly text?: string }
  | { readonly type: 'ApprovalsDismissed'; readonly users: readonly string[]; readonly cause: DismissalCause }
  | ({ readonly type: 'FindingWaived' } & Waiver)
  | { readonly type: 'WaiversLapsed'; readonly fingerprints: readonly string[] }
  | ({ readonly type: 'EmergencyDeclared'; readonly digest: string } & Remark)
  | { readonly type: 'EmergencyLapsed'; readonly cause: DismissalCause }
  | ({ readonly type: 'EmergencyReviewed' } & Remark)
  | ({ readonly type: 'ChangeRejected' } & Remark)
  | ({ readonly type: 'ChangeWithdrawn' } & Remark)
  | { readonly type: 'ChangeMerged'; readonly revision: number; readonly digest: string }
  /** `revert` is absent when later changes had already undone this one. */
  | { readonly type: 'ChangeExpired'; readonly revert?: number };

/** In the log, each event also says whose it is, for the readers that follow every stream. */
export type LoggedChangeEvent = ChangeEvent & { readonly cluster: string; readonly change: number };

export type DismissalCause = 'revised' | 'outcome-changed' | 'not-entitled';
