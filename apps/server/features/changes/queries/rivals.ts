import { resolveSettings } from '#checks';
import type { Rival } from '#contracts';
import { type PolicyEdit, OPEN_STATUSES } from '#domain';
import type { Database } from '#event-store';
import type { RevisionFacts } from '../../../core/revisions/revisions.ts';

/**
 * The other open changes that could not merge alongside these edits. They are looked up when asked for, and are not
 * findings: a finding would let anyone dismiss a change's approvals by submitting a rival.
 */
export async function rivalsOf(
  db: Database,
  head: RevisionFacts,
  edits: readonly PolicyEdit[],
  except?: number,
): Promise<Rival[]> {
  const wanted = edits.flatMap(({ priority }) => priority ?? []);
  if (wanted.length === 0) return [];
  const gap = resolveSettings(head.profile, head.settings.checks).minimumGap;
  const others = await db.change.findMany({
    where: {
      cluster: head.cluster,
      id: { not: except },
      status: { in: [...OPEN_STATUSES] },
      priorities: { isEmpty: false },
    },
    select: { id: true, title: true, priorities: true },
    orderBy: { id: 'asc' },
  });
  return others.flatMap(({ id, title, priorities }) =>
    priorities
      .filter((priority) => wanted.some((own) => Math.abs(own - priority) < gap))
      .map((priority) => ({ change: id, title, priority })),
  );
}
