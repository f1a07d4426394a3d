import { type Actor, oversees } from './actor.ts';
import { Refusal } from './refusal.ts';

/** An access request that needs someone's act. One that is already allowed leaves no record. */
export interface AccessRequested {
  readonly type: 'AccessRequested';
  readonly cluster: string;
  readonly request: number;
  readonly requester: string;
  readonly flow: {
    readonly from: string;
    readonly to: string;
    readonly protocol: 'TCP' | 'UDP' | 'SCTP';
    readonly port: number;
  };
  readonly reason: string;
  readonly until?: string;
  /** Those of its ends, and whose policies its change edits. Their tenants are shown it. */
  readonly namespaces: readonly string[];
  /** The change that grants it, and whose fate it shares. Without one it is with the admins. */
  readonly grantedBy?: number;
  readonly blockedBy?: { readonly policy?: string; readonly rule?: string };
  /** Its change is as version 0.1.0 wrote it, with the policies that keep a workload's earlier connections open. */
  readonly holdsKeeping?: true;
}

export type RequestOutcome = 'granted' | 'declined' | 'withdrawn';

export interface AccessRequestClosed {
  readonly type: 'AccessRequestClosed';
  readonly cluster: string;
  readonly request: number;
  readonly outcome: RequestOutcome;
  readonly by: string;
  readonly text: string;
}

export type AccessRequestEvent = AccessRequested | AccessRequestClosed;

export interface AccessRequestState extends Omit<AccessRequested, 'type'> {
  readonly outcome?: RequestOutcome;
}

/** Of one requester in one cluster. It keeps one tenant from flooding another with changes to review. */
export const MAX_OPEN_REQUESTS = 25;

export const accessRequests = {
  name: 'access-request',
  initial: undefined as AccessRequestState | undefined,
  evolve(state: AccessRequestState | undefined, event: AccessRequestEvent): AccessRequestState | undefined {
    return event.type === 'AccessRequested' ? event : state && { ...state, outcome: event.outcome };
  },
};

/** For a request that is with the admins. `allowed` says whether its flow is allowed by now. */
export function closeAccessRequest(
  state: AccessRequestState,
  { actor, outcome, text, allowed }: { actor: Actor; outcome: RequestOutcome; text: string; allowed: boolean },
): AccessRequestClosed[] {
  const { cluster, request, requester, grantedBy } = state;
  if (grantedBy !== undefined) {
    const happened = `Access request ${request} is decided by change ${grantedBy}.`;
    throw new Refusal('conflict', 'decided-by-change', happened, 'Approve, reject or withdraw that change.');
  }
  const entitled = outcome === 'withdrawn' ? actor.user === requester : oversees(actor, cluster);
  if (!entitled) {
    const who = outcome === 'withdrawn' ? 'its requester may withdraw' : 'an admin or reviewer may answer';
    throw new Refusal('forbidden', 'not-entitled', `Only ${who} access request ${request}.`, 'Ask them to.');
  }
  if (state.outcome === outcome) return [];
  if (state.outcome) {
    throw new Refusal(
      'conflict',
      'request-closed',
      `Access request ${request} is already ${state.outcome}.`,
      'Ask anew.',
    );
  }
  if (outcome === 'granted' && !allowed) {
    const happened = `The flow of access request ${request} is still not allowed.`;
    throw new Refusal('conflict', 'not-allowed-yet', happened, 'Merge a change that allows it first.');
  }
  return [{ type: 'AccessRequestClosed', cluster, request, outcome, by: actor.user, text }];
}
