import { counted, listed } from './text.ts';

/** Who stood behind a merge. */
export function approverWords({ approvers, ends }: { approvers: readonly string[]; ends?: number }): string {
  return ends ? `those who approved grant ${ends}, which it ends` : approvers.join(', ') || 'nobody';
}

/** Why Tierline adds an edit to a change. */
export function upkeepWords({ action, grant }: { action: 'create' | 'update' | 'delete'; grant?: number }): string {
  if (grant !== undefined) return `Keeps grant ${grant} working, which this change would otherwise cut.`;
  return {
    create: 'Keeps open what the workload has today, which a granted access would otherwise shut out.',
    update: 'Keeps open what the workload would have without its granted accesses, which this change alters.',
    delete: 'It kept the workload open while only granted accesses limited it. That is no longer so.',
  }[action];
}

interface Ending {
  readonly total: { readonly closes: number; readonly opens: number };
  readonly cutsOthers: boolean;
  readonly staysOpen: boolean;
  readonly edited: readonly string[];
}

/** What a grant's end would do beyond closing its flow. It is empty if that is nothing. */
export function endingWarnings({ total, cutsOthers, staysOpen, edited }: Ending, hasFlow: boolean): string[] {
  const also = hasFlow ? 'also ' : '';
  return [
    staysOpen && 'Its end will not close the connection: another policy or grant allows it too.',
    total.closes > 0 &&
      `Its end will ${also}close ${counted(total.closes, hasFlow ? 'other connection' : 'connection')}.`,
    cutsOthers && "Its end will also close other teams' connections.",
    total.opens > 0 && `Its end will open ${counted(total.opens, 'connection')}.`,
    edited.length > 0 &&
      `Later edits of ${listed(edited)} will stay, except where they touched what the grant put there.`,
  ].filter((warning) => warning !== false);
}

export const GRANT_STEPS = {
  granted: 'granted it',
  carried: 'kept it working through a change',
  inherited: 'left it the exception of a grant that has ended, since it needs that too',
  'extension-asked': 'asked to extend it',
  'extension-approved': 'approved the extension',
  'extension-declined': 'declined the extension',
  'extension-withdrawn': 'withdrew the extension',
  extended: 'extended it',
  'end-failed': 'could not evaluate its end',
  reminded: 'gave notice of its end',
  expired: 'ended it on its date',
  revoked: 'ended it',
} as const;
