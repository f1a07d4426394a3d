import { type Actor, seesCluster } from '#domain';
import type { Database } from '#event-store';

/** The names of the clusters that exist and that the caller may see, in alphabetical order. */
export async function clustersSeenBy(db: Database, caller: Actor): Promise<string[]> {
  const rows = await db.cluster.findMany({
    where: { deletedAt: null },
    select: { name: true },
    orderBy: { name: 'asc' },
  });
  return rows.map(({ name }) => name).filter((name) => seesCluster(caller, name));
}
