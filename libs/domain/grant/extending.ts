// A later end is a new access, so those who approved the grant must approve that too.
import { type Actor, commonHolders, type Signer } from '../actor.ts';
import { signatureOf } from '../change/authoring.ts';
import type { Approval, ApprovalRequirement, RuleRequirement } from '../change/events.ts';
import { notEntitled } from '../change/guards.ts';
import {
  approvalBy,
  countsTowards,
  ownerRequirements,
  reviewerRolesOf,
  signerFor,
  stillMissing,
} from '../change/requirements.ts';
import type { ReviewSettings } from '../cluster/settings.ts';
import { Refusal } from '../refusal.ts';
import type { Tenant } from '../tenancy/state.ts';
import { isDue, requireInForce, requireSay } from './ending.ts';
import { type Extension, type GrantEvent, type GrantState, withApproval } from './state.ts';

/** The cluster as it is now. */
export interface Gate {
  readonly settings: ReviewSettings;
  readonly tenants: readonly Tenant[];
  readonly now: Date;
}

interface Word {
  readonly actor: Actor;
  readonly text: string;
}

export function extensionNeeds(
  grant: GrantState,
  gate: Gate,
  ruled = grant.extension?.ruled ?? [],
): ApprovalRequirement[] {
  return [...needsAsGranted(grant, gate), ...ruled];
}

function needsAsGranted({ kind, needed, holdings }: GrantState, gate: Gate): ApprovalRequirement[] {
  const { settings, tenants } = gate;
  if (kind === 'exception') return [{ kind: 'platform', count: settings.platformApprovals }];
  if (needed.length === 0 && settings.autoMerge) return [];
  const edits = holdings[0].policies.map((policy) => ({ policy }));
  const outside = needed.includes('outside') ? [{ kind: 'outside', count: settings.outsideApprovals } as const] : [];
  return [...ownerRequirements(edits, settings, tenants), ...outside];
}

/** Without `until` it asks to keep the access for good. */
export function askExtension(
  grant: GrantState,
  asking: Word & { until?: string; ruled?: readonly RuleRequirement[] },
  gate: Gate,
): GrantEvent[] {
  const { actor, text, until, ruled = [] } = asking;
  const { id, extension } = grant;
  requireSay(grant, actor, 'extend');
  requireRunning(grant, gate);
  if (grant.until === undefined)
    throw new Refusal('conflict', 'no-end-date', `Grant ${id} has no end date.`, 'There is nothing to extend.');
  if (until !== undefined && new Date(until) <= new Date(grant.until)) {
    const happened = `Grant ${id} already lasts until ${grant.until}.`;
    throw new Refusal('invalid', 'not-later', happened, 'Give a later time, or revoke it to end it sooner.');
  }
  if (extension) {
    if (extension.until === until) return [];
    const happened = `${extension.by.user} has already asked to extend grant ${id}.`;
    throw new Refusal('conflict', 'extension-asked', happened, 'Have that answered or withdrawn first.');
  }
  const asked = {
    type: 'GrantExtensionAsked',
    by: signatureOf(actor),
    until,
    text,
    ...(ruled.length > 0 && { ruled }),
  } as const;
  return [asked, ...extended(until, [], extensionNeeds(grant, gate, ruled))];
}

interface Answer extends Word {
  readonly outcome: 'granted' | 'declined' | 'withdrawn';
  /** The extension that they were shown. */
  readonly number?: number;
}

export function answerExtension(grant: GrantState, answer: Answer, gate: Gate): GrantEvent[] {
  const { actor, text, outcome, number } = answer;
  const { id, cluster, extension, holdings } = grant;
  requireRunning(grant, gate);
  if (!extension || (number ?? extension.number) !== extension.number) {
    const happened = extension
      ? `Another extension of grant ${id} has been asked for since you looked. Nothing was recorded.`
      : `No extension of grant ${id} awaits an answer.`;
    throw new Refusal('conflict', 'no-extension', happened, `See how it stands with \`tierline access show ${id}\`.`);
  }
  const closed = { type: 'GrantExtensionClosed', by: actor.user, text } as const;
  if (outcome === 'withdrawn') {
    if (actor.user === extension.by.user) return [{ ...closed, outcome }];
    throw notEntitled(`Only ${extension.by.user} may withdraw this extension.`, 'Decline it instead.');
  }

  const needs = extensionNeeds(grant, gate);
  const edits = holdings[0].policies.map((policy) => ({ policy }));
  const standing = reviewerRolesOf(actor, cluster, edits, needs);
  if (!standing.platform && !needs.some((need) => countsTowards(standing, need))) {
    const happened = `Grant ${id} holds no policy of yours, so its extension is not yours to answer.`;
    throw notEntitled(happened, 'Ask an admin, a reviewer, or the team that approved it.');
  }
  const signer = signerFor(actor, standing);
  requireSecondPerson(id, extension, signer, outcome === 'granted' && gate.settings.independentApprovers);
  if (outcome === 'declined') return [{ ...closed, outcome }];

  const { by, until, approvals } = extension;
  const approval = approvalBy(signer, standing, { authors: [by], approvals }, needs);
  if (!approval) return extended(until, approvals, needs);
  return [
    { type: 'GrantExtensionApproved', approval, text },
    ...extended(until, withApproval(approvals, approval), needs),
  ];
}

function extended(
  until: string | undefined,
  approvals: readonly Approval[],
  needs: readonly ApprovalRequirement[],
): GrantEvent[] {
  if (needs.some((need) => stillMissing(need, approvals) > 0)) return [];
  return [{ type: 'GrantExtended', until, approvers: approvals.map(({ by }) => by.user) }];
}

/** The job that ends it may not have come round yet. */
function requireRunning(grant: GrantState, { now }: Gate): void {
  requireInForce(grant);
  if (!isDue(grant, now)) return;
  throw new Refusal('conflict', 'grant-ended', `Grant ${grant.id} has expired.`, 'Ask for the access anew.');
}

function requireSecondPerson(id: number, { by, approvals }: Extension, actor: Signer, independent: boolean): void {
  if (by.user === actor.user) {
    const happened = `You asked to extend grant ${id}, so you cannot also answer that.`;
    throw new Refusal('forbidden', 'self-approval', happened, 'Ask someone else, or withdraw it.');
  }
  const others = [by, ...approvals.map((it) => it.by).filter(({ user }) => user !== actor.user)];
  const [holder] = independent ? others.flatMap((other) => commonHolders(other, actor)) : [];
  if (holder === undefined) return;
  const happened = `This cluster asks for independent approvers, and ${holder} has held both your credentials and those of someone else behind this extension.`;
  throw new Refusal('forbidden', 'not-independent', happened, 'Sign in through single sign-on, or ask someone else.');
}
