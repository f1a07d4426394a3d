import type { JobHandler } from './job.ts';
import type { JobQueue, Queues } from './queues.ts';
import { workerFor } from './roster.ts';

const EVERY_WORKER = '';

export function queueName(handler: JobHandler, worker: string): string {
  return handler.clusterOf ? `${handler.name}-${worker}` : handler.name;
}

/** The queues of one kind of job: one for each worker if it goes by cluster, and otherwise one that they share. */
export class Routes {
  private readonly open = new Map<string, JobQueue>();

  constructor(
    readonly handler: JobHandler,
    private readonly queues: Queues,
  ) {}

  get all(): JobQueue[] {
    return [...this.open.values()];
  }

  /** Nothing while there is no worker to route it to. */
  queueFor(data: unknown): JobQueue | undefined {
    const worker = this.handler.clusterOf ? workerFor(this.handler.clusterOf(data), this.open.keys()) : EVERY_WORKER;
    return worker === undefined ? undefined : this.open.get(worker);
  }

  /** Says whether any route has changed. What a lost worker had queued is still owed, so it needs no moving. */
  async follow(workers: readonly string[]): Promise<boolean> {
    const wanted = this.handler.clusterOf ? workers : [EVERY_WORKER];
    const joined = wanted.filter((worker) => !this.open.has(worker));
    const lost = [...this.open].filter(([worker]) => !wanted.includes(worker));
    for (const worker of joined) this.open.set(worker, await this.queues.openQueue(queueName(this.handler, worker)));
    for (const [worker, queue] of lost) {
      this.open.delete(worker);
      await queue.close();
    }
    return joined.length + lost.length > 0;
  }

  async removeQueueOf(worker: string): Promise<void> {
    if (!this.handler.clusterOf) return;
    const queue = await this.queues.openQueue(queueName(this.handler, worker));
    await queue.obliterate({ force: true }).finally(() => queue.close());
  }
}
