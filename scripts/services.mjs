// Throw-away servers on loopback, and a disk that can be filled, for tests and benchmarks.
import { execFile, spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, constants, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { appendFile, truncate } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';

const NOBODY = 65534;
/** PostgreSQL and PgBouncer refuse to run as root. */
const UNPRIVILEGED = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
const { O_APPEND, O_WRONLY } = constants;
const DEBIAN_POSTGRES = '/usr/lib/postgresql';

/** Where a program is, or nothing. Debian keeps PostgreSQL's server programs and PgBouncer off a user's PATH. */
export function findProgram(name) {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES).sort((a, b) => b - a) : [];
  const debian = ['/usr/sbin', ...versions.map((version) => join(DEBIAN_POSTGRES, version, 'bin'))];
  return [...process.env.PATH.split(delimiter), ...debian]
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

function requireProgram(name, from) {
  const path = findProgram(name);
  if (!path) throw new Error(`${name} is not installed. Debian and conda-forge have it in the package ${from}.`);
  return path;
}

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A server that can be stopped, and started again at the same address. */
class Service {
  #child;

  constructor({ url, folder, launch, ready, stopSignal = 'SIGTERM' }) {
    Object.assign(this, { url, folder, launch, ready, stopSignal });
  }

  get pid() {
    return this.#child.pid;
  }

  get isRunning() {
    return this.#child.exitCode === null && this.#child.signalCode === null;
  }

  async start() {
    const child = (this.#child = this.launch());
    let output = '';
    await new Promise((resolve, reject) => {
      child.once('error', reject).once('close', () => reject(new Error(`${child.spawnfile} ended:\n${output}`)));
      const hear = (chunk) => {
        if (output.includes(this.ready) || (output += chunk).includes(this.ready)) resolve();
      };
      child.stdout.on('data', hear);
      child.stderr.on('data', hear);
    });
    return this;
  }

  async stop(signal = this.stopSignal) {
    if (this.#child.kill(signal)) await once(this.#child, 'exit');
  }

  async remove() {
    await this.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }
}

function newFolder(name, user) {
  const folder = mkdtempSync(join(tmpdir(), `tierline-${name}-`));
  if (user) chownSync(folder, user.uid, user.gid);
  return folder;
}

const withPort = (url, port) => Object.assign(new URL(url), { port }).href;

class Postgres extends Service {
  constructor(url, { disk, settings = [] }) {
    const folder = newFolder('postgres', UNPRIVILEGED);
    super({ url, folder, launch: () => this.#launch(), ready: 'ready to accept', stopSignal: 'SIGINT' });
    Object.assign(this, { disk, settings, data: join(disk?.path ?? folder, randomUUID()) });
    this.options = { cwd: folder, env: { ...process.env, LC_ALL: 'C' }, ...UNPRIVILEGED };
  }

  run(program, ...args) {
    return promisify(execFile)(requireProgram(program, 'postgresql'), args, this.options);
  }

  async startStandby() {
    const standby = new Postgres(withPort(this.url, await freePort()), this);
    const copy = ['--checkpoint=fast', '--no-sync', '--no-manifest', '--write-recovery-conf'];
    await standby.run('pg_basebackup', `--dbname=${this.url}`, `--pgdata=${standby.data}`, ...copy);
    return standby.start();
  }

  /** For a standby that was stopped, and so lacks the last commits. The primary crashes, and they change addresses. */
  async takeOver(primary) {
    await primary.stop('SIGQUIT');
    [this.url, primary.url] = [primary.url, this.url];
    await this.start();
    await this.run('pg_ctl', 'promote', `--pgdata=${this.data}`);
  }

  async remove() {
    await super.remove();
    rmSync(this.data, { recursive: true, force: true });
  }

  #launch() {
    const address = ['listen_addresses=127.0.0.1', `port=${new URL(this.url).port}`, 'unix_socket_directories='];
    const settings = [...address, 'max_connections=300', ...this.settings].flatMap((setting) => ['-c', setting]);
    return spawn(requireProgram('postgres', 'postgresql'), ['-D', this.data, ...settings], this.options);
  }
}

export async function startPostgres(options = {}) {
  const password = randomUUID();
  const postgres = new Postgres(`postgresql://tierline:${password}@127.0.0.1:${await freePort()}/postgres`, options);
  writeFileSync(join(postgres.folder, 'password'), password);
  const access = ['--username=tierline', '--pwfile=password', '--auth=scram-sha-256'];
  await postgres.run('initdb', `--pgdata=${postgres.data}`, '--encoding=UTF8', '--no-sync', ...access);
  return postgres.start();
}

/** In front of one database, with PgBouncer's defaults but for `settings`. */
export async function startPgBouncer(databaseUrl, settings = []) {
  const pgbouncer = requireProgram('pgbouncer', 'pgbouncer');
  const folder = newFolder('pgbouncer', UNPRIVILEGED);
  const { username, password, hostname, port: behind } = new URL(databaseUrl);
  const port = await freePort();
  const own = ['listen_addr=127.0.0.1', `listen_port=${port}`, 'unix_socket_dir=', 'auth_file=users', ...settings];
  const lines = ['[databases]', `* = host=${hostname} port=${behind}`, '[pgbouncer]', ...own, ''];
  writeFileSync(join(folder, 'pgbouncer.ini'), lines.join('\n'));
  writeFileSync(join(folder, 'users'), `"${username}" "${password}"\n`);
  return new Service({
    url: withPort(databaseUrl, port),
    folder,
    launch: () => spawn(pgbouncer, ['pgbouncer.ini'], { cwd: folder, ...UNPRIVILEGED }),
    ready: 'process up',
    stopSignal: 'SIGKILL',
  }).start();
}

async function startRedisServer({ password, settings, flags = [], ready }) {
  const redis = requireProgram('redis-server', 'redis-server');
  const folder = newFolder('redis');
  const port = await freePort();
  const lines = ['bind 127.0.0.1', `port ${port}`, `requirepass ${password}`, ...settings, ''];
  return new Service({
    url: `redis://:${password}@127.0.0.1:${port}`,
    folder,
    launch: () => {
      // Each time, since a Sentinel has servers rewrite the file, and a replica saves what it is sent.
      writeFileSync(join(folder, 'redis.conf'), lines.join('\n'));
      rmSync(join(folder, 'dump.rdb'), { force: true });
      return spawn(redis, [join(folder, 'redis.conf'), ...flags], { cwd: folder });
    },
    ready,
  }).start();
}

/** It keeps nothing on disk, so a restart empties it. */
export function startRedis({ password = randomUUID(), settings = [] } = {}) {
  const own = ['save ""', `masterauth ${password}`, 'repl-diskless-sync-delay 0', ...settings];
  return startRedisServer({ password, settings: own, ready: 'Ready to accept connections' });
}

/** It has a password of its own. */
export function startSentinel(name, primaryUrl) {
  const { hostname, port, password } = new URL(primaryUrl);
  const settings = [`sentinel monitor ${name} ${hostname} ${port} 1`, `sentinel auth-pass ${name} ${password}`];
  return startRedisServer({ password: randomUUID(), settings, flags: ['--sentinel'], ready: '+monitor' });
}

/**
 * A tmpfs in a user namespace, which takes no privilege. It is mounted for one idle process alone, and others of the same
 * user reach it through that process's root.
 */
export async function mountDisk(megabytes, { forPostgres = false } = {}) {
  const user = forPostgres ? UNPRIVILEGED : undefined;
  const folder = newFolder('disk', user);
  const script = `mount -t tmpfs -o size=${megabytes}m none "$0" && : > "$0/filler" && echo mounted && exec cat`;
  const launch = () =>
    spawn('unshare', ['--map-root-user', '--mount', 'sh', '-c', script, folder], { cwd: '/', ...user });
  const holder = await new Service({ folder, launch, ready: 'mounted' }).start();
  const path = `/proc/${holder.pid}/root${folder}`;
  const filler = join(path, 'filler');
  return {
    path,
    async fill() {
      try {
        for (const zeros = Buffer.alloc(2 ** 24); ;) await appendFile(filler, zeros, { flag: O_WRONLY | O_APPEND });
      } catch (error) {
        if (error.code !== 'ENOSPC') throw error;
      }
    },
    free: () => truncate(filler),
    remove: () => holder.remove(),
  };
}

export function canMountDisk() {
  return spawnSync('unshare', ['--map-root-user', '--mount', 'true'], { cwd: '/', ...UNPRIVILEGED }).status === 0;
}
