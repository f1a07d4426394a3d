import type { Signer } from '../actor.ts';
import { commonHolders } from '../actor.ts';
import { Refusal } from '../refusal.ts';
import type { Evaluation } from './events.ts';
import type { ChangeState } from './state.ts';
import { authorsOf } from './state.ts';

export function requireOpen({ id, outcome }: ChangeState): void {
  if (!outcome) return;
  const remedy = outcome === 'merged' ? 'Revert it, or submit a new change.' : 'Submit a new change.';
  throw new Refusal('conflict', 'change-closed', `Change ${id} is already ${outcome}.`, remedy);
}

/** The evaluation that a reviewer is answering: the one they name by `digest`, if they name one. */
export function requireEvaluation(change: ChangeState, digest?: string): Evaluation {
  requireOpen(change);
  const { id, evaluation } = change;
  if (digest !== undefined && digest !== evaluation?.digest) {
    throw new Refusal(
      'conflict',
      'stale-review',
      `Change ${id} is no longer what you were shown: its content, effect or findings have changed. Nothing was recorded.`,
      'Review it as it is now, then try again.',
    );
  }
  if (!evaluation) {
    throw new Refusal(
      'conflict',
      'still-evaluating',
      `Change ${id} is still being evaluated, so there is no impact to review yet.`,
      `Wait for it with \`tierline change show ${id} --wait\`, then try again.`,
    );
  }
  return evaluation;
}

/** For a cluster that takes nobody's word for a change without the digest of what they were shown. */
export function requireDigest({ id }: ChangeState, digest: string | undefined): void {
  if (digest !== undefined) return;
  throw new Refusal(
    'invalid',
    'digest-required',
    `This cluster asks for the digest of the version of change ${id} that you reviewed. Nothing was recorded.`,
    `Read it with \`tierline change show ${id}\`, then send its digest.`,
  );
}

/** With `independent`, it is not enough to be another user: nobody may have had the means to act as both. */
export function requireSecondPerson(change: ChangeState, signer: Signer, independent: boolean): void {
  if (authorsOf(change).includes(signer.user)) {
    throw new Refusal(
      'forbidden',
      'self-approval',
      `You wrote or revised change ${change.id}${change.promotedFrom ? ', or what it was promoted from' : ''}, so you cannot also vouch for it.`,
      'Ask someone else to review it.',
    );
  }
  const others = [
    ...change.authors,
    ...change.approvals.map(({ by }) => by).filter(({ user }) => user !== signer.user),
  ];
  const [holder] = others.flatMap((other) => commonHolders(other, signer));
  if (independent && holder !== undefined) {
    throw new Refusal(
      'forbidden',
      'not-independent',
      `This cluster asks for independent approvers, and ${holder} has held both your credentials and those of an author or approver of change ${change.id}.`,
      'Sign in through single sign-on, or ask someone else to review it.',
    );
  }
}

export function notEntitled(happened: string, remedy: string): Refusal {
  return new Refusal('forbidden', 'not-entitled', happened, remedy);
}
