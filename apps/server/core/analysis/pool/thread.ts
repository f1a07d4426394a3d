import { MessageChannel } from 'node:worker_threads';
import { Piscina } from 'piscina';
import { packagePath } from '#event-store';
import { AnalysisFailed, OverBudget } from '../task.ts';
import type { Assignment, Outcome, Phase, Supplies, SupplyReply, SupplyRequest } from './protocol.ts';

export type Supplier = {
  [Name in keyof Supplies]: (...args: Parameters<Supplies[Name]>) => Promise<ReturnType<Supplies[Name]>>;
};

/** One analysis thread. It runs one task at a time, and keeps its models until it is stopped. */
export class Thread {
  private readonly worker: Piscina<Assignment, Outcome>;

  constructor(
    private readonly supplier: Supplier,
    private readonly heapMegabytes: number,
  ) {
    this.worker = new Piscina({
      filename: packagePath('dist/apps/server/core/analysis/pool/worker.js'),
      minThreads: 1,
      maxThreads: 1,
      resourceLimits: { maxOldGenerationSizeMb: heapMegabytes },
    });
  }

  async run(assignment: Omit<Assignment, 'port'>, onPhase: (phase: Phase) => void): Promise<Outcome> {
    const { port1: ours, port2: port } = new MessageChannel();
    let outage: Error | undefined;
    ours.on('message', (message: SupplyRequest | Phase) => {
      if (typeof message === 'string') return onPhase(message);
      const { id, name, args } = message;
      (this.supplier[name] as (...args: unknown[]) => Promise<unknown>)(...args).then(
        (value) => ours.postMessage({ id, value } satisfies SupplyReply),
        (error: Error) => {
          outage = error;
          ours.postMessage({ id } satisfies SupplyReply);
        },
      );
    });

    try {
      return await this.worker.run({ ...assignment, port }, { transferList: [port] });
    } catch (error) {
      // A database outage is not the task's fault, so it may not be recorded as its result.
      if (outage) throw outage;
      const { code, message } = error as NodeJS.ErrnoException;
      if (code === 'ERR_WORKER_OUT_OF_MEMORY') throw new OverBudget('memory', this.heapMegabytes);
      throw new AnalysisFailed(message ?? String(error), { cause: error });
    } finally {
      ours.close();
    }
  }

  stop(): Promise<void> {
    return this.worker.destroy();
  }
}
