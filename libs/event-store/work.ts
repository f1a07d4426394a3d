import type { Commit, NewEvent } from './append.ts';
import type { Database } from './database.ts';
import { toStorableJson } from './encoding.ts';
import { type Aggregate, currentVersion, type DomainEvent, streamName, type Upcasters } from './events.ts';
import type { Counter } from './generated/client.ts';
import type { States } from './states.ts';
import type { QueuePlace } from './stream-queue.ts';

/** One attempt at a command. It commits only if no stream that it loaded has moved in the meantime. */
export class Work {
  private readonly expected = new Map<string, number>();
  private readonly current = new Map<string, unknown>();
  private readonly counters = new Map<string, number>();
  private readonly events: NewEvent[] = [];

  constructor(
    private readonly db: Database,
    private readonly states: States,
    private readonly upcasters: Upcasters,
    private readonly place: QueuePlace,
  ) {}

  /** The stream's state, with what this work has appended to it. */
  async load<S, E>(aggregate: Aggregate<S, E>, id: string): Promise<S> {
    const stream = streamName(aggregate, id);
    if (!this.current.has(stream)) {
      await this.place.waitIfContended(stream);
      const { state, version } = await this.states.load(aggregate, id);
      this.begin(stream, state, version);
    }
    return this.current.get(stream) as S;
  }

  /** A stream that was not loaded is expected to be new. */
  append<S, E extends DomainEvent>(aggregate: Aggregate<S, E>, id: string, events: readonly NoInfer<E>[]): void {
    const stream = streamName(aggregate, id);
    this.begin(stream, aggregate.initial, 0);
    for (const { type, ...fields } of events) {
      const data = toStorableJson(fields);
      // Folding it now, as it will be read back, keeps an event that `evolve` cannot take out of the log.
      this.current.set(stream, aggregate.evolve(this.current.get(stream) as S, { type, ...JSON.parse(data) } as E));
      this.events.push({ stream, type, typeVersion: currentVersion(type, this.upcasters), data });
    }
  }

  /** Appends what `decide` makes of the stream's state, and gives the state after that. */
  async decide<S, E extends DomainEvent>(
    aggregate: Aggregate<S, E>,
    id: string,
    decide: (state: S) => readonly NoInfer<E>[],
  ): Promise<S> {
    this.append(aggregate, id, decide(await this.load(aggregate, id)));
    return this.load(aggregate, id);
  }

  /** The next of 1, 2, 3... It is used up only if this work commits. */
  async next(sequence: string): Promise<number> {
    const name = `sequence:${sequence}`;
    if (!this.expected.has(name)) {
      await this.place.waitIfContended(name);
      const [counter] = await this.db.lookUp<Counter>`SELECT * FROM counters WHERE name = ${name}`;
      if (!this.expected.has(name)) this.expected.set(name, Number(counter?.value ?? 0));
    }
    const value = (this.counters.get(name) ?? this.expected.get(name) ?? 0) + 1;
    this.counters.set(name, value);
    return value;
  }

  get writes(): Pick<Commit, 'expected' | 'events' | 'counters'> {
    return { expected: this.expected, events: this.events, counters: this.counters };
  }

  private begin(stream: string, state: unknown, version: number): void {
    if (this.current.has(stream)) return;
    this.current.set(stream, state);
    this.expected.set(stream, version);
  }
}
