import type { Ports } from '#engine';
import type { Policy, PolicyOwner } from '#manifests';
import type { Signer } from '../actor.ts';
import type { Basis } from './basis.ts';

export interface PolicyEdit {
  readonly policy: string;
  readonly action: 'create' | 'update' | 'delete';
  /** The hash of the policy that the author meant to replace, for the audit trail; absent for a new one. */
  readonly base?: string;
  /** The priority that an ANP asks for, unless it has it already. */
  readonly priority?: number;
  /** It moves the policy between Tierline and another owner. */
  readonly handsOver?: true;
}

/** Tierline takes a policy over `from` its owner, or hands it back `to` one. */
export interface Handover {
  readonly policy: string;
  readonly from?: PolicyOwner;
  readonly to?: PolicyOwner;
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
  /** Each of these policies is also in `put` and in `before`. */
  readonly handovers?: readonly Handover[];
  /** The forms that a policy had when earlier versions were written, oldest first; null where it did not exist. */
  readonly formerBases?: Readonly<Record<string, readonly (Policy | null)[]>>;
  /** The policies in which it replaces an edit that merged after its author began. */
  readonly overwrites?: readonly string[];
}

export function handoverOf({ handovers }: ChangeContent, id: string): Handover | undefined {
  return handovers?.find(({ policy }) => policy === id);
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

/** Something that a change opens, without labels. An end that is absent is not confined to namespaces by name. */
export interface Opening {
  readonly from?: string;
  readonly to?: string;
  readonly ports: Ports;
}

/** What an approval rule asks of a change. Only those whom it names count towards it. */
export type RuleRequirement = {
  readonly rule: string;
  readonly reason?: string;
  readonly count: number;
  /** The first few of what made the rule ask. */
  readonly openings: readonly Opening[];
  readonly moreOpenings?: true;
  /** It opens those only once a grant has ended. */
  readonly afterGrants?: true;
} & (
  | { readonly kind: 'group'; readonly group: string }
  /** The owner of these namespaces is shown the change. */
  | { readonly kind: 'tenant'; readonly tenant: string; readonly namespaces: readonly string[] }
  /** Admins and reviewers stand in for tenants that cannot be asked. */
  | { readonly kind: 'platform'; readonly standsIn: 'unnamed' | 'future' | 'too-many' | 'no-members' }
);

/** Approvals that a change must collect. */
export type ApprovalRequirement = RuleRequirement | OwnerRequirement;

/** An admin or reviewer counts towards each of these. */
type OwnerRequirement =
  | { readonly kind: 'platform'; readonly count: number }
  /**
   * With `later`, it opens the outside only for workloads that are not deployed yet. With `afterGrants`, only once a
   * grant has ended.
   */
  | { readonly kind: 'outside'; readonly count: number; readonly later?: true; readonly afterGrants?: true }
  | { readonly kind: 'tenant'; readonly tenant: string; readonly count: number };

/** The roles in which someone reviews a change. */
export interface ReviewerRoles {
  /** An admin or reviewer. */
  readonly platform: boolean;
  readonly tenants: readonly string[];
  readonly groups?: readonly string[];
}

/** An error finding, as far as the workflow cares. */
export interface Blocker {
  readonly fingerprint: string;
  readonly waivable: boolean;
}

/** What Tierline adds to a change, for the sake of the grants in force. */
export interface Upkeep {
  /** The hash of the change's content with these edits in it. */
  readonly content: string;
  /** One with a `grant` keeps that working. The others are of keeping policies. */
  readonly edits: readonly (PolicyEdit & { readonly grant?: number })[];
}

/** What an evaluation finds. */
export interface Outcome {
  readonly version: number;
  /** The hash of the impact, potential and findings; absent after a failure. */
  readonly report?: string;
  /** Names what a reviewer is shown. It changes whenever an approval of that would lapse. */
  readonly digest: string;
  /** The digest of the potential; absent after a failure, and from what version 0.1.0 recorded. */
  readonly potential?: string;
  readonly blockers: readonly Blocker[];
  /** The policies that someone else has edited since the change was proposed. */
  readonly conflicts: readonly string[];
  readonly needs: readonly ApprovalRequirement[];
  /** The namespaces that lose connections. Their tenants are shown the change. */
  /** The digest of the seen flows that it cuts, without their counts. Absent if there are none. */
  readonly cuts?: string;
  readonly closesIn: readonly string[];
  readonly upkeep?: Upkeep;
  /** Why there is no impact to show. Such a change cannot merge. */
  readonly failure?: string;
  /** The failure is that it ran out of time or memory. */
  readonly overBudget?: boolean;
}

/** One version of a change, held against one basis. */
export interface Evaluation extends Outcome, Basis {}

/** What a reviewer had before them. */
export interface Shown {
  readonly revision: number;
  readonly report: string;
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

interface Agreement {
  readonly digest: string;
  /** The revision that the change had last been evaluated on; by default, the last that an event names. */
  readonly shownAt?: number;
}

/** The merged change of another cluster that a change carries. */
export interface PromotedFrom {
  readonly promotion: number;
  readonly change: number;
  /** The policies whose edits this cluster already had, and that the change therefore lacks. */
  readonly inPlace: readonly string[];
  /** They wrote this change too, so none of them may approve it. */
  readonly authors: readonly Signer[];
}

export interface ChangeSubmitted {
  readonly type: 'ChangeSubmitted';
  readonly change: number;
  readonly cluster: string;
  readonly author: Signer;
  readonly proposal: Proposal;
  readonly reverts?: number;
  /** The grant that it ends. That was approved with the grant, so it merges as it is submitted. */
  readonly ends?: number;
  readonly promotedFrom?: PromotedFrom;
}

interface ChangeRevised {
  readonly type: 'ChangeRevised';
  readonly author: Signer;
  readonly proposal: Proposal;
  /** It asks for just what it did before, so it answers no request for changes. */
  readonly cosmetic?: true;
  /** The revision that a rebase put it on top of. */
  readonly rebasedOn?: number;
}

export type ChangeEvent =
  | ChangeSubmitted
  | ChangeRevised
  | { readonly type: 'ChangeEvaluated'; readonly evaluation: Evaluation }
  /** Its evaluation had failed, and someone asks for another. */
  | { readonly type: 'EvaluationRequested'; readonly by: string }
  /** Only version 0.1.0 wrote this and `NeedsChanged`. */
  | { readonly type: 'EvaluationConfirmed'; readonly revision: number }
  | { readonly type: 'NeedsChanged'; readonly needs: readonly ApprovalRequirement[] }
  /** A tenant that must approve it, or whose member has, was renamed. */
  | { readonly type: 'ApproverRenamed'; readonly from: string; readonly to: string }
  | ({ readonly type: 'ChangeCommented' } & Remark)
  | ({ readonly type: 'ChangesRequested' } & Remark)
  /** Those who asked for changes have lost the role or membership that let them. */
  | { readonly type: 'ObjectionsLapsed'; readonly users: readonly string[] }
  | ({ readonly type: 'ChangeApproved'; readonly approval: Approval; readonly text?: string } & Agreement)
  | { readonly type: 'ApprovalsDismissed'; readonly users: readonly string[]; readonly cause: DismissalCause }
  | ({ readonly type: 'FindingWaived' } & Waiver)
  | { readonly type: 'WaiversLapsed'; readonly fingerprints: readonly string[] }
  | ({ readonly type: 'EmergencyDeclared' } & Agreement & Remark)
  | { readonly type: 'EmergencyLapsed'; readonly cause: DismissalCause }
  | ({ readonly type: 'EmergencyReviewed' } & Remark)
  | ({ readonly type: 'ChangeRejected' } & Remark)
  | ({ readonly type: 'ChangeWithdrawn' } & Remark)
  /** `basis` is the one on which it was last evaluated. Version 0.1.0 left it out: it was the last evaluation's. */
  | { readonly type: 'ChangeMerged'; readonly revision: number; readonly digest: string; readonly basis?: Basis }
  /** `revert` is absent when later changes had already undone this one. */
  | { readonly type: 'ChangeExpired'; readonly revert?: number };

/** In the log, each event also says whose it is, for the readers that follow every stream. */
export type LoggedChangeEvent = ChangeEvent & { readonly cluster: string; readonly change: number };

export type DismissalCause =
  | 'revised'
  | 'potential-changed'
  | 'needs-changed'
  | 'new-finding'
  | 'relabelled'
  | 'evaluation-failed'
  | 'not-entitled'
  /** Only version 0.1.0 wrote this. */
  | 'outcome-changed';
