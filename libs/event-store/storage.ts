import { existsSync } from 'node:fs';
import pg from 'pg';
import { Database } from './database.ts';
import { databaseFolder, EmbeddedPostgres } from './embedded/embedded-postgres.ts';
import type { SessionSettings } from './embedded/messages.ts';
import { keepUp, UPKEEP_INTERVAL_MS } from './embedded/upkeep.ts';
import type { Continuity } from './external/continuity.ts';
import { cannotConnect, ExternalPostgres } from './external/external-postgres.ts';
import { migrate } from './migrate.ts';
import { type Outage, outageOf } from './outage.ts';

export interface StorageOptions {
  /** Where the embedded database lives. Not used when there is a `databaseUrl`. */
  readonly dataDir: string;
  readonly databaseUrl?: string;
}

const POOL_SIZE = 10;
/** Prisma sends and reads times without their zone. */
const SESSION = { search_path: 'public', TimeZone: 'UTC' };
/**
 * With so little memory, these rows spill into a file of some 300 kB beside the tables. A small write would prove less,
 * since it fits in a page that is already there, and it would add to the WAL.
 */
const NEEDS_ROOM = `
  SET LOCAL work_mem = '64kB'; SET LOCAL temp_tablespaces = '';
  SELECT count(*) FROM generate_series(1, 20000)`;

/** An open, migrated PostgreSQL, embedded or not. */
export class Storage {
  readonly db: Database;
  private readonly pools: pg.Pool[] = [];
  private readonly pool: pg.Pool;
  private readonly upkeep?: NodeJS.Timeout;

  private constructor(private readonly server: EmbeddedPostgres | ExternalPostgres) {
    this.pool = this.createPool(POOL_SIZE);
    this.db = new Database(this.pool, { embedded: this.embedded });
    if (this.embedded) this.upkeep = setInterval(() => void this.keepUp(), UPKEEP_INTERVAL_MS);
  }

  /** `onFatal` hears that this process cannot go on: the embedded database has stopped, or PostgreSQL has failed over. */
  static async open({ dataDir, databaseUrl }: StorageOptions, onFatal?: (error: Error) => void): Promise<Storage> {
    const storage = new Storage(
      await (databaseUrl ? ExternalPostgres.connect(databaseUrl, onFatal) : EmbeddedPostgres.start(dataDir, onFatal)),
    );
    try {
      await storage.migrate();
    } catch (error) {
      await storage.close();
      throw error;
    }
    return storage;
  }

  /** Whether an embedded database has been made in the folder. */
  static existsIn(dataDir: string): boolean {
    return existsSync(databaseFolder(dataDir));
  }

  get embedded(): boolean {
    return this.server instanceof EmbeddedPostgres;
  }

  /** Changes with each failover. What is kept outside the database, and derived from it, must be kept under this. */
  get timeline(): string {
    return this.continuity?.timeline ?? 'embedded';
  }

  /** When the first process came up after the last failover, if there has been one. */
  async lastFailover(): Promise<Date | undefined> {
    const [last, previous] = await this.db.timeline.findMany({ orderBy: { since: 'desc' }, take: 2 });
    return previous && last!.since;
  }

  /** Notes the events up to now, so that those which a failover loses can be named. */
  async witness(): Promise<void> {
    await this.continuity?.witness(this.db);
  }

  /** What would keep a command from being recorded just now. */
  async outage(): Promise<Outage | undefined> {
    try {
      await this.pool.query(NEEDS_ROOM);
      const [mode] = await this.db.lookUp<{ readOnly: string }>`
        SELECT current_setting('transaction_read_only') AS read_only`;
      return mode!.readOnly === 'on' ? 'read-only' : undefined;
    } catch (error) {
      return outageOf(error) ?? 'unreachable';
    }
  }

  /** A pool that is closed with the storage. */
  createPool(size: number, settings: SessionSettings = {}, { pipeline = false } = {}): pg.Pool {
    const pool = new pg.Pool({ ...this.server.clientConfig({ ...SESSION, ...settings }), max: size, pipeline });
    // A lost connection also fails the query that needs it, which is where it is reported. Unheard, these events
    // would end the process.
    pool.on('error', () => {});
    pool.on('connect', (client) => client.on('error', () => {}));
    this.pools.push(pool);
    return pool;
  }

  async close(): Promise<void> {
    clearInterval(this.upkeep);
    await this.db.$disconnect();
    await Promise.all(this.pools.map((pool) => pool.end()));
    if (this.server instanceof EmbeddedPostgres) await this.server.stop();
  }

  private get continuity(): Continuity | undefined {
    return this.server instanceof ExternalPostgres ? this.server.continuity : undefined;
  }

  /** A checkpoint on a full disk would stop the database, which until then can still be read. */
  private async keepUp(): Promise<void> {
    // What makes upkeep fail also fails the commands, and they report it.
    if (!(await this.outage())) await keepUp(this.pool).catch(() => {});
  }

  private async migrate(): Promise<void> {
    const client = await this.pool.connect().catch((error: unknown) => {
      throw cannotConnect(error);
    });
    try {
      await migrate(client);
    } finally {
      client.release();
    }
    await this.db.timeline.createMany({ data: { id: this.timeline, since: new Date() }, skipDuplicates: true });
  }
}
