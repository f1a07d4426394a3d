import pg from 'pg';
import { TRANSACTION_TIMEOUT_MS } from '../database.ts';
import type { SessionSettings } from '../embedded/messages.ts';
import { describeError, StorageError } from '../errors.ts';
import { DatabaseOutage, isConnectionFailure } from '../outage.ts';
import { Continuity } from './continuity.ts';
import { urlsToTry } from './ssl-mode.ts';

const CONNECT_TIMEOUT_MS = 10_000;
const NO_TLS = 'The server does not support SSL connections';

/** The PostgreSQL at DATABASE_URL, directly or through a pooler in session mode. */
export class ExternalPostgres {
  private constructor(
    private readonly url: string,
    readonly continuity: Continuity,
  ) {}

  static async connect(databaseUrl: string, onFailover?: (error: Error) => void): Promise<ExternalPostgres> {
    const failures: unknown[] = [];
    for (const url of urlsToTry(databaseUrl)) {
      try {
        await requireOwnSessions(url);
        return new ExternalPostgres(url, new Continuity(onFailover));
      } catch (error) {
        if (error instanceof StorageError) throw error;
        failures.push(error);
        // A server that is just starting must not leave this process without TLS for good.
        if (isConnectionFailure(error)) break;
      }
    }
    throw cannotConnect(failures.find((error) => describeError(error) !== NO_TLS) ?? failures[0]);
  }

  clientConfig(settings: SessionSettings): pg.PoolConfig {
    // oxlint-disable-next-line typescript/no-misused-promises -- The pool awaits it, though its types do not say so.
    return { ...connectionTo(this.url), onConnect: (client) => this.prepare(client, settings) };
  }

  /** The settings go in a query, because PgBouncer refuses them as start-up parameters. */
  private async prepare(client: pg.ClientBase, settings: SessionSettings): Promise<void> {
    // A process that vanishes in mid-append must not keep the log locked against all the others.
    const all = { idle_in_transaction_session_timeout: String(TRANSACTION_TIMEOUT_MS), ...settings };
    const statements = Object.entries(all).map(([name, value]) => `SET ${name} = '${value}'`);
    await client.query(firstQuery(statements.join(';'))).catch((error: unknown) => {
      throw new DatabaseOutage(describeError(error), { cause: error });
    });
    await this.continuity.check(client);
  }
}

export function cannotConnect(cause: unknown): StorageError {
  return new StorageError(
    `Cannot connect to PostgreSQL: ${describeError(cause)}. Check DATABASE_URL, and that the server is running.`,
  );
}

function connectionTo(url: string): pg.ClientConfig {
  return {
    connectionString: url,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: CONNECT_TIMEOUT_MS,
    fallback_application_name: 'tierline',
  };
}

/** A pooler accepts a connection at once, and makes its first query wait for a server. */
function firstQuery(text: string): pg.QueryConfig & { query_timeout: number } {
  return { text, query_timeout: CONNECT_TIMEOUT_MS };
}

/**
 * In transaction mode, a pooler either lends two clients the same server process, or lends one client several. It
 * would lose LISTEN and the session's settings without any error.
 */
async function requireOwnSessions(url: string): Promise<void> {
  const clients = [0, 1].map(() => new pg.Client(connectionTo(url)).on('error', () => {}));
  try {
    for (const client of clients) await client.connect();
    const owners = new Map<number, number>();
    for (const turn of [0, 0, 1, 1, 0, 1]) {
      const { rows } = await clients[turn]!.query<{ pid: number }>(firstQuery('SELECT pg_backend_pid() AS pid'));
      const { pid } = rows[0]!;
      if ((owners.get(pid) ?? turn) !== turn || owners.set(pid, turn).size > clients.length) {
        throw new StorageError(
          'DATABASE_URL leads to a pooler in transaction or statement mode, which loses the LISTEN and the session settings that Tierline needs. Set pool_mode = session for this database, or connect directly.',
        );
      }
    }
  } finally {
    await Promise.all(clients.map((client) => client.end()));
  }
}
