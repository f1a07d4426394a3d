import { createHash, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Storage } from '#event-store';

export const HEARTBEAT_MS = 2000;
const SILENT_SECONDS = 10;
/** Long enough that a worker which was only paused does not come back while its queues are being removed. */
const GONE_SECONDS = 600;

/** Knows which workers there are. The embedded database serves one process, which so needs no row. */
@Injectable()
export class Roster {
  /** This process, as a worker. */
  readonly self: string;

  constructor(private readonly storage: Storage) {
    this.self = storage.embedded ? 'embedded' : randomUUID().slice(0, 8);
  }

  async renew(): Promise<void> {
    await this.storage.db.$executeRaw`
      INSERT INTO workers (id, seen_at) VALUES (${this.self}, now()) ON CONFLICT (id) DO UPDATE SET seen_at = now()`;
  }

  /** The row stays, so that a projector removes the queues. */
  async leave(): Promise<void> {
    await this.storage.db.$executeRaw`
      UPDATE workers SET seen_at = now() - make_interval(secs => ${SILENT_SECONDS}) WHERE id = ${this.self}`;
  }

  async read(): Promise<{ present: string[]; gone: string[] }> {
    if (this.storage.embedded) return { present: [this.self], gone: [] };
    const rows = await this.storage.db.lookUp<{ id: string; silence: number }>`
      SELECT id, extract(epoch FROM now() - seen_at)::float8 AS silence FROM workers ORDER BY id`;
    return {
      present: rows.filter(({ silence }) => silence < SILENT_SECONDS).map(({ id }) => id),
      gone: rows.filter(({ silence }) => silence > GONE_SECONDS).map(({ id }) => id),
    };
  }

  async forget(id: string): Promise<void> {
    await this.storage.db.worker.deleteMany({ where: { id } });
  }
}

/** Rendezvous hashing: when a worker comes or goes, only the clusters that it gains or had move. */
export function workerFor(cluster: string, workers: Iterable<string>): string | undefined {
  const ranked = Array.from(workers, (worker) => ({
    worker,
    rank: createHash('sha256').update(`${worker} ${cluster}`).digest().readUInt32BE(),
  }));
  return ranked.sort((a, b) => b.rank - a.rank)[0]?.worker;
}
