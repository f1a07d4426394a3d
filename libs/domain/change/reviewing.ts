import type { Actor } from '../actor.ts';
import { Refusal } from '../refusal.ts';
import type { ApprovalRequirement, ChangeEvent, ReviewerRoles } from './events.ts';
import { notEntitled, requireEvaluation, requireOpen, requireSecondPerson } from './guards.ts';
import { approvalBy, reviewerRolesOf, signerFor } from './requirements.ts';
import type { ChangeState } from './state.ts';
import { isBeyondWaiving, statusOf } from './state.ts';

interface Word {
  readonly actor: Actor;
  readonly text: string;
}

interface Agreeing extends Word {
  /** The digest that the reviewer saw. */
  readonly digest?: string;
  /** The revision that the change was last evaluated on. */
  readonly shownAt?: number;
}

interface Vouching extends Agreeing {
  /** The cluster's `independentApprovers` setting. */
  readonly independent: boolean;
}

export function approveChange(change: ChangeState, command: Vouching): ChangeEvent[] {
  const { actor, text, digest, shownAt, independent } = command;
  const roles = requireReviewer(change, actor, change.evaluation?.needs);
  const signer = signerFor(actor, roles);
  requireSecondPerson(change, signer, independent);
  const evaluation = requireEvaluation(change, digest);
  if (statusOf(change) === 'blocked') {
    throw new Refusal(
      'conflict',
      'change-blocked',
      `Change ${change.id} is blocked, so it cannot be approved.`,
      `See why with \`tierline change show ${change.id}\`, then have it revised or its findings waived.`,
    );
  }
  const approval = approvalBy(signer, roles, change, evaluation.needs);
  if (!approval) return [];
  return [{ type: 'ChangeApproved', approval, digest: evaluation.digest, shownAt, ...(text && { text }) }];
}

/** Holds the change until its policies or its expiry are revised, or until the same reviewer approves. */
export function requestChanges(change: ChangeState, { actor, text }: Word): ChangeEvent[] {
  requireReviewer(change, actor, change.evaluation?.needs);
  requireSecondPerson(change, actor, false);
  requireOpen(change);
  return [{ type: 'ChangesRequested', by: actor.user, text }];
}

/** Only an owner may. Someone whom a rule asks can hold it, but not close it. */
export function rejectChange(change: ChangeState, { actor, text }: Word): ChangeEvent[] {
  requireReviewer(change, actor);
  if (change.outcome === 'rejected') return [];
  requireOpen(change);
  return [{ type: 'ChangeRejected', by: actor.user, text }];
}

export function waiveFinding(change: ChangeState, command: Vouching & { fingerprint: string }): ChangeEvent[] {
  const { actor, text, digest, independent, fingerprint } = command;
  requirePlatform(change, actor, 'waive a finding');
  requireSecondPerson(change, actor, independent);
  const blocker = requireEvaluation(change, digest).blockers.find((each) => each.fingerprint === fingerprint);
  if (!blocker) {
    throw new Refusal(
      'not-found',
      'unknown-finding',
      `Change ${change.id} has no error finding ${fingerprint}. Only errors block, so only they are waived.`,
      `List its findings with \`tierline change show ${change.id}\`.`,
    );
  }
  if (!blocker.waivable) {
    throw new Refusal('conflict', 'never-waived', 'This finding can never be waived.', 'Revise the change to mend it.');
  }
  if (change.waivers.some((waiver) => waiver.fingerprint === fingerprint)) return [];
  return [{ type: 'FindingWaived', fingerprint, by: actor.user, reason: text }];
}

/** Stands in for approvals and waivers. Like them, it lapses when what the admin saw no longer holds. */
export function declareEmergency(change: ChangeState, command: Agreeing): ChangeEvent[] {
  const { actor, text, digest, shownAt } = command;
  if (actor.role !== 'admin') throw notEntitled('Only an admin may merge in an emergency.', 'Ask an admin.');
  const evaluation = requireEvaluation(change, digest);
  if (isBeyondWaiving(evaluation)) {
    throw new Refusal(
      'conflict',
      'never-waived',
      `Change ${change.id} has a conflict, a failed evaluation or a finding that can never be waived. Not even an emergency skips those.`,
      'Revise the change to mend it.',
    );
  }
  return change.emergency
    ? []
    : [{ type: 'EmergencyDeclared', by: actor.user, text, digest: evaluation.digest, shownAt }];
}

export function reviewEmergency(change: ChangeState, { actor, text, independent }: Vouching): ChangeEvent[] {
  requirePlatform(change, actor, 'review an emergency merge');
  const { id, emergency, outcome } = change;
  if (!emergency || outcome !== 'merged') {
    const happened = `Change ${id} was not merged in an emergency.`;
    throw new Refusal('conflict', 'no-emergency', happened, 'There is nothing to review after the fact.');
  }
  requireSecondPerson(change, actor, independent);
  if (emergency.by === actor.user) {
    const happened = `You merged change ${id} in an emergency, so you cannot also review that.`;
    throw new Refusal('forbidden', 'self-approval', happened, 'Ask another admin or a reviewer.');
  }
  return emergency.review ? [] : [{ type: 'EmergencyReviewed', by: actor.user, text }];
}

function requireReviewer(
  { id, cluster, proposal }: ChangeState,
  actor: Actor,
  needs?: readonly ApprovalRequirement[],
): ReviewerRoles {
  const roles = reviewerRolesOf(actor, cluster, proposal.edits, needs);
  if (roles.platform || roles.tenants.length > 0 || roles.groups) return roles;
  throw notEntitled(
    `Change ${id} edits nothing that you own, so it is not yours to review.`,
    'Ask an admin, a reviewer, or a member of a tenant whose policies it edits.',
  );
}

function requirePlatform({ cluster, proposal }: ChangeState, actor: Actor, act: string): void {
  if (reviewerRolesOf(actor, cluster, proposal.edits).platform) return;
  throw notEntitled(`Only an admin or a reviewer may ${act}.`, 'Ask one of them.');
}
