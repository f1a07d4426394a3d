import type { Database } from '../index.ts';

const NOT_READ_TABLES = [
  '_prisma_migrations',
  'releases',
  'timelines',
  'events',
  'blobs',
  'counters',
  'idempotency_keys',
  'snapshots',
  'rechecks',
  'placements',
];

/** Every row of every read table, for comparing live tables with rebuilt ones. */
export async function dumpReadTables(db: Database) {
  const tables = await db.$queryRaw<{ name: string }[]>`
    SELECT tablename::text AS name FROM pg_tables WHERE schemaname = 'public' AND tablename <> ALL (${NOT_READ_TABLES}::text[])`;
  const dump: Record<string, string[]> = {};
  for (const { name } of tables) {
    const rows = await db.$queryRawUnsafe<{ row: string }[]>(`SELECT to_jsonb(t)::text AS row FROM "${name}" t`);
    dump[name] = rows.map(({ row }) => row).sort();
  }
  return dump;
}
