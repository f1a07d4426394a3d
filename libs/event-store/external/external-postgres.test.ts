import { execFileSync } from 'node:child_process';
import { chmodSync, chownSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { findProgram, type Postgres, startPgBouncer, startPostgres } from '#services';
import { type DatabaseFailedOver, EventStore, outageOf, Storage } from '../index.ts';
import { add } from '../testing/tally.ts';

const installed = Boolean(findProgram('initdb') && findProgram('pgbouncer'));
if (!installed) console.warn('Skipping the tests of an external database: they need PostgreSQL and PgBouncer.');

async function open(databaseUrl: string) {
  const failovers: DatabaseFailedOver[] = [];
  const storage = await Storage.open({ dataDir: '', databaseUrl }, (error) => failovers.push(error as never));
  onTestFinished(() => storage.close());
  return { storage, store: new EventStore(storage.db, {}), failovers };
}

describe.runIf(installed)('an external PostgreSQL', () => {
  let postgres: Postgres;
  beforeAll(async () => void (postgres = await startPostgres()));
  afterAll(() => postgres.remove());

  /** Keeps a copy as it is now, and gives the function that puts it in the primary's place. */
  async function lagBehind() {
    const standby = await postgres.startStandby();
    await standby.stop();
    return async () => {
      await standby.takeOver(postgres);
      await postgres.remove();
      postgres = standby;
    };
  }

  it('is the same one after a crash', async () => {
    const { storage, store, failovers } = await open(postgres.url);
    await add(store, 'kept', 1);
    await storage.witness();
    await postgres.stop('SIGQUIT');
    expect(await storage.outage()).toBe('unreachable');
    await postgres.start();
    expect((await add(store, 'kept', 1)).result).toBe(2);
    expect([failovers, await storage.lastFailover()]).toEqual([[], undefined]);
  });

  it('answers no process from before a failover, though others have appended past what it saw', async () => {
    const [watchful, unaware] = [await open(postgres.url), await open(postgres.url)];
    const failOver = await lagBehind();
    const { position } = await add(watchful.store, 'lost', 1, 2);
    await watchful.storage.witness();
    await failOver();

    const later = await open(postgres.url);
    await add(later.store, 'lost', 10, 20, 30);
    for (const { store } of [watchful, unaware]) await expect(add(store, 'lost', 1)).rejects.toSatisfy(outageOf);
    expect(watchful.failovers.map(({ lost }) => lost.map((it) => [Number(it.position), it.stream]))).toEqual([
      [
        [position - 1, 'tally/lost'],
        [position, 'tally/lost'],
      ],
    ]);
    expect(unaware.failovers).toMatchObject([{ lost: [] }]);
    expect(later.storage.timeline).not.toBe(watchful.storage.timeline);
    expect(await later.storage.lastFailover()).toBeInstanceOf(Date);
  });

  it('is not the same once its disk was put back, on the same timeline', async () => {
    const { storage, store, failovers } = await open(postgres.url);
    const copy = await postgres.startStandby();
    onTestFinished(() => postgres.start().then(() => copy.remove()));
    await expect(open(copy.url)).rejects.toThrow('the server is a standby');
    await copy.stop();
    await add(store, 'rolled-back', 1);
    await storage.witness();
    await postgres.stop();
    rmSync(join(copy.data, 'standby.signal'));
    await Object.assign(copy, { url: postgres.url }).start();
    await expect(store.head()).rejects.toSatisfy(outageOf);
    expect(failovers).toMatchObject([{ lost: [{ stream: 'tally/rolled-back' }] }]);
    await copy.stop();
  });

  it('may hide its WAL, and then every restart counts as a failover', async () => {
    const admin = (await open(postgres.url)).storage.createPool(1);
    await admin.query(`CREATE USER hosted PASSWORD 'hosted'`);
    await admin.query('CREATE DATABASE hosted OWNER hosted');
    const url = Object.assign(new URL(postgres.url), { pathname: 'hosted' });
    const hosted = Object.assign(new URL(url), { username: 'hosted', password: 'hosted' }).href;
    await open(hosted);
    await (
      await open(url.href)
    ).storage.db.$executeRaw`REVOKE EXECUTE ON FUNCTION pg_walfile_name FROM PUBLIC`;
    const { storage, failovers } = await open(hosted);
    await postgres.stop();
    await postgres.start();
    expect([await storage.outage(), failovers.length]).toEqual(['unreachable', 1]);
  });

  it('is known to take no writes when it is read-only', async () => {
    const { storage, store } = await open(postgres.url);
    await storage.db.$executeRaw`SET default_transaction_read_only = on`;
    expect(await storage.outage()).toBe('read-only');
    expect(await add(store, 'refused', 1).catch(outageOf)).toBe('read-only');
  });

  it.each([[[]], [['server_round_robin=1', 'min_pool_size=2']]])(
    'is refused behind a pooler in transaction mode %j',
    async (settings) => {
      const pooler = await startPgBouncer(postgres.url, ['pool_mode=transaction', ...settings]);
      onTestFinished(() => pooler.remove());
      await expect(open(pooler.url)).rejects.toThrow('Set pool_mode = session');
    },
  );

  it('takes sslmode as psql does', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'tierline-tls-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    chmodSync(folder, 0o755);
    const make = 'req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=localhost';
    for (const name of ['own', 'other']) {
      execFileSync('openssl', `${make} -keyout ${name}.key -out ${name}.crt`.split(' '), {
        cwd: folder,
        stdio: 'ignore',
      });
    }
    const { uid, gid } = statSync(postgres.data);
    chownSync(join(folder, 'own.key'), uid, gid);

    const ENCRYPTED = 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()';
    const ours = async (url: string) => {
      const storage = await Storage.open({ dataDir: '', databaseUrl: url }).catch(() => undefined);
      const answer = await storage?.createPool(1).query(ENCRYPTED);
      await storage?.close();
      return answer ? String(answer.rows[0].ssl)[0] : 'refused';
    };
    const psql = (url: string) => {
      try {
        const options = { encoding: 'utf8', stdio: 'pipe', env: { HOME: folder } } as const;
        return execFileSync(findProgram('psql')!, [url, '-XAtc', ENCRYPTED], options).trim();
      } catch {
        return 'refused';
      }
    };
    const compare = async (host: string, ...queries: string[]) => {
      const outcomes = [];
      for (const query of queries) {
        const url = `${postgres.url.replace('127.0.0.1', host)}?${query}`;
        outcomes.push(await ours(url));
        expect([query, outcomes.at(-1)]).toEqual([query, psql(url)]);
      }
      return outcomes.join();
    };
    const plain = ['', 'sslmode=disable', 'sslmode=allow', 'sslmode=prefer', 'sslmode=require'];
    const rooted = (name: string) =>
      ['require', 'verify-ca', 'verify-full'].map((mode) => `sslmode=${mode}&sslrootcert=${folder}/${name}.crt`);

    vi.stubEnv('PGSSLMODE', undefined);
    expect(await compare('127.0.0.1', ...plain, 'sslmode=sure')).toBe('f,f,f,f,refused,refused');
    await postgres.stop();
    postgres.settings = ['ssl=on', `ssl_cert_file=${folder}/own.crt`, `ssl_key_file=${folder}/own.key`];
    await postgres.start();
    expect(await compare('127.0.0.1', ...plain, 'sslmode=verify-full')).toBe('t,f,f,t,t,refused');
    expect(await compare('127.0.0.1', ...rooted('own'))).toBe('t,t,refused');
    expect(await compare('localhost', ...rooted('own'), ...rooted('other'))).toBe('t,t,t,refused,refused,refused');
    // These ask for public roots, or meant to in earlier releases.
    for (const query of ['ssl=true', 'sslmode=verify-ca', 'sslmode=require&sslrootcert=system']) {
      await expect(open(`${postgres.url}?${query}`)).rejects.toThrow('self-signed certificate');
    }
  });
});
