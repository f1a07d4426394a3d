import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Role } from '#domain';
import { createStorage } from '../../libs/event-store/testing/storage.ts';
import { Caller } from './caller.ts';
import { type Env, spawnCli } from './cli.ts';
import { until } from './until.ts';

type Storage = Awaited<ReturnType<typeof createStorage>>;

interface Options {
  env?: Env;
  args?: string[];
}

/** The built server on a free port: embedded, or on TEST_DATABASE_URL and TEST_REDIS_URL when they are set. */
export async function startServer(options: Options = {}) {
  const server = new TestServer(await createStorage(), options);
  await server.start().catch(async (error) => {
    await server.stop();
    throw error;
  });
  return server;
}

export class TestServer {
  url = '';
  readonly admin: Caller;
  readonly stranger = new Caller(this);
  readonly env: Env;
  private readonly args: string[];
  private child?: ChildProcess;
  private output = '';

  constructor(
    readonly storage: Storage,
    { env, args = [] }: Options,
  ) {
    this.env = { TIERLINE_ADMIN_TOKEN: randomUUID(), ...storage.env, ...env };
    this.args = args;
    this.admin = new Caller(this, this.env.TIERLINE_ADMIN_TOKEN);
  }

  get dataDir() {
    return this.storage.dataDir;
  }

  /** Everything that the server has printed, over all its starts. */
  log() {
    return this.output;
  }

  async user(user: string, role: Role, { tenant, cluster }: { tenant?: string; cluster?: string } = {}) {
    const { token } = await this.admin.post('/tokens', { user, role, cluster, tenants: tenant ? [tenant] : [] });
    return new Caller(this, token);
  }

  /** A later start takes a new port, which callers follow. */
  async start() {
    const from = this.output.length;
    const child = spawnCli(['serve', '--data', this.dataDir, '--port', '0', ...this.args], this.env);
    this.child = child;
    let closed = false;
    child.on('close', () => (closed = true));
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (chunk) => (this.output += chunk));
    }
    this.url = await until(
      () => {
        const printed = this.output.slice(from);
        if (closed) throw new Error(`The server did not start:\n${printed}`);
        return /Tierline is ready at (\S+)\n/.exec(printed)?.[1];
      },
      'the server to start',
      170_000,
    );
  }

  /** Null while it runs. */
  get exitCode() {
    return this.child?.exitCode ?? null;
  }

  /** Ends the process and keeps its data. */
  async kill(signal: NodeJS.Signals = 'SIGKILL') {
    const { child } = this;
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    child.kill(signal);
    await once(child, 'close');
  }

  async restart() {
    await this.kill('SIGTERM');
    await this.start();
  }

  /** Ends the process and removes its data. */
  async stop() {
    await this.kill();
    await this.storage.remove();
  }
}
