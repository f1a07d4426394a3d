import type { AddressInfo } from 'node:net';
import { Injectable } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { describeError, EventStore } from '#event-store';
import { Config } from './config.ts';
import { ProviderKind } from './discovery.ts';
import { unreadableFiles } from './git-settings.ts';
import { Jobs } from './jobs/jobs.ts';
import { Log } from './log.ts';
import { Loop } from './loop.ts';
import { Probes } from './probes.ts';
import { Projector, ReadTablesBehind } from './projector.ts';
import { Readiness } from './readiness.ts';
import { RequestLog } from './request-log.ts';

/** Runs in every process with the api role, on current read tables, before the first request is served. */
export interface StartupTask {
  /** Lower runs first. The default is 0. */
  readonly order?: number;
  run(): Promise<void>;
}

const STARTUP_TASKS = new ProviderKind<StartupTask>();
export const Startup = STARTUP_TASKS.decorator;

const REQUEST_GRACE_MS = 5000;
const HOUR_MS = 60 * 60 * 1000;
const IDEMPOTENCY_WINDOW_MS = 7 * 24 * HOUR_MS;

/** Starts and stops the parts of a process in the order in which they need each other. */
@Injectable()
export class Lifecycle {
  /** Where this process listens. Known by the time that startup tasks run. */
  url = '';
  private readonly tidying: Loop;

  constructor(
    private readonly config: Config,
    private readonly log: Log,
    private readonly discovery: DiscoveryService,
    private readonly projector: Projector,
    private readonly jobs: Jobs,
    private readonly readiness: Readiness,
    private readonly requestLog: RequestLog,
    private readonly probes: Probes,
    store: EventStore,
  ) {
    this.tidying = new Loop('Forgetting old idempotency keys', log, async () => {
      await store.forgetIdempotencyKeys(new Date(Date.now() - IDEMPOTENCY_WINDOW_MS));
      return HOUR_MS;
    });
  }

  /** Where people reach this server. Never taken from a request, whose sender chooses its Host header. */
  publicUrlOf(path: string): string {
    return (this.config.publicUrl ?? this.url) + path;
  }

  attach(app: NestFastifyApplication): void {
    const fastify = app.getHttpAdapter().getInstance();
    this.requestLog.attach(fastify);
    this.probes.attach(fastify);
  }

  /** Listens first: probes are answered during a long catch-up, and a taken port fails before anything is written. */
  async start(app: NestFastifyApplication, stopping: AbortSignal): Promise<void> {
    const { roles, databaseUrl, dataDir, git } = this.config;
    await this.listen(app);
    if (roles.has('worker')) for (const fault of await unreadableFiles(git)) this.log.warn({}, fault);
    await this.projector.start();
    await this.jobs.start();
    if (roles.has('projector')) this.tidying.start();

    const tasks = roles.has('api') ? STARTUP_TASKS.instances(this.discovery) : [];
    for (const task of tasks.sort((a, b) => (a.order ?? 0) - (b.order ?? 0))) {
      if (await this.readTablesCurrent(stopping)) await task.run();
    }
    if (roles.has('api')) await this.readTablesCurrent(stopping);
    if (stopping.aborted) return;
    this.readiness.phase = 'running';
    this.log.info({ url: this.url, roles: [...roles], database: databaseUrl ? 'DATABASE_URL' : dataDir }, 'Ready');
  }

  /** The projector goes last, because jobs and requests in hand wait for it. */
  async stop(app: NestFastifyApplication): Promise<void> {
    if (this.readiness.phase === 'running') this.readiness.phase = 'stopping';
    await Promise.all([this.jobs.stop(), this.tidying.stop()]);
    await closeHttp(app);
    await this.projector.stop();
  }

  private async listen(app: NestFastifyApplication): Promise<void> {
    const { host, port } = this.config;
    await app.init();
    const fastify = app.getHttpAdapter().getInstance();
    await fastify.ready();
    await fastify.listen({ host, port }).catch((error: unknown) => {
      throw new Error(
        `Cannot listen on ${host} port ${port}: ${describeError(error)}. Choose another --port or --host.`,
      );
    });
    const bound = fastify.server.address() as AddressInfo;
    this.url = `http://${host.includes(':') ? `[${host}]` : host}:${bound.port}`;
  }

  private async readTablesCurrent(stopping: AbortSignal): Promise<boolean> {
    while (!stopping.aborted) {
      try {
        await this.projector.caughtUp();
        return true;
      } catch (error) {
        if (!(error instanceof ReadTablesBehind)) throw error;
        this.log.warn({}, 'Waiting for a projector to bring the read tables up to date');
      }
    }
    return false;
  }
}

/**
 * Closing waits for every connection. One that falls idle only afterwards would be kept alive for over a minute, and
 * a client that has stopped reading or sending would hold on for ever.
 */
async function closeHttp(app: NestFastifyApplication): Promise<void> {
  const server = app.getHttpServer();
  const closingIdle = setInterval(() => server.closeIdleConnections(), 100);
  const closingAll = setTimeout(() => server.closeAllConnections(), REQUEST_GRACE_MS);
  try {
    await app.close();
  } finally {
    clearInterval(closingIdle);
    clearTimeout(closingAll);
  }
}
