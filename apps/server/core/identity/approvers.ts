import { roleName } from '#domain';
import type { Database } from '#event-store';

/** Those of a group whose role lets them approve in a cluster. Someone who has never signed in is not known yet. */
export async function approversIn(db: Database, cluster: string, group: string): Promise<string[]> {
  const rows = await db.lookUp<{ name: string }>`
    SELECT name FROM users WHERE groups @> ARRAY[${group}::text] AND (
      roles && ARRAY['admin', 'reviewer'] OR ${roleName({ role: 'reviewer', cluster })} = ANY(cluster_roles)
      OR 'member' = ANY(roles) AND EXISTS (SELECT FROM tenants WHERE cluster = ${cluster} AND members @> ARRAY[users.name]))
    ORDER BY name`;
  return rows.map(({ name }) => name);
}
