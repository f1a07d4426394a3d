import { once } from 'node:events';
import { DatabaseFailedOver, Storage } from '#event-store';
import { AppModule } from './app.module.ts';
import { createApplication } from './application.ts';
import { setUpHttp } from './core/gate/setup.ts';
import { type Config, Lifecycle, Log } from './platform/index.ts';

const SHUTDOWN_TIMEOUT_MS = 25_000;

/** Runs the server until SIGINT or SIGTERM, and then lets the work in hand finish. */
export async function serve(config: Config): Promise<void> {
  const log = new Log(config);
  for (const warning of config.warnings) log.warn({}, warning);
  // Everything acknowledged is in the log and all owed work follows from it, so ending at once loses nothing. It is also
  // what empties every cache and thread after a failover.
  const abort = (err: unknown): never => {
    for (const { position, hash: _hash, ...event } of err instanceof DatabaseFailedOver ? err.lost : []) {
      log.error({ position: Number(position), ...event }, 'The database has lost this event');
    }
    log.error({ err }, 'Stopping at once');
    process.exit(2);
  };
  process.on('uncaughtException', abort);

  const stopping = new AbortController();
  const stopped = once(stopping.signal, 'abort');
  // A signal that comes again is ignored: npm passes on the one that the terminal has already sent.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stopping.abort());
  void stopped.then(() => {
    log.info({}, 'Shutting down');
    setTimeout(() => abort(new Error('The work in hand did not finish in time.')), SHUTDOWN_TIMEOUT_MS).unref();
  });

  const storage = await Storage.open(config, abort);
  try {
    const app = await createApplication(AppModule, { config, log, storage });
    const lifecycle = app.get(Lifecycle);
    try {
      lifecycle.attach(app);
      await setUpHttp(app);
      await lifecycle.start(app, stopping.signal);
      if (!stopping.signal.aborted) process.stdout.write(`Tierline is ready at ${lifecycle.url}\n`);
      await stopped;
    } finally {
      await lifecycle.stop(app);
    }
  } finally {
    await storage.close();
  }
  log.info({}, 'Stopped');
}
