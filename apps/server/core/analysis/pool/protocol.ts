import type { MessagePort } from 'node:worker_threads';
import type { RefusalKind } from '#domain';
import type { Diagnostic } from '#manifests';
import type { LiveRef, LiveState } from '../../live/live-state.ts';
import type { RevisionFacts, RevisionRef } from '../../revisions/revisions.ts';
import type { StoredTraffic, TrafficRef } from '../../traffic/stored.ts';

export interface Assignment {
  readonly module: string;
  readonly input: unknown;
  /** What the thread may keep of models and inventories. */
  readonly cacheBytes: number;
  /** Threads have no database. They ask the main thread for revisions through this port. */
  readonly port: MessagePort;
}

/** A thread says when its task begins, and when it waits for the first model that it reads. */
export type Phase = 'working' | 'loading';

/** An error loses its class on the way between threads, so the two that callers act on travel as data. */
export type Outcome =
  | { readonly value: unknown }
  | { readonly refusal: readonly [RefusalKind, code: string, happened: string, remedy: string] }
  | { readonly problems: readonly Diagnostic[] };

/** Policies and inventories travel as JSON text, which the main thread neither parses nor walks. */
export interface Supplies {
  facts(at: RevisionRef): RevisionFacts;
  difference(to: RevisionRef, from: number): { put: string[]; delete: string[] };
  manifests(at: RevisionRef): string[];
  inventory(hash: string): string;
  live(ref: LiveRef): LiveState;
  traffic(ref: TrafficRef): StoredTraffic;
  upload(id: number): string | undefined;
}

export interface SupplyRequest {
  readonly id: number;
  readonly name: keyof Supplies;
  readonly args: unknown[];
}

export interface SupplyReply {
  readonly id: number;
  /** Absent if the database failed. */
  readonly value?: unknown;
}

export type Ask = <Name extends keyof Supplies>(
  name: Name,
  ...args: Parameters<Supplies[Name]>
) => Promise<ReturnType<Supplies[Name]>>;
