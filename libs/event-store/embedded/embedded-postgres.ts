import { once } from 'node:events';
import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { Worker } from 'node:worker_threads';
import type pg from 'pg';
import { describeError, StorageError } from '../errors.ts';
import { DatabaseOutage } from '../outage.ts';
import { packagePath } from '../program.ts';
import { lockFolder, type Unlock } from './folder-lock.ts';
import type { FromWorker, SessionSettings, ToWorker } from './messages.ts';
import { WorkerSocket } from './worker-socket.ts';

/** After a crash, the requests in hand get this long to be told so. */
const LAST_ANSWERS_MS = 500;

export function databaseFolder(dataDir: string): string {
  return join(dataDir, 'postgres');
}

/** PGlite in a worker thread, reached by ordinary `pg` clients. No port is opened. */
export class EmbeddedPostgres {
  private readonly sockets = new Map<number, WorkerSocket>();
  private readonly exited: Promise<unknown>;
  private lastSession = 0;
  private crash?: Error;

  private constructor(
    private readonly worker: Worker,
    private readonly unlock: Unlock,
    onCrash?: (error: Error) => void,
  ) {
    this.exited = new Promise((done) => worker.once('exit', done));
    worker.on('message', (message: FromWorker) => {
      if (message.kind === 'reply') this.sockets.get(message.session)?.push(message.bytes);
    });
    worker.on('error', (error) => {
      this.crash = new DatabaseOutage(`The embedded database stopped: ${describeError(error)}`, { cause: error });
      // The error can overtake the thread's last reply, which says why it stopped. All have come by the exit.
      worker.once('exit', () => {
        for (const socket of this.sockets.values()) socket.destroy(this.crash);
      });
      if (onCrash) setTimeout(onCrash, LAST_ANSWERS_MS, this.crash);
    });
  }

  static async start(dataDir: string, onCrash?: (error: Error) => void): Promise<EmbeddedPostgres> {
    const folder = resolve(dataDir);
    let unlock: Unlock | undefined;
    try {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      unlock = await lockFolder(folder);
      const worker = new Worker(packagePath('dist/libs/event-store/embedded/worker.js'), {
        workerData: databaseFolder(folder),
        execArgv: [],
      });
      await once(worker, 'message');
      return new EmbeddedPostgres(worker, unlock, onCrash);
    } catch (error) {
      await unlock?.();
      if (error instanceof StorageError) throw error;
      throw new StorageError(
        `Cannot open the data folder ${folder}: ${describeError(error)}. Check its permissions and free space, or name another with --data.`,
        { cause: error },
      );
    }
  }

  clientConfig(settings: SessionSettings): pg.ClientConfig {
    return { user: 'postgres', database: 'postgres', ssl: false, stream: () => this.openSocket(settings) };
  }

  async stop(): Promise<void> {
    this.post({ kind: 'stop' });
    await this.exited;
    await this.unlock();
  }

  private openSocket(settings: SessionSettings): WorkerSocket {
    const session = ++this.lastSession;
    const socket = new WorkerSocket((bytes) => {
      if (this.crash) socket.destroy(this.crash);
      else this.post({ kind: 'send', session, bytes });
    });
    socket.once('close', () => {
      this.sockets.delete(session);
      this.post({ kind: 'close', session });
    });
    this.sockets.set(session, socket);
    this.post({ kind: 'open', session, settings });
    return socket;
  }

  private post(message: ToWorker): void {
    this.worker.postMessage(message);
  }
}
