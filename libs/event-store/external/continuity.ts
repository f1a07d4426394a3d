import type pg from 'pg';
import type { Database } from '../database.ts';
import type { Event as EventRow } from '../generated/client.ts';
import { DatabaseOutage } from '../outage.ts';

const REMEMBERED_EVENTS = 1000;

export type SeenEvent = Pick<EventRow, 'position' | 'hash' | 'type' | 'stream' | 'actor' | 'requestId' | 'at'>;

export class DatabaseFailedOver extends DatabaseOutage {
  readonly code = 'failed-over';

  constructor(readonly lost: readonly SeenEvent[]) {
    const what =
      lost.length === 0
        ? 'It has every event that this process had seen.'
        : `It has lost events ${lost[0]!.position} to ${lost.at(-1)!.position}, which this process had seen.`;
    super(`PostgreSQL has failed over, or was restored. ${what} Start this process again, so that it reads afresh.`);
  }
}

/**
 * Notices that the database is not the one that this process has been reading. After a failover that loses commits,
 * positions, revisions and change numbers are given out again, so whatever is cached under them is wrong. No
 * connection outlives a failover, so checking each new one before its first use leaves no gap.
 */
export class Continuity {
  /** Changes whenever a standby is promoted. Known from the first connection on. */
  timeline?: string;
  private seen: SeenEvent[] = [];
  private failure?: DatabaseFailedOver;

  constructor(private readonly onFailover?: (error: DatabaseFailedOver) => void) {}

  /** Remembers the end of the log, so that a loss can be named. */
  async witness(db: Database): Promise<void> {
    const added = await db.lookUp<SeenEvent>`
      SELECT position, hash, type, stream, actor, request_id, at FROM events
      WHERE position > ${this.seen.at(-1)?.position ?? 0} ORDER BY position DESC LIMIT ${REMEMBERED_EVENTS}`;
    this.seen = [...this.seen, ...added.reverse()].slice(-REMEMBERED_EVENTS);
  }

  /**
   * A new timeline counts even with no event missing, since a query may have read further than `witness` did. Missing
   * events count even on the same timeline, as after a disk was put back from a snapshot.
   */
  async check(client: pg.ClientBase): Promise<void> {
    const timeline = await timelineOf(client);
    this.timeline ??= timeline;
    const isWhole = (await missing(client, this.seen.slice(-1))).length === 0;
    if (timeline !== this.timeline || !isWhole) {
      const lost = await missing(client, this.seen);
      if (!this.failure) {
        this.failure = new DatabaseFailedOver(lost);
        this.onFailover?.(this.failure);
      }
    }
    if (this.failure) throw this.failure;
  }
}

async function timelineOf(client: pg.ClientBase): Promise<string> {
  const { rows } = await client.query<{ standby: boolean; started: string }>(
    'SELECT pg_is_in_recovery() AS standby, extract(epoch FROM pg_postmaster_start_time())::text AS started',
  );
  const { standby, started } = rows[0]!;
  if (standby) throw new DatabaseOutage('the server is a standby, and takes no writes');
  try {
    const wal = await client.query<{ file: string }>('SELECT pg_walfile_name(pg_current_wal_lsn()) AS file');
    return String(Number.parseInt(wal.rows[0]!.file.slice(0, 8), 16));
  } catch (error) {
    // Some hosted services hide the WAL. There, every restart must be taken for a failover.
    if ((error as pg.DatabaseError).severity !== 'ERROR') throw error;
    return started;
  }
}

/** By hash, since other processes may already have filled the same positions with other events. */
async function missing(client: pg.ClientBase, events: readonly SeenEvent[]): Promise<SeenEvent[]> {
  if (events.length === 0) return [];
  const { rows } = await client.query<{ hash: string }>('SELECT hash FROM public.events WHERE position = ANY ($1)', [
    events.map(({ position }) => position),
  ]);
  const kept = new Set(rows.map(({ hash }) => hash));
  return events.filter(({ hash }) => !kept.has(hash));
}
