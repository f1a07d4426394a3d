import type { CommandContext } from '#event-store';
import { ProviderKind } from '../discovery.ts';

export interface OwedJob<Data> {
  /** The same work always has the same id, so it is queued once however often it is listed. */
  readonly id: string;
  readonly data: Data;
  /** Jobs with different keys, such as those of different tenants, take turns. */
  readonly fairness?: string;
}

/**
 * A kind of background work. Nothing enqueues it by hand: the read tables say what is owed, so a lost queue is simply
 * filled again. A job stays owed until it has recorded an event that says otherwise.
 */
export interface JobHandler<Data = unknown> {
  readonly name: string;
  /** The types of event after which `owed` is asked at once, rather than at the next sweep. */
  readonly wakeOn: readonly string[];
  /** Someone is waiting for these jobs, so even a busy server asks for them ten times a second, and not twice. */
  readonly awaited?: boolean;
  /** Jobs at a time in each process. The default is 1. */
  readonly concurrency?: number;
  /** With this, all of a cluster's jobs go to one worker, which so holds only its share of the models. */
  clusterOf?(data: Data): string;
  /**
   * For jobs that may be slow, in place of `fairness`. A worker runs those of one turn one at a time, and counts a job
   * against `concurrency` only for its first second.
   */
  turnOf?(data: Data): string;
  /** Most urgent first. */
  owed(): Promise<OwedJob<Data>[]>;
  /** May run twice, or when no longer owed. Throwing retries it, after a growing delay. */
  run(data: Data): Promise<void>;
}

export const JOB_HANDLERS = new ProviderKind<JobHandler>();
export const Job = JOB_HANDLERS.decorator;

/** The actor of what Tierline does by itself. */
export const SYSTEM: CommandContext = { actor: 'system' };
