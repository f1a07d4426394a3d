import type { AccessRequested } from '../access-request.ts';
import type { Signer } from '../actor.ts';
import type { Approval, ApprovalRequirement, Remark, RuleRequirement } from '../change/events.ts';

/** The edits of some policies, in a stored `ChangeContent`. A grant ends by undoing them. */
export interface Holding {
  readonly content: string;
  readonly policies: readonly string[];
  /** The revision since which they have been in force. */
  readonly since: number;
}

/** An access that was given, until it ends. It has the number of its request, or one that no request has. */
export interface GrantMade {
  readonly type: 'GrantMade';
  /** Tierline wrote its policies for a request; an admin made an exception for one; or it is a change that expires. */
  readonly kind: 'written' | 'exception' | 'change';
  readonly title: string;
  /** Absent from a change that expires. */
  readonly flow?: AccessRequested['flow'];
  readonly holder: string;
  readonly reason: string;
  readonly until?: string;
  /** The change that made it. An exception may be a part of several. */
  readonly change?: number;
  readonly grantedAt: string;
  readonly approvers: readonly string[];
  /** What the admin who made an exception said. */
  readonly comment?: string;
  /** The kinds of approval that it took. An extension takes them again. */
  readonly needed: readonly ApprovalRequirement['kind'][];
  /** Their tenants are shown it. */
  readonly namespaces: readonly string[];
  /** Those of them whose owners asked for it or approved it. */
  readonly agreedIn: readonly string[];
  readonly holding: Holding;
  /** Version 0.1.0 wrote a workload's keeping policies as a part of its first grant. */
  readonly keeping?: readonly string[];
}

export interface Extension {
  /** 1 for the first that was asked of this grant. */
  readonly number: number;
  readonly by: Signer;
  /** Absent: for good. */
  readonly until?: string;
  readonly text: string;
  /** What the approval rules asked of it. */
  readonly ruled?: readonly RuleRequirement[];
  readonly approvals: readonly Approval[];
}

export interface GrantEnded extends Remark {
  readonly type: 'GrantEnded';
  readonly cause: 'expired' | 'revoked';
  /** The change that removed its policies. There is none if nothing was left to remove. */
  readonly removedBy?: number;
}

/** Its end is due, and could not be evaluated. The access is still in force. */
export interface GrantEndFailed {
  readonly type: 'GrantEndFailed';
  readonly failure: string;
  readonly overBudget: boolean;
}

export type GrantEvent =
  | GrantMade
  /** A change would have closed its flow, and gave it these policies instead. */
  | { readonly type: 'GrantCarried'; readonly carriedBy: number; readonly holding: Holding }
  /** Another grant has ended, and left it an exception that this one's flow needs too. */
  | { readonly type: 'GrantInherited'; readonly from: number; readonly holding: Holding }
  | ({ readonly type: 'GrantExtensionAsked' } & Pick<Extension, 'by' | 'until' | 'text' | 'ruled'>)
  | { readonly type: 'GrantExtensionApproved'; readonly approval: Approval; readonly text: string }
  | ({ readonly type: 'GrantExtensionClosed'; readonly outcome: 'declined' | 'withdrawn' } & Remark)
  | { readonly type: 'GrantExtended'; readonly until?: string; readonly approvers: readonly string[] }
  /** `alsoCloses` counts the connections, other than its flow, that its end would close as things stood, if known. */
  | { readonly type: 'GrantEndingSoon'; readonly until: string; readonly alsoCloses?: number }
  | GrantEndFailed
  | GrantEnded;

/** In the log, each event also says whose it is, for the readers that follow every stream. */
export type LoggedGrantEvent = GrantEvent & { readonly cluster: string; readonly grant: number };

export interface GrantState extends Omit<GrantMade, 'type' | 'holding' | 'keeping'> {
  readonly id: number;
  readonly cluster: string;
  /** What was approved comes first. */
  readonly holdings: readonly [Holding, ...Holding[]];
  /** How many extensions have been asked for. */
  readonly asked: number;
  /** The one that awaits an answer. */
  readonly extension?: Extension;
  /** What the rules asked of its last extension. Those whom they asked still see the grant once they have answered. */
  readonly lastRuled?: readonly RuleRequirement[];
  /** Those who approved its present end, if that is an extension's. */
  readonly extendedBy?: readonly string[];
  /** Its holder has been told of its present end. */
  readonly reminded?: true;
  readonly endFailed?: Omit<GrantEndFailed, 'type'>;
  readonly ended?: Omit<GrantEnded, 'type'>;
}

export const grants = {
  name: 'grant',
  initial: undefined as GrantState | undefined,
  evolve(this: void, grant: GrantState | undefined, event: LoggedGrantEvent): GrantState | undefined {
    if (event.type !== 'GrantMade') return grant && { ...grant, ...changedBy(event, grant) };
    const { type: _type, grant: id, holding, keeping: _keeping, ...made } = event;
    return { ...made, id, holdings: [holding], asked: 0 };
  },
};

function changedBy(event: Exclude<GrantEvent, GrantMade>, grant: GrantState): Partial<GrantState> {
  const { extension, asked } = grant;
  switch (event.type) {
    case 'GrantCarried':
    case 'GrantInherited':
      return { holdings: [...grant.holdings, event.holding] };
    case 'GrantExtensionAsked': {
      const { by, until, text, ruled } = event;
      return {
        asked: asked + 1,
        lastRuled: ruled,
        extension: { number: asked + 1, by, until, text, ruled, approvals: [] },
      };
    }
    case 'GrantExtensionApproved':
      return { extension: extension && { ...extension, approvals: withApproval(extension.approvals, event.approval) } };
    case 'GrantExtensionClosed':
      return { extension: undefined };
    case 'GrantExtended':
      return {
        until: event.until,
        extendedBy: event.approvers,
        extension: undefined,
        reminded: undefined,
        endFailed: undefined,
      };
    case 'GrantEndingSoon':
      return { reminded: true };
    case 'GrantEndFailed':
      return { endFailed: { failure: event.failure, overBudget: event.overBudget } };
    case 'GrantEnded': {
      const { cause, by, text, removedBy } = event;
      return { ended: { cause, by, text, removedBy }, extension: undefined, endFailed: undefined };
    }
  }
}

export function withApproval(approvals: readonly Approval[], approval: Approval): Approval[] {
  return [...approvals.filter(({ by }) => by.user !== approval.by.user), approval];
}

export function policiesHeldBy({ holdings }: GrantState): string[] {
  return holdings.flatMap(({ policies }) => policies);
}
