import pg from 'pg';
import { type Disk, mountDisk, type Postgres, startPostgres } from '#services';
import { type Logged, toLogged } from '../evidence.ts';
import { waitFor } from '../within.ts';

/** Room for a primary and a standby through a long run. Filling it takes this much memory. */
const DISK_MEGABYTES = 768;
const SETTINGS = ['max_wal_size=64MB', 'min_wal_size=32MB'];

type Row = Parameters<typeof toLogged>[0] & { readonly hash: string };

/** A PostgreSQL at one address, on a disk of its own, whose primary can be replaced. */
export class ReplicatedPostgres {
  private standby?: Postgres;

  private constructor(
    readonly disk: Disk,
    public primary: Postgres,
    readonly url = primary.url,
  ) {}

  static async start(): Promise<ReplicatedPostgres> {
    const disk = await mountDisk(DISK_MEGABYTES, { forPostgres: true });
    try {
      return new ReplicatedPostgres(disk, await startPostgres({ disk, settings: SETTINGS }));
    } catch (error) {
      await disk.remove();
      throw error;
    }
  }

  get pid(): number {
    return this.primary.pid;
  }

  /** Starts a streaming standby, and cuts it off. What is committed from now on will be lost. */
  async letStandbyLag(): Promise<void> {
    this.standby = await this.primary.startStandby();
    await this.standby.stop();
  }

  /** Gives the events that the old primary has and the new one lacks, as the two databases themselves tell. */
  async failOver(): Promise<Logged[]> {
    const [old, promoted] = [this.primary, this.standby!];
    await promoted.takeOver(old);
    [this.primary, this.standby] = [promoted, old];
    await old.start();
    const [before, after] = await Promise.all([eventsIn(old), eventsIn(promoted)]);
    await old.stop('SIGQUIT');
    await old.remove();
    const kept = new Set(after.map(({ hash }) => hash));
    return before.filter(({ hash }) => !kept.has(hash)).map(toLogged);
  }

  /** PostgreSQL itself ends if its WAL finds no room, and is then started again as its supervisor would. */
  async makeRoom(): Promise<void> {
    await this.disk.free();
    await waitFor('PostgreSQL to come back', async () => {
      if (!this.primary.isRunning) await this.primary.start();
      return query(this.primary, 'SELECT').then(Boolean, () => false);
    });
  }

  async remove(): Promise<void> {
    await Promise.all([this.primary.remove(), this.standby?.remove()]);
    await this.disk.remove();
  }
}

function eventsIn(server: Postgres): Promise<Row[]> {
  return query<Row>(server, 'SELECT hash, type, data, request_id AS "requestId" FROM events ORDER BY position');
}

async function query<Result extends object>({ url }: Postgres, sql: string): Promise<Result[]> {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  return (await client.query<Result>(sql).finally(() => client.end())).rows;
}
