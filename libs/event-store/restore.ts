import { createInterface } from 'node:readline';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { lockLog } from './append.ts';
import { BACKUP_FORMAT, Entry, Header } from './backup-format.ts';
import { type Database, LONG_TRANSACTION, type Transaction } from './database.ts';
import { describeError, NewerData, StorageError } from './errors.ts';
import { requireKnownVersion, type Upcasters } from './events.ts';
import type { Prisma } from './generated/client.ts';
import { requireKnownRelease } from './program.ts';
import { type StoredFormats, type Verification, verifyLog } from './verify.ts';

const BATCH_CHARACTERS = 1 << 20;

class BadBackup extends StorageError {
  constructor(reason: string) {
    super(`The backup cannot be used: ${reason} Nothing was restored.`);
  }
}

/** Fills an empty log from a backup, and verifies it, all or nothing. The read tables are left to be rebuilt. */
export function restoreBackup(db: Database, backup: Readable, formats: StoredFormats): Promise<Verification> {
  const lines = readLines(backup);
  return db.$transaction(async (tx) => {
    const existing = await lockLog(tx);
    if (existing > 0) {
      throw new StorageError(
        `This database already holds ${existing} events, and a restore never overwrites. Restore into a new data folder or an empty database, before any server has started on it.`,
      );
    }
    for await (const batch of readBatches(lines)) await insert(tx, batch, formats.upcasters);
    const verification = await verifyLog(tx, undefined, formats);
    if (verification.faults.length > 0) throw new BadBackup(verification.faults.join(' '));
    await tx.checkpoint.deleteMany();
    return verification;
  }, LONG_TRANSACTION);
}

async function* readLines(backup: Readable): AsyncGenerator<string> {
  try {
    yield* createInterface({ input: pipeline(backup, createGunzip(), () => {}), crlfDelay: Infinity });
  } catch (error) {
    throw new BadBackup(`it is damaged, or not a Tierline backup (${describeError(error)}).`);
  }
}

async function* readBatches(lines: AsyncIterable<string>): AsyncGenerator<Entry[]> {
  let batch: Entry[] = [];
  let characters = 0;
  let number = 0;
  let announced: number | undefined;
  for await (const line of lines) {
    if (++number === 1) {
      checkHeader(line);
      continue;
    }
    const entry = Entry.safeParse(parseJson(line)).data;
    if (!entry) throw new BadBackup(`line ${number} is damaged.`);
    if (entry.kind === 'end') announced = entry.entries;
    batch.push(entry);
    if ((characters += line.length) < BATCH_CHARACTERS) continue;
    yield batch;
    [batch, characters] = [[], 0];
  }
  if (announced !== number - 2) throw new BadBackup('it is incomplete.');
  yield batch;
}

function checkHeader(line: string): void {
  const header = Header.safeParse(parseJson(line)).data;
  if (!header) throw new BadBackup('it is not a Tierline backup.');
  if (header.format > BACKUP_FORMAT) throw new NewerData(`the backup is in format ${header.format}`);
  requireKnownRelease(header.program);
}

function parseJson(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

async function insert(tx: Transaction, batch: readonly Entry[], upcasters: Upcasters): Promise<void> {
  const events: Prisma.EventCreateManyInput[] = [];
  const blobs: Prisma.BlobCreateManyInput[] = [];
  const keys: Prisma.IdempotencyKeyCreateManyInput[] = [];
  for (const entry of batch) {
    switch (entry.kind) {
      case 'counter':
        await tx.counter.upsert({ where: { name: entry.row.name }, create: entry.row, update: entry.row });
        break;
      case 'event':
        requireKnownVersion(entry.row, upcasters);
        events.push(entry.row);
        break;
      case 'blob':
        blobs.push({ ...entry.row, content: Buffer.from(entry.row.content, 'base64') });
        break;
      case 'idempotency-key':
        keys.push(entry.row);
        break;
      case 'end':
    }
  }
  await tx.event.createMany({ data: events });
  await tx.blob.createMany({ data: blobs, skipDuplicates: true });
  await tx.idempotencyKey.createMany({ data: keys, skipDuplicates: true });
}
