import { deserialize, serialize } from 'node:v8';
import { LRUCache } from 'lru-cache';
import type { Database } from './database.ts';
import { sha256 } from './encoding.ts';
import { type Aggregate, streamName, toRecorded, type Upcasters } from './events.ts';
import type { Event as EventRow, Snapshot } from './generated/client.ts';
import { PROGRAM_VERSION } from './program.ts';

export interface Folded<S> {
  readonly state: S;
  readonly version: number;
}

const CACHED_STREAMS = 2000;
export const SNAPSHOT_EVERY = 200;

/** Folds streams, going on from the last state in memory, or else from the last snapshot. */
export class States {
  private readonly cache = new LRUCache<string, Folded<unknown> & { aggregate: object }>({ max: CACHED_STREAMS });

  constructor(
    private readonly db: Database,
    private readonly upcasters: Upcasters,
  ) {}

  async load<S, E>(aggregate: Aggregate<S, E>, id: string): Promise<Folded<S>> {
    const stream = streamName(aggregate, id);
    const cached = this.cache.get(stream);
    const start = cached?.aggregate === aggregate ? (cached as Folded<S>) : await this.readSnapshot(aggregate, stream);
    const rows = await this.db.lookUp<EventRow>`
      SELECT * FROM events WHERE stream = ${stream} AND stream_version > ${start.version} ORDER BY stream_version`;
    const folded = {
      state: rows.reduce(
        (state, row) => aggregate.evolve(state, toRecorded<E>(row, this.upcasters).event),
        start.state,
      ),
      version: start.version + rows.length,
    };
    if (folded.version > 0) this.cache.set(stream, { ...folded, aggregate });
    if (Math.floor(folded.version / SNAPSHOT_EVERY) > Math.floor(start.version / SNAPSHOT_EVERY)) {
      await this.writeSnapshot(aggregate, stream, folded);
    }
    return folded;
  }

  private async readSnapshot<S, E>(aggregate: Aggregate<S, E>, stream: string): Promise<Folded<S>> {
    const [snapshot] = await this.db.lookUp<Snapshot>`SELECT * FROM snapshots WHERE stream = ${stream}`;
    if (snapshot?.foldedBy !== foldedBy(aggregate, this.upcasters)) return { state: aggregate.initial, version: 0 };
    return { state: deserialize(snapshot.state) as S, version: snapshot.streamVersion };
  }

  private async writeSnapshot<S, E>(aggregate: Aggregate<S, E>, stream: string, folded: Folded<S>): Promise<void> {
    const state = new Uint8Array(serialize(folded.state));
    const snapshot = { streamVersion: folded.version, foldedBy: foldedBy(aggregate, this.upcasters), state };
    await this.db.snapshot.upsert({ where: { stream }, create: { stream, ...snapshot }, update: snapshot });
  }
}

/** A snapshot is trusted only by the code that made it, so nobody has to remember to invalidate one. */
function foldedBy<S, E>(aggregate: Aggregate<S, E>, upcasters: Upcasters): string {
  const versions = Object.entries(upcasters).map(([type, steps]) => [type, steps.length]);
  const fold = [aggregate.evolve.toString(), aggregate.initial, versions];
  return sha256(JSON.stringify([PROGRAM_VERSION, process.versions.v8, ...fold]));
}
