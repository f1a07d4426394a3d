import AsyncLock from 'async-lock';
import { Appender, POSITION_COUNTER } from './append.ts';
import type { Database, Transaction } from './database.ts';
import { sha256 } from './encoding.ts';
import { IdempotencyKeyReused, StreamContended } from './errors.ts';
import { type Aggregate, type DomainEvent, type Recorded, streamName, toRecorded, type Upcasters } from './events.ts';
import type { Counter, IdempotencyKey } from './generated/client.ts';
import { States } from './states.ts';
import { QueuePlace } from './stream-queue.ts';
import { Work } from './work.ts';

export interface CommandContext {
  readonly actor: string;
  readonly requestId?: string;
  /** `request` is any JSON that identifies what was asked. Only its hash is kept. */
  readonly idempotency?: { readonly key: string; readonly request: unknown };
}

export interface Receipt<R = void> {
  readonly result: R;
  /** The read tables show the command once they have reached this position. */
  readonly position: number;
  readonly replayed: boolean;
}

export interface LogQuery {
  readonly after?: number;
  readonly limit?: number;
  readonly types?: readonly string[];
}

interface RequestKey {
  readonly id: string;
  readonly requestHash: string;
}

type Decide<R> = (work: Work) => Promise<R> | R;

const ATTEMPTS = 50;

export class EventStore {
  private readonly appender: Appender;
  private readonly states: States;
  private readonly queues = new AsyncLock({ maxPending: Infinity });

  constructor(
    private readonly db: Database,
    private readonly upcasters: Upcasters,
  ) {
    this.appender = new Appender(db);
    this.states = new States(db, upcasters);
  }

  /**
   * Runs `decide` and appends its events in one transaction, starting again whenever a stream that it loaded has
   * moved. With an idempotency key the result is stored, so it must be JSON and hold no secret. A retried
   * request runs `decide` too, and throws its work away, so `decide` must have no other effect than to store blobs.
   */
  async execute<R>(context: CommandContext, decide: Decide<R>): Promise<Receipt<R>> {
    const key = requestKey(context);
    const place = new QueuePlace(this.queues);
    try {
      for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
        const outcome = await this.attempt(context, key, place, decide);
        if (!('conflict' in outcome)) return outcome;
        // Retries are rare, so a key is looked up only once it has been found in use.
        const first = outcome.conflict === key?.id && (await this.replay<R>(key));
        if (first) return first;
        await place.waitFor(outcome.conflict);
      }
      throw new StreamContended();
    } finally {
      place.leave();
    }
  }

  /** `execute` for a command that makes one decision on one stream. */
  decide<S, E extends DomainEvent>(
    context: CommandContext,
    ...decision: [aggregate: Aggregate<S, E>, id: string, decide: (state: S) => readonly NoInfer<E>[]]
  ): Promise<Receipt<void>> {
    return this.execute(context, async (work) => {
      await work.decide(...decision);
    });
  }

  /** Runs `decide` as `execute` would, and throws its work away. */
  async rehearse<R>(decide: Decide<R>): Promise<R> {
    const place = new QueuePlace(this.queues);
    try {
      return await decide(new Work(this.db, this.states, this.upcasters, place));
    } finally {
      place.leave();
    }
  }

  /** For reading only: nothing keeps the stream from moving. */
  async load<S, E>(aggregate: Aggregate<S, E>, id: string): Promise<S> {
    return (await this.states.load(aggregate, id)).state;
  }

  async readStream<E>(
    aggregate: Aggregate<unknown, E>,
    id: string,
    afterVersion = 0,
    tx: Transaction = this.db,
  ): Promise<Recorded<E>[]> {
    const rows = await tx.event.findMany({
      where: { stream: streamName(aggregate, id), streamVersion: { gt: afterVersion } },
      orderBy: { streamVersion: 'asc' },
    });
    return rows.map((row) => toRecorded(row, this.upcasters));
  }

  async readAll<E = DomainEvent>(query: LogQuery = {}, tx: Transaction = this.db): Promise<Recorded<E>[]> {
    const { after = 0, limit, types } = query;
    const rows = await tx.event.findMany({
      where: { position: { gt: after }, type: types && { in: [...types] } },
      orderBy: { position: 'asc' },
      take: limit,
    });
    return rows.map((row) => toRecorded(row, this.upcasters));
  }

  /** The position of the last event. */
  async head(): Promise<number> {
    const [counter] = await this.db.lookUp<Counter>`SELECT * FROM counters WHERE name = ${POSITION_COUNTER}`;
    return Number(counter?.value ?? 0);
  }

  /** After this, a retry of a request first made before `time` counts as a new request. */
  async forgetIdempotencyKeys(time: Date): Promise<void> {
    await this.db.idempotencyKey.deleteMany({ where: { at: { lt: time } } });
  }

  private async attempt<R>(
    { actor, requestId }: CommandContext,
    key: RequestKey | undefined,
    place: QueuePlace,
    decide: Decide<R>,
  ): Promise<Receipt<R> | { conflict: string }> {
    const work = new Work(this.db, this.states, this.upcasters, place);
    let result: R;
    try {
      result = await decide(work);
    } catch (refusal) {
      // The refusal may only mean that this request has already gone through.
      const first = await this.replay<R>(key);
      if (first) return first;
      throw refusal;
    }

    const { expected, events, counters } = work.writes;
    if (!key && events.length + counters.size === 0) return { result, position: await this.head(), replayed: false };
    const outcome = await this.appender.append({
      expected: key ? new Map([[key.id, 0], ...expected]) : expected,
      events,
      counters,
      actor,
      requestId,
      idempotency: key && { ...key, result: result === undefined ? null : JSON.stringify(result) },
    });
    return 'conflict' in outcome ? outcome : { result, position: outcome.position, replayed: false };
  }

  private async replay<R>(key: RequestKey | undefined): Promise<Receipt<R> | undefined> {
    if (!key) return undefined;
    const [first] = await this.db.lookUp<IdempotencyKey>`SELECT * FROM idempotency_keys WHERE id = ${key.id}`;
    if (!first) return undefined;
    if (first.requestHash !== key.requestHash) throw new IdempotencyKeyReused();
    const result = (first.result === null ? undefined : JSON.parse(first.result)) as R;
    return { result, position: Number(first.position), replayed: true };
  }
}

function requestKey({ actor, idempotency }: CommandContext): RequestKey | undefined {
  if (!idempotency) return undefined;
  return {
    id: sha256(JSON.stringify([actor, idempotency.key])),
    requestHash: sha256(JSON.stringify([idempotency.request])),
  };
}
