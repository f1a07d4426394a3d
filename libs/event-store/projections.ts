import { writeRows } from './bulk.ts';
import { type Database, LONG_TRANSACTION, type Transaction } from './database.ts';
import { describeError, NewerData } from './errors.ts';
import type { EventStore } from './event-store.ts';
import type { DomainEvent, Recorded } from './events.ts';
import type { Checkpoint } from './generated/client.ts';
import { notify } from './notifications.ts';
import { outageOf } from './outage.ts';

/** Keeps some read tables. It may touch only the event and the transaction, which is what makes a replay safe. */
export interface Projection<E = DomainEvent> {
  readonly name: string;
  /** Raise it to have the tables rebuilt from the log. */
  readonly version: number;
  reset(tx: Transaction): Promise<void>;
  /** Gets every event of the log, in order. */
  apply(tx: Transaction, recorded: Recorded<E>): Promise<void>;
}

/** For tables that most events write to, where a few queries for each event would set the pace of the whole server. */
export interface BatchProjection<E = DomainEvent> extends Omit<Projection, 'apply'> {
  /** Gets every event of the log, in order. The rows must not depend on where one batch ends and the next begins. */
  applyAll(tx: Transaction, batch: readonly Recorded<E>[]): Promise<void>;
}

export type AnyProjection = Projection | BatchProjection;
type Positions = Map<AnyProjection, number>;

interface Run {
  readonly rebuild?: boolean;
  readonly until?: number;
  /** One event at a time, to learn which of them cannot be applied. */
  readonly singly?: boolean;
}

export interface Progress {
  /** Every projection has applied the log up to here. */
  readonly position: number;
  /** Why they cannot go on. */
  readonly failure?: string;
}

class ProjectionHalted extends Error {
  readonly code = 'projection-halted';

  constructor(
    readonly projection: AnyProjection,
    readonly recorded: Recorded,
    cause: unknown,
  ) {
    const event = `event ${recorded.position} (${recorded.event.type})`;
    super(`The projection ${projection.name} cannot apply ${event}: ${describeError(cause)}`, { cause });
  }
}

const BATCH_SIZE = 200;
const PROJECTOR_LOCK = 0x7469_6572;

/**
 * All projections move in one transaction with their checkpoints, so a crash repeats nothing and the read tables
 * always show one moment of the log. Any number of processes may advance them: they take turns.
 */
export class Projections {
  constructor(
    private readonly db: Database,
    private readonly store: EventStore,
    private readonly projections: readonly AnyProjection[],
  ) {}

  /** Applies the next batch of events, and says whether more may be waiting. No event is ever skipped. */
  async advance(): Promise<boolean> {
    try {
      return await this.project({});
    } catch (error) {
      if (error instanceof ProjectionHalted) await this.halt(error);
      throw error;
    }
  }

  /** Empties the read tables and fills them again. Until it has finished, readers see the old rows. */
  async rebuild(): Promise<void> {
    await this.project({ rebuild: true });
  }

  async progress(): Promise<Progress> {
    if (this.projections.length === 0) return { position: await this.store.head() };
    const checkpoints = await this.db.lookUp<Checkpoint>`SELECT * FROM checkpoints`;
    const positions = this.projections.map(({ name, version }) => {
      const checkpoint = checkpoints.find(({ projection }) => projection === name);
      return checkpoint && checkpoint.version >= version ? Number(checkpoint.position) : 0;
    });
    const failure = checkpoints.find((checkpoint) => checkpoint.failure !== null)?.failure ?? undefined;
    return { position: Math.min(...positions), failure };
  }

  private async project(run: Run): Promise<boolean> {
    if (this.projections.length === 0) return false;
    try {
      return await this.transact(run);
    } catch (error) {
      if (!(error instanceof ProjectionHalted)) throw error;
      return this.transact({ ...run, singly: true });
    }
  }

  private transact(run: Run): Promise<boolean> {
    const { rebuild, until } = run;
    return this.db.$transaction(async (tx) => {
      await tx.$executeRaw`SELECT pg_advisory_xact_lock(${PROJECTOR_LOCK})`;
      const checkpoints = await tx.checkpoint.findMany();
      // If this attempt fails too, the rollback brings the failure back.
      if (until === undefined && checkpoints.some(({ failure }) => failure !== null)) {
        await tx.checkpoint.updateMany({ data: { failure: null } });
      }
      const positions = this.currentPositions(rebuild ? [] : checkpoints);
      const outdated = this.projections.filter((projection) => !positions.has(projection));
      for (const projection of outdated) {
        await projection.reset(tx);
        positions.set(projection, 0);
      }

      // Emptied tables are filled before anyone sees them: half way there, a revoked token would be valid again.
      let applied = await this.applyBatch(tx, positions, run);
      if (applied === 0 && outdated.length === 0) return false;
      while (outdated.length > 0 && applied === BATCH_SIZE) applied = await this.applyBatch(tx, positions, run);
      await saveCheckpoints(tx, positions);
      return applied === BATCH_SIZE;
    }, LONG_TRANSACTION);
  }

  /** The positions of the projections whose tables are of the current version. */
  private currentPositions(checkpoints: readonly Checkpoint[]): Positions {
    const positions: Positions = new Map();
    for (const { projection: name, version, position } of checkpoints) {
      const projection = this.projections.find((candidate) => candidate.name === name);
      if (!projection) continue;
      if (version > projection.version) throw new NewerData(`the projection ${name} is at version ${version}`);
      if (version === projection.version) positions.set(projection, Number(position));
    }
    return positions;
  }

  private async applyBatch(tx: Transaction, positions: Positions, { until = Infinity, singly }: Run): Promise<number> {
    const after = Math.min(...positions.values());
    const batch = await this.store.readAll({ after, limit: Math.max(0, Math.min(BATCH_SIZE, until - after)) }, tx);
    for (const group of singly ? batch.map((recorded) => [recorded]) : [batch]) {
      for (const projection of this.projections) {
        const due = group.filter(({ position }) => position > (positions.get(projection) ?? 0));
        if (due.length === 0) continue;
        await apply(tx, projection, due);
        positions.set(projection, due.at(-1)!.position);
      }
    }
    return batch.length;
  }

  /** Keeps the good events that came before the bad one, and records the failure where every process can see it. */
  private async halt({ projection: { name }, recorded, message }: ProjectionHalted): Promise<void> {
    const rebuilding = this.currentPositions(await this.db.checkpoint.findMany()).size < this.projections.length;
    if (!rebuilding) await this.project({ until: recorded.position - 1 });
    await this.db.checkpoint.upsert({
      where: { projection: name },
      create: { projection: name, version: 0, position: 0, failure: message },
      update: { failure: message },
    });
  }
}

async function apply(tx: Transaction, projection: AnyProjection, events: readonly Recorded[]): Promise<void> {
  try {
    if ('applyAll' in projection) await projection.applyAll(tx, events);
    else for (const recorded of events) await projection.apply(tx, recorded);
  } catch (cause) {
    // A lost connection or a full disk says nothing about the event, and must not be reported as a halt.
    throw outageOf(cause) ? cause : new ProjectionHalted(projection, events[0]!, cause);
  }
}

async function saveCheckpoints(tx: Transaction, positions: Positions): Promise<void> {
  const rows = [...positions].map(([{ name, version }, position]) => ({ projection: name, version, position }));
  await writeRows(tx, 'checkpoints', rows, 'projection');
  await notify(tx, 'tierline_projected');
}
