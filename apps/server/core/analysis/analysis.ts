import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import AsyncLock from 'async-lock';
import { Refusal } from '#domain';
import { InputError } from '#manifests';
import { Config } from '../../platform/index.ts';
import { LiveStates } from '../live/live-states.ts';
import { Placements } from '../revisions/placements.ts';
import { Revisions } from '../revisions/revisions.ts';
import { Traffic } from '../traffic/traffic.ts';
import { type Lane, LANES } from './pool/lanes.ts';
import type { Outcome } from './pool/protocol.ts';
import { Scheduler } from './pool/scheduler.ts';
import { type Supplier, Thread } from './pool/thread.ts';
import type { Task } from './task.ts';

export type { Lane };

export interface Scheduling {
  readonly lane: Lane;
  /** Tasks with the same `turn`, such as one tenant's, enter the lane one at a time, so they cannot starve others. */
  readonly turn: string;
  /** The cluster whose model it reads, so that it can be given a thread which has that. */
  readonly cluster?: string;
  /** Cancels it: `run` then throws the signal's reason, unless the task is over within its slice. */
  readonly signal?: AbortSignal;
}

/**
 * For looking at what has already happened in a cluster. All clusters share one turn, so this work never takes both
 * of the heavy lane's threads from an admin who waits for a change.
 */
export function afterTheFact(cluster: string): Scheduling {
  return { lane: 'heavy', turn: 'after-the-fact', cluster };
}

/** Runs analysis off the event loop. */
@Injectable()
export class Analysis implements OnApplicationShutdown {
  private readonly turns = new AsyncLock();
  private readonly scheduler: Scheduler;
  private stopping = false;

  constructor(config: Config, revisions: Revisions, placements: Placements, liveStates: LiveStates, traffic: Traffic) {
    const supplier: Supplier = {
      facts: (at) => revisions.facts(at),
      difference: (to, from) => revisions.difference(to, from),
      manifests: (at) => revisions.manifests(at),
      inventory: (hash) => placements.inventoryText(hash),
      live: (ref) => liveStates.state(ref),
      traffic: (ref) => traffic.total(ref),
      upload: (id) => traffic.upload(id),
    };
    const { seconds, heapMegabytes, cacheMegabytes } = config.analysis;
    const limits = { seconds, cacheBytes: cacheMegabytes * 2 ** 20 };
    this.scheduler = new Scheduler(() => new Thread(supplier, heapMegabytes), limits);
  }

  /** A `Refusal` or `InputError` that the task throws comes out as it is, and its other errors as `AnalysisFailed`. */
  async run<Input, Output>(task: Task<Input, Output>, input: Input, scheduling: Scheduling): Promise<Output> {
    const { lane, turn } = scheduling;
    const { maxWaiting } = LANES[lane];
    let admitted = false;
    const work = (): Promise<Outcome> => {
      admitted = true;
      if (this.stopping) throw stopping();
      return this.scheduler.run({ ...scheduling, module: task.module, input });
    };
    // The limit counts the running task, and `maxPending` does not.
    const limit = { maxPending: maxWaiting - 1 };
    const outcome = await this.turns.acquire(`${lane}/${turn}`, work, limit).catch((error: unknown) => {
      if (admitted) throw error;
      const happened = `You already have ${maxWaiting} analyses waiting, the limit.`;
      throw new Refusal('rate-limited', 'analysis-busy', happened, 'Try again when they have finished.');
    });
    if ('refusal' in outcome) throw new Refusal(...outcome.refusal);
    if ('problems' in outcome) throw new InputError(outcome.problems);
    return outcome.value as Output;
  }

  async onApplicationShutdown(): Promise<void> {
    this.stopping = true;
    await this.scheduler.stop(stopping());
  }
}

/** A shutdown is not the task's fault, so it may not be recorded as its result. */
function stopping(): Refusal {
  return new Refusal('unavailable', 'shutting-down', 'The server is shutting down.', 'Try again shortly.');
}
