/** The revision behind a rule or a connection, and how it came about. */
export interface Origin {
  readonly revision: number;
  readonly at: string;
  readonly kind:
    | 'approved'
    | 'auto-merged'
    | 'emergency'
    | 'grant-ended'
    | 'adopted'
    | 'other-owner'
    | 'inventory'
    | 'settings'
    | 'undisclosed';
  readonly by?: string;
  readonly change?: {
    readonly id: number;
    readonly title: string;
    readonly authors: readonly string[];
    readonly approvers: readonly string[];
    readonly emergencyBy?: string;
    readonly ends?: number;
  };
}

export function approvalWords({ kind, change }: Origin): string {
  const approvers = change?.approvers.join(', ');
  return {
    approved: `approved by ${approvers}`,
    'auto-merged': 'merged automatically, approved by nobody',
    emergency: `emergency merge by ${change?.emergencyBy}, approved by ${approvers || 'nobody'}`,
    'grant-ended': `approved together with grant ${change?.ends}, which it ends`,
    adopted: 'adopted with the starting state, not reviewed',
    'other-owner': 'written outside Tierline, not reviewed',
    inventory: 'inventory update, not reviewed',
    settings: 'settings update, not reviewed',
    undisclosed: 'a change outside your namespaces',
  }[kind];
}

export function changeWords({ change }: Origin): string {
  return change ? `${change.id}, "${change.title}"` : '';
}

/** An ISO time in UTC, to the second. */
export function utcWords(at: string): string {
  return `${at.slice(0, 19).replace('T', ' ')} UTC`;
}
