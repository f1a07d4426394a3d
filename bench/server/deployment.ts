import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Storage } from '#event-store';
import { type Service, startPostgres, startRedis } from '#services';
import { User } from './user.ts';
import { type Env, ServerProcess } from './process.ts';

type Backing = Pick<Service, 'url' | 'pid' | 'remove'>;

/** Tierline's processes with a PostgreSQL and a Redis of their own, all thrown away afterwards. */
export class Deployment {
  readonly folder = mkdtempSync(join(tmpdir(), 'tierline-deployment-'));
  readonly processes: readonly ServerProcess[];
  readonly admin: User;
  readonly env: Env;
  private removed = false;
  private turn = 0;

  private constructor(
    readonly postgres: Backing,
    readonly redis: Backing,
    roles: readonly string[],
    env: Env,
  ) {
    const token = randomUUID();
    this.env = { DATABASE_URL: postgres.url, REDIS_URL: redis.url, TIERLINE_ADMIN_TOKEN: token, ...env };
    this.processes = roles.map((role, index) => new ServerProcess(role, join(this.folder, `${index}`), this.env));
    this.admin = new User('admin', token, () => this.nextApi());
  }

  /** Each of `roles` is one process's `--role`. Everything is stopped when `use` ends, or at an interrupt. */
  static async run<T>(roles: readonly string[], env: Env, use: (deployment: Deployment) => Promise<T>): Promise<T> {
    const postgres = await startPostgres();
    const redis = await startRedis().catch(async (error: unknown) => {
      await postgres.remove();
      throw error;
    });
    return Deployment.runOn({ postgres, redis }, roles, env, use);
  }

  /** The same on services that are already running. They too are removed afterwards. */
  static async runOn<T>(
    { postgres, redis }: { postgres: Backing; redis: Backing },
    roles: readonly string[],
    env: Env,
    use: (deployment: Deployment) => Promise<T>,
  ): Promise<T> {
    const deployment = new Deployment(postgres, redis, roles, env);
    const interrupt = (): void => void deployment.remove().finally(() => process.exit(130));
    process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
    try {
      await Promise.all(deployment.processes.map((each) => each.start()));
      return await use(deployment);
    } finally {
      await deployment.remove();
      process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    }
  }

  /** Once it is, nothing of it may be started again. */
  get isRemoved(): boolean {
    return this.removed;
  }

  async addUser(user: string, role: string, tenant?: string): Promise<User> {
    const request = { user, role, tenants: tenant ? [tenant] : [] };
    const { token } = await this.admin.post<{ token: string }>('/tokens', request);
    return new User(user, token, () => this.nextApi());
  }

  async withStorage<T>(use: (storage: Storage) => Promise<T>): Promise<T> {
    const storage = await Storage.open({ dataDir: this.folder, databaseUrl: this.postgres.url });
    return use(storage).finally(() => storage.close());
  }

  /** As a load balancer would: each api process that is up, in turn. */
  private nextApi(): string | undefined {
    const urls = this.processes.flatMap(({ role, url }) => (role.includes('api') && url) || []);
    return urls[this.turn++ % urls.length];
  }

  private async remove(): Promise<void> {
    this.removed = true;
    await Promise.all(this.processes.map((each) => each.kill()));
    await Promise.all([this.postgres.remove(), this.redis.remove()]);
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
