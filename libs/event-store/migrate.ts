import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type pg from 'pg';
import { sha256 } from './encoding.ts';
import { NewerData, StorageError } from './errors.ts';
import { packagePath, PROGRAM_VERSION, requireKnownRelease } from './program.ts';

// Prisma's own lock and ledger, so that `prisma migrate` agrees with what is applied here.
const MIGRATION_LOCK = 72707369;
const CREATE_LEDGER = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

/** The SQL of each migration that this program knows, by name, oldest first. */
function readMigrations(): Map<string, string> {
  const folder = packagePath('prisma/migrations');
  const names = readdirSync(folder).filter((name) => /^\d+_/.test(name));
  return new Map(names.sort().map((name) => [name, readFileSync(join(folder, name, 'migration.sql'), 'utf8')]));
}

/** Applies the missing migrations, all or none. Processes that start together take turns. */
export async function migrate(client: pg.ClientBase): Promise<void> {
  await client.query('BEGIN');
  try {
    await client.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
    await client.query(CREATE_LEDGER);
    for (const [name, sql] of await pendingMigrations(client)) {
      await client.query(sql);
      await client.query(
        `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
         VALUES ($1, $2, $3, now(), 1)`,
        [randomUUID(), sha256(sql), name],
      );
    }
    await recordRelease(client);
    await client.query('COMMIT');
  } catch (error) {
    await client.query('ROLLBACK');
    throw error;
  }
}

async function pendingMigrations(client: pg.ClientBase): Promise<Map<string, string>> {
  const pending = readMigrations();
  const applied = await client.query<{ name: string; checksum: string }>(
    `SELECT migration_name AS name, checksum FROM _prisma_migrations
     WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL`,
  );
  for (const { name, checksum } of applied.rows) {
    const sql = pending.get(name);
    if (sql === undefined) throw new NewerData(`it has the migration ${name}, which this version does not know`);
    if (sha256(sql) !== checksum) {
      throw new StorageError(`The migration ${name} was edited after it was applied. Restore its file.`);
    }
    pending.delete(name);
  }
  return pending;
}

async function recordRelease(client: pg.ClientBase): Promise<void> {
  const releases = await client.query<{ version: string }>('SELECT version FROM releases');
  for (const { version } of releases.rows) requireKnownRelease(version);
  await client.query('INSERT INTO releases (version) VALUES ($1) ON CONFLICT DO NOTHING', [PROGRAM_VERSION]);
}
