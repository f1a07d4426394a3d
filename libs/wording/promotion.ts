// Orders of clusters and promoted changes in words, for the terminal, the audit trail and the pages.
import { listed } from './text.ts';

interface Stage {
  readonly cluster: string;
  readonly soak?: string;
  readonly withoutAgent?: boolean;
}

/** Such as `dev (soaks 1h, no agent), then prod`. */
export function stagesWords(stages: readonly Stage[]): string {
  return stages
    .map(({ cluster, soak, withoutAgent }) => {
      const notes = [soak && `soaks ${soak}`, withoutAgent && 'no agent'].filter(Boolean);
      return notes.length > 0 ? `${cluster} (${notes.join(', ')})` : cluster;
    })
    .join(', then ');
}

/** Each follows "Stopped in CLUSTER:". */
export const STOP_WORDS = {
  blocked: 'the change is blocked',
  conflict: 'the change conflicts with the policies there',
  rejected: 'the change was rejected',
  withdrawn: 'the change was withdrawn',
  failed: 'its enforcement failed',
  drifted: 'its policies drifted',
  reverted: 'the change was reverted',
  refused: 'it cannot be carried there',
} as const;

/** The two sides of a promoted change's comparison with its source. */
export function comparisonTitles(source: string): Record<'here' | 'there', string> {
  return { here: `Here, and not in ${source}`, there: `In ${source}, and not here` };
}

interface Source {
  readonly change: number;
  readonly cluster: string;
  readonly revertedBy?: number;
  readonly editedSince: readonly string[];
}

/** What has become of the change that an open one was promoted from, if its reviewer should know. */
export function sourceWarning({ change, cluster, revertedBy, editedSince }: Source): string | undefined {
  if (revertedBy) return `Change ${change} has since been reverted in ${cluster}, by change ${revertedBy}.`;
  if (editedSince.length === 0) return undefined;
  return `Later edits of ${listed(editedSince)} in ${cluster} are not part of this change.`;
}

export const COMPARISON_NOTES = {
  byNamespace: 'There are too many connections to compare one by one, so they are compared by namespace.',
  incomplete: 'A list that was compared is cut short or missing, so a difference may be missing or false.',
} as const;

/** Clusters that have the same form of a policy get the same letter. */
export function variantWords(variant: number | undefined): string {
  if (variant === undefined) return 'absent';
  return variant <= 26 ? String.fromCharCode(64 + variant) : String(variant);
}
