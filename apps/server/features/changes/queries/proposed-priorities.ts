import type { RequestedPriority } from '#checks';
import { OPEN_STATUSES } from '#domain';
import type { Database } from '#event-store';
import { stateOf } from '../changes.projection.ts';

/** What a cluster's open changes ask for, the oldest first. */
export async function proposedPriorities(db: Database, cluster: string): Promise<RequestedPriority[]> {
  const rows = await db.change.findMany({
    where: { cluster, status: { in: [...OPEN_STATUSES] }, priorities: { isEmpty: false } },
    orderBy: { id: 'asc' },
  });
  return rows.flatMap((row) =>
    stateOf(row).proposal.edits.flatMap(({ policy, priority }) =>
      priority === undefined ? [] : { policy, priority, change: row.id },
    ),
  );
}
