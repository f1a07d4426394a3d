import { POSITION_COUNTER } from './append.ts';
import { type BlobKind, decompress, requireKnownBlob } from './blobs.ts';
import type { Transaction } from './database.ts';
import { sha256 } from './encoding.ts';
import { chainHash, type DomainEvent, START_OF_CHAIN, toRecorded, type Upcasters } from './events.ts';
import { blobRows, eventRows } from './rows.ts';

/** An event's hash, which vouches for the whole log up to it. */
export interface Anchor {
  readonly position: number;
  readonly hash: string;
}

export interface Verification {
  readonly head: Anchor;
  readonly blobs: number;
  /** Empty if the log is intact. */
  readonly faults: readonly string[];
}

/** The versions of events and blobs that the program can read. */
export interface StoredFormats {
  readonly upcasters: Upcasters;
  readonly blobKinds: readonly BlobKind[];
  /** The blobs that an event names. Where it is given, each of them must be there. */
  readonly blobsOf?: (event: DomainEvent) => readonly string[];
}

const MOST_FAULTS = 100;

/**
 * Whoever can write to the database can also compute a new chain. Only an anchor from an earlier run, kept somewhere
 * else, shows that they have not.
 */
export async function verifyLog(db: Transaction, anchor?: Anchor, formats?: StoredFormats): Promise<Verification> {
  const faults: string[] = [];
  const fault = (text: string): unknown => faults.length < MOST_FAULTS && faults.push(text);

  let head: Anchor = { position: 0, hash: START_OF_CHAIN };
  const wantedBy = new Map<string, number>();
  const countedBefore = await countedEvents(db);
  for await (const row of eventRows(db)) {
    const position = Number(row.position);
    if (position > head.position + 1) fault(missing(head.position + 1, position - 1));
    else if (row.hash !== chainHash(head.hash, row)) fault(`Event ${position} does not match its hash.`);
    else if (formats?.blobsOf) {
      for (const hash of formats.blobsOf(toRecorded<DomainEvent>(row, formats.upcasters).event)) {
        if (!wantedBy.has(hash)) wantedBy.set(hash, position);
      }
    }
    if (position === anchor?.position && row.hash !== anchor.hash) {
      fault(`Event ${position} does not have the anchor's hash: the log up to there is not the one that was anchored.`);
    }
    head = { position, hash: row.hash };
  }
  // A server may be appending meanwhile, so the last event need only lie between the two counts.
  const expected = Math.max(countedBefore, anchor?.position ?? 0);
  if (head.position < expected) fault(missing(head.position + 1, expected));
  if (head.position > (await countedEvents(db))) fault(`Event ${head.position} lies past the counted end of the log.`);

  let blobs = 0;
  for await (const { hash, content } of blobRows(db)) {
    blobs++;
    wantedBy.delete(hash);
    const bytes = await decompress(content).catch(() => undefined);
    if (!bytes || sha256(bytes) !== hash) fault(`Blob ${hash} does not match its hash.`);
    else if (formats) requireKnownBlob(bytes.toString(), formats.blobKinds);
  }
  for (const [hash, position] of wantedBy) fault(`Blob ${hash}, which event ${position} names, is missing.`);
  return { head, blobs, faults };
}

async function countedEvents(db: Transaction): Promise<number> {
  return Number((await db.counter.findUnique({ where: { name: POSITION_COUNTER } }))?.value ?? 0);
}

function missing(first: number, last: number): string {
  return first === last ? `Event ${first} is missing.` : `Events ${first} to ${last} are missing.`;
}
