import type { AccessRequestState } from '../access-request.ts';
import { editedNamespaces } from '../change/requirements.ts';
import type { ChangeState } from '../change/state.ts';
import { ownerOf, type Tenant } from '../tenancy/state.ts';
import type { GrantMade } from './state.ts';

const KEEPING_NAME = /-keeps-(?:in|e)gress-[\da-f]{8}$/;

export function titleOf({ from, to, protocol, port }: AccessRequestState['flow']): string {
  return `Let ${from} reach ${to} on ${protocol} ${port}`.slice(0, 200);
}

/** Of the policies in a request's change, the grant's own and those that keep a workload's earlier connections open. */
export function splitKeeping(
  { holdsKeeping }: AccessRequestState,
  all: readonly string[],
): { policies: string[]; keeping: string[] } {
  const keeping = all.filter((policy) => holdsKeeping && KEEPING_NAME.test(policy));
  return { policies: all.filter((policy) => !keeping.includes(policy)), keeping };
}

/** For a merged change that expires. */
export function grantOfChange(change: ChangeState, at: Date): GrantMade {
  const { id, author, proposal, evaluation, approvals, emergency, mergedAs } = change;
  const namespaces = editedNamespaces(proposal.edits);
  return {
    type: 'GrantMade',
    kind: 'change',
    title: proposal.title,
    holder: author,
    reason: proposal.description,
    until: proposal.expiresAt,
    change: id,
    grantedAt: at.toISOString(),
    approvers: [...new Set([...approvals.map(({ by }) => by.user), ...(emergency ? [emergency.by] : [])])],
    needed: [...new Set(evaluation!.needs.map(({ kind }) => kind))],
    namespaces,
    agreedIn: namespaces,
    holding: { content: proposal.content, policies: proposal.edits.map(({ policy }) => policy), since: mergedAs! },
  };
}

/** For a request whose change has merged. Its end is the change's, since that is what was approved. */
export function grantOfRequest(
  request: AccessRequestState,
  change: ChangeState,
  { tenants, at }: { tenants: readonly Tenant[]; at: Date },
): GrantMade {
  const made = grantOfChange(change, at);
  const { flow, requester, reason, namespaces } = request;
  const { policies, keeping } = splitKeeping(request, made.holding.policies);
  const own = namespaces.filter((namespace) => ownerOf(tenants, namespace)?.members.includes(requester));
  return {
    ...made,
    kind: 'written',
    title: titleOf(flow),
    flow,
    holder: requester,
    reason,
    namespaces: [...new Set([...namespaces, ...made.namespaces])],
    // Whoever asked without being a member at either end did so for the platform.
    agreedIn: [...new Set([...made.agreedIn, ...(own.length > 0 ? own : namespaces)])],
    holding: { ...made.holding, policies },
    ...(keeping.length > 0 && { keeping }),
  };
}

/** For a request that an admin has marked as granted. */
export function grantOfException(
  { flow, requester, reason, until, namespaces }: AccessRequestState,
  { holding, approvers, comment, at }: Pick<GrantMade, 'holding' | 'approvers' | 'comment'> & { at: Date },
): GrantMade {
  return {
    type: 'GrantMade',
    kind: 'exception',
    title: titleOf(flow),
    flow,
    holder: requester,
    reason,
    until,
    grantedAt: at.toISOString(),
    approvers,
    comment,
    needed: ['platform'],
    namespaces,
    agreedIn: [],
    holding,
  };
}
